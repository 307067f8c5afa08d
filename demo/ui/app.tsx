import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import type { Kind } from '../records.ts';
import { resources } from '../resources.ts';
import type { Role } from '../roles.ts';
import { Load } from './api.tsx';
import { Detail } from './detail.tsx';
import { EditorScreen } from './editors/editor-screen.tsx';
import { List } from './list.tsx';
import { address, go } from './router.tsx';
import { Settings } from './settings.tsx';
import { Sidebar } from './sidebar.tsx';
import { SignIn } from './sign-in.tsx';
import './layout.css';
import './records.css';

function Screen({ path: [screen, id, mode], role }: { path: string[]; role: Role }): JSX.Element {
  if (screen === 'settings') return <Settings role={role} />;
  const kind = (Object.keys(resources) as Kind[]).find((one) => resources[one].path === screen);
  if (!kind) return <p class="notice">Choose a screen in the sidebar.</p>;
  if (id && mode === 'edit' && (kind === 'agents' || kind === 'workflows')) {
    return <EditorScreen kind={kind} id={decodeURIComponent(id)} />;
  }
  return id ? <Detail kind={kind} id={decodeURIComponent(id)} role={role} /> : <List kind={kind} role={role} />;
}

export function App(): JSX.Element {
  const { pathname } = address.value;
  const [, , project = 'production', ...path] = pathname.split('/');
  useEffect(() => {
    if (pathname === '/') go('/projects/production/runs', 'replaceState');
  }, [pathname]);
  if (pathname === '/sign-in') return <SignIn />;
  return (
    <Load<{ role: Role }> path="/me">
      {({ role }) => (
        <div class="shell">
          <Sidebar project={project} screen={path[0]} role={role} />
          <main key={pathname}>
            <Screen path={path} role={role} />
          </main>
        </div>
      )}
    </Load>
  );
}

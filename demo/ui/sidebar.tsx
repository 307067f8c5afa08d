import { Layers, LogOut, type LucideIcon, Settings } from 'lucide-preact';
import type { JSX } from 'preact';
import { PROJECTS, resources } from '../resources.ts';
import type { Role } from '../roles.ts';
import { request } from './api.tsx';
import { go, Link } from './router.tsx';
import { label } from './values.tsx';
import { groups, views } from './views.ts';

export function Brand(): JSX.Element {
  return (
    <div class="brand">
      <Layers size={26} />
      <span>Sample Studio</span>
    </div>
  );
}

async function signOut(): Promise<void> {
  await request('POST', '/auth/sign-out');
  go('/sign-in?signed-out');
}

export function Sidebar({ project, screen, role }: { project: string; screen?: string; role: Role }): JSX.Element {
  const item = (path: string, title: string, Icon: LucideIcon) => (
    <Link key={path} to={`/projects/${project}/${path}`} current={path === screen} title={title}>
      <Icon size={16} />
      <span>{title}</span>
    </Link>
  );
  return (
    <aside class="sidebar">
      <Brand />
      <select
        aria-label="Project"
        value={project}
        onChange={({ currentTarget }) => go(`/projects/${currentTarget.value}/${screen ?? 'runs'}`)}
      >
        {PROJECTS.map((id) => (
          <option key={id} value={id}>
            {label(id)}
          </option>
        ))}
      </select>
      <nav aria-label="Screens">
        {Object.entries(groups).map(([group, kinds]) => (
          <div key={group}>
            <h2>{group}</h2>
            {kinds
              .filter((kind) => resources[kind].readers.includes(role))
              .map((kind) => item(resources[kind].path, resources[kind].title, views[kind].icon))}
            {group === 'Manage' && item('settings', 'Settings', Settings)}
          </div>
        ))}
      </nav>
      <footer>
        <span>
          Signed in as <b>{role}</b>
        </span>
        <button type="button" aria-label="Sign out" title="Sign out" onClick={signOut}>
          <LogOut size={15} />
        </button>
      </footer>
    </aside>
  );
}

import { AppWindow, Bell, ChartColumn, Cpu, FileJson, Plug, Rocket, Settings, Workflow } from 'lucide-preact';
import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import { readSettings } from '../../settings/settings.ts';
import { usePolicy } from '../kit/use-settings.tsx';
import { GeneralPage } from './general-page.tsx';
import { InstallationsPage } from './installations/installations-page.tsx';
import { IntegrationsPage } from './integrations/integrations-page.tsx';
import { ModelsPage } from './models/models-page.tsx';
import { NotificationsPage } from './notifications-page.tsx';
import { linkTo, route } from './page.tsx';
import { ProfilesPage } from './profiles-page.tsx';
import { RunsPage } from './runs/runs-page.tsx';
import { StartPage } from './start-page.tsx';
import { WorkPage } from './work-page.tsx';
import './options.css';
import './form/form.css';

const PAGES = [
  { id: 'start', title: 'Get started', Icon: Rocket, Content: StartPage },
  { id: 'general', title: 'General', Icon: Settings, Content: GeneralPage },
  { id: 'models', title: 'Models', Icon: Cpu, Content: ModelsPage },
  { id: 'installations', title: 'Installations', Icon: AppWindow, Content: InstallationsPage },
  { id: 'profiles', title: 'Profiles', Icon: FileJson, Content: ProfilesPage },
  { id: 'harness', title: 'Agent harness', Icon: Workflow, Content: WorkPage },
  { id: 'integrations', title: 'Integrations', Icon: Plug, Content: IntegrationsPage },
  { id: 'notifications', title: 'Notifications', Icon: Bell, Content: NotificationsPage },
  { id: 'runs', title: 'Runs', Icon: ChartColumn, Content: RunsPage },
];

function PolicyProblems(): JSX.Element | undefined {
  const problems = usePolicy()?.problems ?? [];
  if (problems.length === 0) return undefined;
  return (
    <div class="alert" role="alert">
      <strong>Your organization's policy has an error, so the copilot is off.</strong> Send this to your administrator:
      <pre>{problems.join('\n')}</pre>
    </div>
  );
}

export function Options(): JSX.Element {
  const open = PAGES.find(({ id }) => id === route.value[0]);
  useEffect(() => {
    if (open) return;
    void readSettings().then(({ defaultModel }) => location.replace(linkTo(defaultModel ? 'general' : 'start')));
  }, [open]);
  return (
    <>
      <nav class="sidebar" aria-label="Settings">
        <p class="cluster brand">
          <img src="/icon/mark.svg" alt="" width={22} height={22} />
          Studio Copilot
        </p>
        {PAGES.map(({ id, title, Icon }) => (
          <a key={id} href={linkTo(id)} aria-current={id === open?.id && 'page'}>
            <Icon />
            {title}
          </a>
        ))}
      </nav>
      <main data-page={open?.id}>
        <PolicyProblems />
        {open && <open.Content />}
      </main>
    </>
  );
}

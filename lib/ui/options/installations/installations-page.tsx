import { ChevronRight, ExternalLink } from 'lucide-preact';
import type { JSX } from 'preact';
import type { Installation } from '../../../domain/installation.ts';
import { awaitingFirstVisit, listInstallations, managedFields } from '../../../settings/installations.ts';
import { turnedOffAt } from '../../../settings/on-switch.ts';
import { WRITE_MODE_LABELS } from '../../kit/labels.ts';
import { ManagedMark, usePolicy, useSettings } from '../../kit/use-settings.tsx';
import { AccessNotice, linkTo, Page, route, Tabs } from '../page.tsx';
import { AgentTab } from './agent-tab.tsx';
import { ConnectionTab } from './connection-tab.tsx';
import { GeneralTab } from './general-tab.tsx';
import { InstructionsTab } from './instructions-tab.tsx';
import { LearnedTab } from './learned-tab.tsx';

/** The switch that is off may be another page's. */
function TurnedOffNotice({ id }: { id: string }): JSX.Element | undefined {
  const turnedOff = useSettings(() => turnedOffAt(id));
  if (turnedOff?.cause !== 'turned_off') return undefined;
  return (
    <p class="notice">
      <span class="grow">The copilot is turned off on every console.</span>
      <a class="button" href={linkTo('general')}>
        Go to the switch
      </a>
    </p>
  );
}

function Detail({ installation, locked }: { installation: Installation; locked: string[] }): JSX.Element {
  const { id, name, origin } = installation;
  const tabs = [
    { title: 'General', content: <GeneralTab installation={installation} locked={locked} /> },
    { title: 'Connection', content: <ConnectionTab installation={installation} locked={locked} /> },
    { title: 'Learned', content: <LearnedTab installationId={id} /> },
    { title: 'Instructions', content: <InstructionsTab installationId={id} /> },
    { title: 'Agent', content: <AgentTab installationId={id} /> },
  ];
  return (
    <Page title={name} help={id}>
      <TurnedOffNotice id={id} />
      <AccessNotice address={origin} />
      <Tabs base={['installations', id]} current={route.value[2]} tabs={tabs} />
    </Page>
  );
}

function Summary({ installation: { id, name, colour } }: { installation: Installation }): JSX.Element {
  return (
    <>
      <span class="dot" data-colour={colour} />
      <span class="grow">
        <span class="row-label">{name}</span>
        <br />
        <span class="muted">{id}</span>
      </span>
    </>
  );
}

export function InstallationsPage(): JSX.Element | undefined {
  const installations = useSettings(listInstallations);
  const policy = usePolicy();
  if (!installations || !policy) return undefined;
  const open = installations.find(({ id }) => id === route.value[1]);
  if (open) return <Detail key={open.id} installation={open} locked={Object.keys(managedFields(policy, open.id))} />;
  const awaited = awaitingFirstVisit(policy, installations);
  return (
    <Page
      title="Installations"
      help="The consoles that you have enabled. To add one, open it and click Studio Copilot in the browser's toolbar."
    >
      <div class="box">
        {installations.length + awaited.length === 0 && <p class="empty">No console is enabled yet.</p>}
        {installations.map((installation) => (
          <a key={installation.id} class="link-row" href={linkTo('installations', installation.id)}>
            <Summary installation={installation} />
            <span class="badge">{installation.enabled ? WRITE_MODE_LABELS[installation.writeMode] : 'Off'}</span>
            <ChevronRight />
          </a>
        ))}
        {awaited.map((installation) => (
          <a key={installation.id} class="link-row" href={`${installation.id}/`} target="_blank" rel="noopener">
            <Summary installation={installation} />
            <ManagedMark />
            <span class="muted">Open it to enable</span>
            <ExternalLink />
          </a>
        ))}
      </div>
    </Page>
  );
}

import type { JSX } from 'preact';
import { Page, Tabs } from '../page.tsx';
import { route } from '../route.ts';
import { AllowedServers } from './allowed-servers.tsx';
import { ConsolesTab } from './consoles-tab.tsx';
import { ServersTab } from './servers-tab.tsx';
import { WebTab } from './web-tab.tsx';

export function IntegrationsPage(): JSX.Element {
  const tabs = [
    { title: 'Web', content: <WebTab /> },
    { title: 'MCP servers', content: <ServersTab /> },
    { title: 'Consoles', content: <ConsolesTab /> },
  ];
  return (
    <Page title="Integrations" help="What a conversation may reach beyond its own console.">
      <Tabs base={['integrations']} current={route.value[1]} tabs={tabs} />
      <AllowedServers />
    </Page>
  );
}

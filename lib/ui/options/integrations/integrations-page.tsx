import { Plus } from 'lucide-preact';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { allowDataTo, listMcpServers } from '../../../settings/mcp-servers.ts';
import { readSettings } from '../../../settings/settings.ts';
import { ActionStatus, useAction } from '../../kit/use-action.tsx';
import { ManagedMark, usePolicy, useSettings } from '../../kit/use-settings.tsx';
import { ActionButton } from '../form/buttons.tsx';
import { Row, Section } from '../form/row.tsx';
import { Page, route, Tabs } from '../page.tsx';
import { ConsolesTab } from './consoles-tab.tsx';
import { ServerForm } from './server-form.tsx';
import { ServerItem } from './server-item.tsx';
import { WebTab } from './web-tab.tsx';

/** The servers that a card's "Always allow" has let off asking. */
function AllowedServers(): JSX.Element | undefined {
  const addresses = useSettings(readSettings)?.serversAllowedData;
  const locked = 'serversAllowedData' in (usePolicy()?.settings ?? {});
  const action = useAction();
  if (!addresses?.length) return undefined;
  return (
    <Section title="Always allowed" help="Searches and reads may carry your consoles' text to these without asking.">
      <div class="box">
        {addresses.map((address) => (
          <Row key={address} label={URL.parse(address)?.host ?? address} help={address} locked={locked}>
            {!locked && (
              <ActionButton action={action} work={() => allowDataTo(address, false)}>
                Ask again
              </ActionButton>
            )}
          </Row>
        ))}
        <ActionStatus action={action} />
      </div>
    </Section>
  );
}

function ServersTab(): JSX.Element | undefined {
  const servers = useSettings(listMcpServers);
  const policy = usePolicy();
  const [adding, setAdding] = useState(false);
  if (!servers || !policy) return undefined;
  const add = !adding && (
    <button type="button" class="button" onClick={() => setAdding(true)}>
      <Plus />
      Add server
    </button>
  );
  return (
    <Section
      title="MCP servers"
      help="Their tools are offered on every console. A tool not marked read-only counts as a change."
      action={policy.allowOwnMcpServers ? add : <ManagedMark />}
    >
      {servers.map((server) => (
        <ServerItem key={server.url} server={server} />
      ))}
      {adding && <ServerForm onClose={() => setAdding(false)} />}
      {!adding && servers.length === 0 && <p class="notice">No server has been added.</p>}
    </Section>
  );
}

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

import { Plus } from 'lucide-preact';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { listMcpServers } from '../../../settings/mcp-servers.ts';
import { ManagedMark } from '../../kit/managed-mark.tsx';
import { usePolicy, useSettings } from '../../kit/use-settings.ts';
import { Section } from '../form/row.tsx';
import { ServerForm } from './server-form.tsx';
import { ServerItem } from './server-item.tsx';

export function ServersTab(): JSX.Element | undefined {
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

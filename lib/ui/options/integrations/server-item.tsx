import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { ControlValue } from '../../../domain/control-messages.ts';
import { counted } from '../../../domain/files/file.ts';
import { releasingAccess } from '../../../settings/access-in-use.ts';
import {
  changeGrant,
  type ListedMcpServer,
  readGrant,
  readMcpToken,
  removeMcpServer,
  saveMcpToken,
} from '../../../settings/mcp-servers.ts';
import { askWorker } from '../../kit/ask-worker.ts';
import { WRITE_MODE_LABELS } from '../../kit/labels.ts';
import { ActionStatus, useAction } from '../../kit/use-action.tsx';
import { usePolicy, useSettings } from '../../kit/use-settings.tsx';
import { ActionButton, ConfirmButton } from '../form/buttons.tsx';
import { Row } from '../form/row.tsx';
import { SubmitRow } from '../form/submit-row.tsx';
import { AccessNotice } from '../page.tsx';
import { ServerForm } from './server-form.tsx';

type Tools = ControlValue<'list_mcp_tools'>;
const GROUPS = { read: 'Run without asking', write: 'Count as changes', confirm: 'Always ask' };

function TokenRow({ server }: { server: ListedMcpServer }): JSX.Element {
  const hasToken = useSettings(async () => Boolean(await readMcpToken(server)), server.url);
  const locked = usePolicy()?.mcpServers.some(({ url, token }) => url === server.url && token);
  return (
    <SubmitRow
      secret
      owner={server.url}
      label="Token"
      help="Sent to this server alone, as a bearer token."
      placeholder={hasToken ? 'Saved' : undefined}
      locked={locked}
      work={(token) => saveMcpToken(server.url, token).then(() => 'Saved')}
      buttons={(action) =>
        hasToken && (
          <ActionButton action={action} work={() => saveMcpToken(server.url, '')}>
            Remove token
          </ActionButton>
        )
      }
    />
  );
}

function OauthRow({ url }: { url: string }): JSX.Element {
  const grant = useSettings(() => readGrant(url), url);
  const action = useAction();
  const issuer = grant?.discovery?.authorizationServerUrl;
  return (
    <>
      <Row label="Account" help={grant?.tokens ? 'Signed in' : 'Not signed in'}>
        {grant?.tokens ? (
          <ActionButton action={action} work={() => changeGrant(url, { tokens: undefined })}>
            Sign out
          </ActionButton>
        ) : (
          <ActionButton primary action={action} work={() => askWorker({ type: 'sign_in_to_mcp', url })}>
            Sign in
          </ActionButton>
        )}
      </Row>
      {action.error !== undefined && issuer?.startsWith('http') && <AccessNotice address={issuer} />}
      <ActionStatus action={action} />
    </>
  );
}

function ToolGroups({ tools }: { tools: Tools }): JSX.Element {
  return (
    <>
      {Object.entries(GROUPS).map(([access, label]) => {
        const names = tools.filter((tool) => tool.access === access).map(({ name }) => name);
        return (
          names.length > 0 && <Row key={access} wide label={`${label} (${names.length})`} help={names.join(', ')} />
        );
      })}
    </>
  );
}

export function ServerItem({ server }: { server: ListedMcpServer }): JSX.Element {
  const [editing, setEditing] = useState(false);
  const [tools, setTools] = useState<Tools>([]);
  const action = useAction();
  if (editing) return <ServerForm saved={server} onClose={() => setEditing(false)} />;
  const { name, url, auth, writeMode, managed } = server;
  async function test(): Promise<string> {
    setTools([]);
    const found = await askWorker({ type: 'list_mcp_tools', url });
    setTools(found);
    return `Connected: ${counted(found.length, 'tool')}.`;
  }
  const edit = (): void => {
    setTools([]);
    setEditing(true);
  };
  return (
    <div class="box">
      <Row label={name} help={`${url} · ${WRITE_MODE_LABELS[writeMode]}`} locked={managed}>
        <ActionButton action={action} work={test}>
          Test connection
        </ActionButton>
        {!managed && (
          <>
            <button type="button" class="button" onClick={edit}>
              Edit
            </button>
            <ConfirmButton
              action={action}
              work={() => releasingAccess(() => removeMcpServer(url))}
              question={`Remove ${name}?`}
              detail="Its token or sign-in is deleted from this browser, and the extension gives back its access to the address."
            >
              Remove
            </ConfirmButton>
          </>
        )}
      </Row>
      <AccessNotice address={url} />
      <ActionStatus action={action} />
      {auth === 'token' && <TokenRow server={server} />}
      {auth === 'oauth' && <OauthRow url={url} />}
      <ToolGroups tools={tools} />
    </div>
  );
}

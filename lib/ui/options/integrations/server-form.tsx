import type { JSX } from 'preact';
import { Failure } from '../../../domain/failure.ts';
import { type McpServer, mcpServerSchema } from '../../../domain/integration.ts';
import { releasingAccess } from '../../../settings/access-in-use.ts';
import { listMcpServers, saveMcpServer } from '../../../settings/mcp-servers.ts';
import { requestAccess } from '../../../settings/site-access.ts';
import { WRITE_MODE_LABELS } from '../../kit/labels.ts';
import { ActionStatus, useAction } from '../../kit/use-action.tsx';
import { choices, type Field, FieldRow, labelsOf } from '../form/field-row.tsx';
import { useDraft } from '../form/submit-row.tsx';

const BLANK: McpServer = { name: '', url: '', auth: 'none', writeMode: 'ask', trustReadOnly: true };

const FIELDS: Field<McpServer>[] = [
  { name: 'name', kind: 'text', label: 'Name', help: 'Cards and the model call it this.', placeholder: 'Tracker' },
  {
    name: 'url',
    kind: 'text',
    label: 'Address',
    help: 'Its Streamable HTTP endpoint.',
    placeholder: 'https://example.com/mcp',
  },
  {
    name: 'auth',
    kind: 'select',
    label: 'Sign-in',
    choices: choices({ none: 'None', token: 'Token', oauth: 'OAuth' }),
  },
  { name: 'clientId', kind: 'text', label: 'Client id', help: 'Only if the server does not register clients itself.' },
  {
    name: 'writeMode',
    kind: 'select',
    label: 'Changes',
    help: 'A tool that destroys something always asks.',
    choices: choices(WRITE_MODE_LABELS),
  },
  {
    name: 'trustReadOnly',
    kind: 'switch',
    label: 'Trust its read-only marks',
    help: 'When off, every tool counts as a change, whatever the server says.',
  },
];

function lossOnMoving({ url, auth }: McpServer, to: string): string | undefined {
  if (auth === 'oauth' && to !== url) return 'At another address, you will have to sign in again.';
  const leavesOrigin = URL.parse(to)?.origin !== new URL(url).origin;
  return auth === 'token' && leavesOrigin
    ? 'The saved token does not go to another host, so you will have to paste it again.'
    : undefined;
}

export function ServerForm({ saved, onClose }: { saved?: McpServer; onClose(): void }): JSX.Element {
  const [draft = saved ?? BLANK, setDraft] = useDraft<McpServer>(`mcp-server:${saved?.url}`);
  const action = useAction();
  function close(): void {
    setDraft(undefined);
    onClose();
  }
  async function save(): Promise<void> {
    const server = mcpServerSchema.parse(draft);
    await requestAccess(server.url);
    const twin = !saved && (await listMcpServers()).find(({ url }) => url === server.url);
    if (twin) throw new Failure('bad_input', `This address has been added already, as ${twin.name}.`);
    await releasingAccess(() => saveMcpServer(server, saved?.url));
    close();
  }
  const submit = (event: Event): void => {
    event.preventDefault();
    action.run(save);
  };
  const shown = FIELDS.filter(({ name }) => name !== 'clientId' || draft.auth === 'oauth');
  const loss = saved && lossOnMoving(saved, draft.url);
  return (
    <form class="box" onSubmit={submit}>
      {shown.map((field) => (
        <FieldRow
          key={field.name}
          field={field}
          value={draft[field.name]}
          onChange={(value) => setDraft({ ...draft, [field.name]: value })}
        />
      ))}
      {loss && <p class="notice">{loss}</p>}
      <div class="box-footer cluster">
        <button type="submit" class="button primary">
          Save server
        </button>
        <button type="button" class="button" onClick={close}>
          Cancel
        </button>
        <ActionStatus action={action} labels={labelsOf(FIELDS)} />
      </div>
    </form>
  );
}

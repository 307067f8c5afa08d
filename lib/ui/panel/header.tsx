import { ChevronsRight, Clock, Inbox, Settings, SquarePen, X } from 'lucide-preact';
import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import type { Installation } from '../../domain/installation.ts';
import { unreadFindings } from '../../store/shift.ts';
import { useLiveQuery } from '../kit/use-live-query.ts';
import { RunsMenu } from '../work/runs-menu.tsx';
import { IconButton } from './icon-button.tsx';
import { shown } from './state/shown.ts';
import { actOnEditor, editor, status } from './state/status.ts';
import { act, attempt, view } from './state/view.ts';
import '../proposals/proposals.css';

/** The header's switch. It is there only while an editor is open. */
function AllowEdits(): JSX.Element | null {
  // The status is read again whenever the screen changes.
  useEffect(() => actOnEditor({ kind: 'status' }), [status.value]);
  if (!editor.value || status.value?.installation.writeMode === 'read_only') return null;
  const { sitting, allowEdits } = editor.value;
  return (
    <button
      type="button"
      role="switch"
      class="allow-edits"
      aria-checked={allowEdits}
      title="Apply proposals to this draft as they arrive, until you leave the editor. Nothing is published."
      onClick={({ isTrusted }) => isTrusted && actOnEditor({ kind: 'allow_edits', sitting, on: !allowEdits })}
    >
      Allow edits
    </button>
  );
}

/** Beside the agent editor the panel collapses to a pill. In the workflow editor it stays. */
function CloseButton(): JSX.Element | null {
  const kind = editor.value?.kind;
  if (kind === 'workflow') return null;
  const look = kind ? { icon: ChevronsRight, label: 'Collapse panel' } : { icon: X, label: 'Close panel' };
  return <IconButton {...look} onClick={() => act({ kind: 'close' })} />;
}

function InboxButton(): JSX.Element {
  const found = useLiveQuery(unreadFindings, []);
  const unread = (status.value && found?.length) ?? 0;
  const label = unread > 0 ? `Inbox, ${unread} unread` : 'Inbox';
  return (
    <span class="panel-inbox" data-unread={unread > 0}>
      <IconButton
        icon={Inbox}
        label={label}
        pressed={view.value.inbox === true}
        onClick={() => act({ kind: 'inbox' })}
      />
    </span>
  );
}

const MODES = { ask: undefined, read_only: 'Read only', write_without_asking: 'Writes without asking' };

export function Header({ installation }: { installation: Installation }): JSX.Element {
  const { history, inbox } = view.value;
  const list = inbox ? 'Inbox' : 'Chat history';
  const title = history ? list : shown.value && (shown.value.conversation?.title ?? 'New conversation');
  const mode = MODES[installation.writeMode];
  return (
    <header class="panel-header" data-colour={installation.colour}>
      <div class="panel-titles">
        <p class="panel-installation" title={installation.id}>
          <span>{installation.name}</span>
          {mode && <span class="panel-mode">{mode}</span>}
        </p>
        <h1 title={title}>{title || 'Copilot'}</h1>
      </div>
      <AllowEdits />
      <RunsMenu />
      <IconButton icon={SquarePen} label="New conversation" onClick={() => act({ kind: 'new' })} />
      <InboxButton />
      <IconButton
        icon={Clock}
        label="Chat history"
        pressed={history && !inbox}
        onClick={() => act({ kind: 'history' })}
      />
      <IconButton
        icon={Settings}
        label="Settings"
        onClick={() => attempt({ type: 'open_options', page: 'installation' })}
      />
      <CloseButton />
    </header>
  );
}

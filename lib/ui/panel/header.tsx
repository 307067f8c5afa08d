import { Clock, Settings, SquarePen } from 'lucide-preact';
import type { JSX } from 'preact';
import type { Installation } from '../../domain/installation.ts';
import { AllowEdits } from '../proposals/allow-edits.tsx';
import { CloseButton } from '../proposals/close-button.tsx';
import { RunsMenu } from '../work/runs-menu.tsx';
import { IconButton } from './icon-button.tsx';
import { shown } from './state/shown.ts';
import { act, attempt, view } from './state/view.ts';

const MODES = { ask: undefined, read_only: 'Read only', write_without_asking: 'Writes without asking' };

export function Header({ installation }: { installation: Installation }): JSX.Element {
  const { history } = view.value;
  const title = history ? 'Chat history' : shown.value && (shown.value.conversation?.title ?? 'New conversation');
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
      <IconButton icon={Clock} label="Chat history" pressed={history} onClick={() => act({ kind: 'history' })} />
      <IconButton
        icon={Settings}
        label="Settings"
        onClick={() => attempt({ type: 'open_options', page: 'installation' })}
      />
      <CloseButton />
    </header>
  );
}

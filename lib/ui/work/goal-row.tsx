import { Pause, Play, Target, X } from 'lucide-preact';
import type { JSX } from 'preact';
import type { ConversationEvent } from '../../domain/events.ts';
import { type Goal, isPursued } from '../../domain/work/work.ts';
import { focusComposer } from '../panel/composer/composer.tsx';
import { IconButton } from '../panel/icon-button.tsx';
import { actOnWork } from './act.ts';
import { StepLinks } from './step-links.tsx';
import { TrayRow } from './tray-row.tsx';
import { Verdict } from './verdict.tsx';
import { briefly, GOAL_LABELS } from './wording.ts';

interface GoalRowProps {
  goal: Goal;
  events: readonly ConversationEvent[];
  isIdle: boolean;
}

function Budget({ name, used, limit }: { name: string; used: number; limit: number }): JSX.Element {
  return (
    <label>
      {name} {briefly(used)} of {briefly(limit)}
      <progress value={used} max={limit} />
    </label>
  );
}

export function GoalRow({ goal, events, isIdle }: GoalRowProps): JSX.Element {
  const { status, objective, notes } = goal;
  const verdict = events.findLast(({ type, seq }) => type === 'goal_judged' && seq > goal.since);
  const drop = () => actOnWork({ kind: 'drop_goal' }).then(focusComposer);
  const isOn = isPursued(goal);
  const button =
    status === 'complete' ? (
      <IconButton icon={X} label="Dismiss the goal" onClick={drop} />
    ) : (
      <button
        type="button"
        class="button"
        disabled={!isOn && !isIdle}
        onClick={() => actOnWork({ kind: isOn ? 'pause_goal' : 'resume_goal' })}
      >
        {isOn ? <Pause /> : <Play />}
        {isOn ? 'Pause' : 'Resume'}
      </button>
    );
  const label = status === 'active' ? `Goal · round ${goal.round}` : GOAL_LABELS[status];
  return (
    <TrayRow name="Goal" icon={Target} label={label} text={objective} buttons={button}>
      <p dir="auto">{objective}</p>
      <div class="goal-budgets">
        <Budget name="Round" used={goal.round} limit={goal.roundLimit} />
        <Budget name="Tokens" used={goal.tokensUsed} limit={goal.tokenBudget} />
      </div>
      {verdict?.type === 'goal_judged' && <Verdict verdict={verdict} />}
      {notes.length === 0 && <p class="muted">Nothing is in the ledger yet.</p>}
      <ul class="goal-ledger" aria-label="Ledger, newest first">
        {notes.toReversed().map(({ note, evidence }, index) => (
          <li key={notes.length - index} dir="auto">
            {note} <StepLinks steps={evidence} />
          </li>
        ))}
      </ul>
      {status !== 'complete' && (
        <button type="button" class="button" onClick={drop}>
          Drop the goal
        </button>
      )}
    </TrayRow>
  );
}

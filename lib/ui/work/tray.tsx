import {
  AlarmClock,
  ChevronRight,
  Circle,
  CircleCheck,
  CircleHelp,
  Gavel,
  ListChecks,
  type LucideIcon,
  Pause,
  Play,
  Target,
  X,
} from 'lucide-preact';
import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import { isUnderway } from '../../domain/conversation.ts';
import type { ConversationEvent, EventOf } from '../../domain/events.ts';
import { type Goal, isPursued, NO_WORK, type Work } from '../../domain/work/work.ts';
import { revealStep, StepLinks } from '../panel/claims/step-links.tsx';
import { focusComposer } from '../panel/composer/composer.tsx';
import { IconButton } from '../panel/icon-button.tsx';
import { reconnecting } from '../panel/state/live.ts';
import { actOnWork, shown } from '../panel/state/shown.ts';
import { storageProblem } from '../panel/state/status.ts';
import { type Banner, bannerOf } from './banner.ts';
import { briefly, counted, GOAL_LABELS } from './wording.ts';
import './tray.css';

export function Verdict({ verdict: { met, reason } }: { verdict: EventOf<'goal_judged'> }): JSX.Element {
  return (
    <p class="verdict" data-met={met}>
      <Gavel />
      <span>
        <strong>{met ? 'The Judge agrees.' : 'The Judge sent it back.'}</strong> {reason}
      </span>
    </p>
  );
}

interface TrayRowProps {
  name: string;
  icon: LucideIcon;
  label: string;
  text: string;
  buttons: ComponentChildren;
  children: ComponentChildren;
}

/** One line above the composer, which opens on its details. */
function TrayRow({ name, icon: Icon, label, text, buttons, children }: TrayRowProps): JSX.Element {
  const [open, setOpen] = useState(false);
  return (
    <section aria-label={name}>
      <div class="tray-line">
        <button type="button" class="tray-toggle" aria-expanded={open} onClick={() => setOpen(!open)}>
          <Icon />
          <strong>{label}</strong>
          <span dir="auto">{text}</span>
          <ChevronRight />
        </button>
        {buttons}
      </div>
      {open && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard scrolls it.
        <div class="tray-details" tabIndex={0}>
          {children}
        </div>
      )}
    </section>
  );
}

const drop = (): Promise<void> => actOnWork({ kind: 'drop_plan' }).then(focusComposer);

function PlanMode({ isIdle }: { isIdle: boolean }): JSX.Element {
  return (
    <section class="tray-line" aria-label="Plan mode">
      <p class="tray-toggle" title="Nothing changes until you approve a plan.">
        <ListChecks />
        <strong>Plan mode</strong>
        <span>Reads only</span>
      </p>
      <button type="button" class="button" onClick={drop}>
        {isIdle ? 'Leave' : 'Stop and leave'}
      </button>
    </section>
  );
}

function Checklist({ plan, isIdle }: { plan: NonNullable<Work['plan']>; isIdle: boolean }): JSX.Element {
  const count = plan.filter(({ done }) => done).length;
  const next = plan.find(({ done }) => !done);
  return (
    <TrayRow
      name="Plan"
      icon={ListChecks}
      label={`Plan · ${count} of ${plan.length}`}
      text={next?.text ?? 'All done'}
      buttons={isIdle && <IconButton icon={X} label="Dismiss the plan" onClick={drop} />}
    >
      <progress value={count} max={plan.length} aria-label="Steps done" />
      <ol class="checklist">
        {plan.map(({ text, done }, index) => (
          <li key={index} data-done={done}>
            {done ? <CircleCheck role="img" aria-label="Done" /> : <Circle role="img" aria-label="To do" />}
            <span dir="auto">{text}</span>
          </li>
        ))}
      </ol>
    </TrayRow>
  );
}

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

function GoalRow({ goal, events, isIdle }: GoalRowProps): JSX.Element {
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

function Sign({ state }: Pick<Banner, 'state'>): JSX.Element {
  if (state === 'sleeping') return <AlarmClock />;
  return state === 'paused' ? <Pause /> : <span class="dot" data-mark={state === 'going' ? 'answering' : 'waiting'} />;
}

/** In long work the receipt has soon scrolled away, so it is pointed to until the person next writes. */
function UnknownOutcomes({ events }: { events: readonly ConversationEvent[] }): JSX.Element | null {
  const since = events.findLastIndex(({ type, agentId }) => type === 'message' && !agentId);
  const unknown = events
    .slice(since + 1)
    .filter((event) => event.type === 'tool_step' && event.result.status === 'unknown');
  const [first] = unknown;
  if (!first) return null;
  return (
    <button type="button" class="thread-link" onClick={() => revealStep(first.seq)}>
      <CircleHelp /> {counted(unknown.length, 'unknown outcome')}
    </button>
  );
}

/** Above the composer: how the run stands, and what the conversation works toward. */
export function Tray(): JSX.Element | null {
  const { conversation, events = [] } = shown.value ?? {};
  if (!conversation || conversation.imported) return null;
  const { planning, plan, goal } = conversation.work ?? NO_WORK;
  const isIdle = !isUnderway(conversation);
  const banner = reconnecting.value || storageProblem.value ? undefined : bannerOf(conversation, events);
  return (
    <div class="tray" key={conversation.id}>
      <div class="run-banner">
        <p role="status" data-banner={banner?.state}>
          {banner && <Sign state={banner.state} />}
          {banner?.text}
        </p>
        <UnknownOutcomes events={events} />
      </div>
      {(planning || plan || goal) && (
        <div class="tray-rows">
          {goal && <GoalRow goal={goal} events={events} isIdle={isIdle} />}
          {planning && <PlanMode isIdle={isIdle} />}
          {plan && <Checklist plan={plan} isIdle={isIdle} />}
        </div>
      )}
    </div>
  );
}

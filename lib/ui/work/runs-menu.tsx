import { Activity } from 'lucide-preact';
import type { JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { ConversationEvent } from '../../domain/events.ts';
import type { RunStatus } from '../../domain/run.ts';
import { usageOf } from '../../domain/run-status.ts';
import { NO_WORK, overallStatus, workAfter } from '../../domain/work/work.ts';
import { readEvents } from '../../store/reads.ts';
import { RUN_STATUS_LABELS } from '../kit/labels.ts';
import { useLiveQuery } from '../kit/use-live-query.ts';
import { revealStep } from '../panel/claims/reveal-step.ts';
import { timeAgo } from '../panel/history/dates.ts';
import { type Shown, shown } from '../panel/state/shown.ts';
import { view } from '../panel/state/view.ts';
import { groupRuns, type RunEvents } from '../panel/thread/runs.ts';
import { briefly, counted } from './wording.ts';
import './runs-menu.css';

const MOST_RUNS = 30;
const TITLE_LENGTH = 200;

export interface RunSummary {
  /** Of its first event. */
  seq: number;
  title: string;
  status: RunStatus;
  startedAt: number;
  steps: number;
  tokens: number;
}

const OPENINGS: Partial<Record<ConversationEvent['type'], string>> = {
  goal_changed: 'Resumed the goal',
  compaction_wanted: '/compact',
  undo_requested: 'Undo',
  calls_requested: 'Changes that you asked for',
};

/** Steps and tokens include those of the run's sub-agents. */
function summarise({ events }: RunEvents): RunSummary {
  const [start, opening] = events;
  const title = opening?.type === 'message' ? opening.text.slice(0, TITLE_LENGTH) : opening && OPENINGS[opening.type];
  const end = events.find((event) => event.type === 'run_ended' && !event.agentId);
  return {
    seq: start?.seq ?? 0,
    title: title ?? 'Retry',
    status: end?.type === 'run_ended' ? end.ending : overallStatus(events.reduce(workAfter, NO_WORK)),
    startedAt: start?.at ?? 0,
    steps: events.filter(({ type }) => type === 'tool_step').length,
    tokens: events.reduce((sum, event) => sum + (usageOf(event)?.totalTokens ?? 0), 0),
  };
}

/** Newest first. They come from the events, not the run log, so an imported conversation has them too. */
export function recentRuns(events: readonly ConversationEvent[]): RunSummary[] {
  return groupRuns(events).slice(-MOST_RUNS).map(summarise).reverse();
}

function RunList({ shown: { id, events }, onPick }: { shown: Shown; onPick(seq: number): void }): JSX.Element {
  const firstHeld = events[0]?.seq ?? 0;
  const earlier = useLiveQuery(() => readEvents(id, 0, firstHeld), [id, firstHeld]) ?? [];
  return (
    <ol>
      {recentRuns([...earlier, ...events]).map(({ seq, title, status, startedAt, steps, tokens }) => (
        <li key={seq}>
          <button type="button" onClick={() => onPick(seq)}>
            <span dir="auto">{title}</span>
            <span class="badge" data-status={status}>
              {RUN_STATUS_LABELS[status]}
            </span>
            <small>
              {timeAgo(startedAt, Date.now())} · {counted(steps, 'step')} · {briefly(tokens)} tokens
            </small>
          </button>
        </li>
      ))}
    </ol>
  );
}

export function RunsMenu(): JSX.Element | null {
  const menu = useRef<HTMLElement>(null);
  const [open, setOpen] = useState(false);
  if (!shown.value?.conversation || view.value.history) return null;
  // Esc closes this, and must not go on to close the panel.
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === 'Escape' && menu.current?.matches(':popover-open')) event.stopPropagation();
  };
  const pick = (seq: number): void => {
    menu.current?.hidePopover();
    void revealStep(seq);
  };
  return (
    <>
      <button
        type="button"
        class="icon-button"
        title="Runs"
        aria-label="Runs"
        popovertarget="runs"
        onKeyDown={onKeyDown}
      >
        <Activity />
      </button>
      <section
        ref={menu}
        id="runs"
        class="runs-menu"
        aria-label="Runs"
        popover="auto"
        onToggle={({ newState }) => setOpen(newState === 'open')}
        onKeyDown={onKeyDown}
      >
        <h2>Runs</h2>
        {open && <RunList shown={shown.value} onPick={pick} />}
      </section>
    </>
  );
}

import { Activity } from 'lucide-preact';
import type { JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { readEvents } from '../../store/reads.ts';
import { RUN_STATUS_LABELS } from '../kit/labels.ts';
import { useLiveQuery } from '../kit/use-live-query.ts';
import { revealStep } from '../panel/claims/step-links.tsx';
import { timeAgo } from '../panel/history/dates.ts';
import { type Shown, shown } from '../panel/state/shown.ts';
import { view } from '../panel/state/view.ts';
import { recentRuns } from '../panel/thread/runs.ts';
import { briefly, counted } from './wording.ts';
import './runs-menu.css';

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

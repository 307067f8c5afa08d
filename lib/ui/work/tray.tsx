import { AlarmClock, CircleHelp, Pause } from 'lucide-preact';
import type { JSX } from 'preact';
import { isUnderway } from '../../domain/conversation.ts';
import type { ConversationEvent } from '../../domain/events.ts';
import { NO_WORK } from '../../domain/work/work.ts';
import { revealStep } from '../panel/claims/reveal-step.ts';
import { reconnecting } from '../panel/state/live.ts';
import { shown } from '../panel/state/shown.ts';
import { storageProblem } from '../panel/state/status.ts';
import { type Banner, bannerOf } from './banner.ts';
import { GoalRow } from './goal-row.tsx';
import { Checklist, PlanMode } from './plan-row.tsx';
import { counted } from './wording.ts';
import './tray.css';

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

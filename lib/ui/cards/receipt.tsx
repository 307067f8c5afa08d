import './receipt.css';
import {
  Ban,
  Bell,
  Check,
  CircleAlert,
  CircleHelp,
  CircleSlash,
  Clock,
  type LucideIcon,
  RefreshCw,
  Send,
  TriangleAlert,
  Undo2,
} from 'lucide-preact';
import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { ReceiptOutcome } from '../../domain/effect.ts';
import type { EventOf } from '../../domain/events.ts';
import { toProblem } from '../../domain/failure.ts';
import { endWatcherId, OUTCOME_WORDS, outcomeOf } from '../../domain/receipt.ts';
import { readWatched } from '../../store/shift.ts';
import { useLiveQuery } from '../kit/use-live-query.ts';
import type { Shortfall } from '../panel/thread/entries.ts';
import { forgetSecrets } from './typed-secrets.ts';
import { visible } from './value.tsx';

export interface ReceiptProps {
  /** The step of a call that was sent as a write, or that a card asked about. */
  step: EventOf<'tool_step'>;
  /** The call is itself the Undo of another. */
  isUndo: boolean;
  undone: boolean;
  /** Absent in an imported conversation and while a run is going. */
  onUndo?(): Promise<unknown>;
  /** Reloads the screen, for when unsaved input kept it from refreshing. */
  onRefresh?(): Promise<unknown>;
  /** Asks to be told when the work that the write started has ended. */
  onWatch?(): Promise<unknown>;
}

export const OUTCOME_ICONS: Record<ReceiptOutcome, LucideIcon> = {
  done: Check,
  partly: TriangleAlert,
  unchanged: CircleSlash,
  refused: CircleAlert,
  failed: CircleAlert,
  unknown: CircleHelp,
  rejected: Ban,
  under_way: Clock,
  sent: Send,
};
const LISTED_WRITES = 5;
const UNKNOWN = 'It was sent, but no answer came back. Check the console before you ask again.';

/** The offer, then that it has been taken up, and at last the end itself. */
function EndOfWork({ id, onWatch }: { id: string; onWatch(): void }): JSX.Element | null {
  const watched = useLiveQuery(() => readWatched(id), [id]);
  if (!watched) return null;
  const { duty, finding } = watched;
  const waiting = duty?.paused ? 'Watching for its end is paused.' : 'You will be told when it ends.';
  return (
    <p class="receipt-detail" aria-live="polite" data-ends={duty ? 'watched' : finding ? 'told' : 'offered'}>
      {duty || finding ? (
        <span class="receipt-watch">
          <Bell /> {duty ? waiting : visible(finding?.title ?? '')}
        </span>
      ) : (
        <button type="button" class="receipt-action" onClick={onWatch}>
          <Bell /> Tell me when it ends
        </button>
      )}
    </p>
  );
}

export function Receipt({ step, undone, onUndo, onRefresh, onWatch }: ReceiptProps): JSX.Element {
  const { call, result, at, conversationId } = step;
  const { status, receipt, title, output, reason = output } = result;
  const [error, setError] = useState('');
  useEffect(() => forgetSecrets(call.id), [call.id]);
  const attempt = (action: () => Promise<unknown>) => () => {
    setError('');
    action().catch((failure) => setError(toProblem(failure).message));
  };
  const outcome = outcomeOf(result);
  const Icon = undone ? Undo2 : OUTCOME_ICONS[outcome];
  const word = undone ? 'Undone' : status === 'cancelled' ? 'Not sent' : OUTCOME_WORDS[outcome];
  const refusal = status === 'failed' && !receipt && reason;
  const detail = status === 'unknown' ? UNKNOWN : refusal || receipt?.detail;
  // The panel loads with the page, so a write from before that is on the screen already.
  const isStale = receipt?.staleScreen && at > performance.timeOrigin;
  return (
    <div class="receipt" data-receipt={outcome}>
      <Icon />
      <p data-receipt-text>
        <strong>{word}:</strong> {visible(receipt?.sentence ?? title)}
      </p>
      {receipt?.inverse && onUndo && !undone && (
        <button type="button" class="receipt-action" onClick={attempt(onUndo)}>
          <Undo2 /> Undo
        </button>
      )}
      {(error || detail) && (
        <p class="receipt-detail" data-receipt-text role={error ? 'alert' : undefined}>
          {visible(error || detail || '')}
        </p>
      )}
      {receipt?.ends && onWatch && !undone && (
        <EndOfWork id={endWatcherId(conversationId, call.id)} onWatch={attempt(onWatch)} />
      )}
      {isStale && onRefresh && (
        <p class="receipt-detail">
          The screen has unsaved input, so it may show old data.{' '}
          <button type="button" class="receipt-action" onClick={attempt(onRefresh)}>
            <RefreshCw /> Refresh it
          </button>
        </p>
      )}
    </div>
  );
}

export function ShortfallNotice({ heading, writes }: Pick<Shortfall, 'heading' | 'writes'>): JSX.Element {
  const more = writes.length - LISTED_WRITES;
  return (
    <div class="run-notice" role="status" data-shortfall>
      <strong>
        <TriangleAlert /> {heading}
      </strong>
      <ul>
        {writes.slice(0, LISTED_WRITES).map(({ outcome, sentence, detail }, index) => (
          <li key={index}>
            <b>{OUTCOME_WORDS[outcome]}:</b> {visible(sentence)}
            {detail && <div>{visible(detail)}</div>}
          </li>
        ))}
        {more > 0 && <li>and {more} more, each with its receipt above</li>}
      </ul>
    </div>
  );
}

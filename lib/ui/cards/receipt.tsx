import './receipt.css';
import { Ban, Check, CircleAlert, CircleHelp, RefreshCw, Undo2 } from 'lucide-preact';
import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { EventOf } from '../../domain/events.ts';
import { toProblem } from '../../domain/failure.ts';
import { forgetSecrets } from './typed-secrets.ts';
import { visible } from './value.tsx';

export interface ReceiptProps {
  /** The step of a call that was sent as a write, or that a card asked about. */
  step: EventOf<'tool_step'>;
  undone: boolean;
  /** Absent in an imported conversation and while a run is going. */
  onUndo?(): Promise<unknown>;
  /** Reloads the screen, for when unsaved input kept it from refreshing. */
  onRefresh?(): Promise<unknown>;
}

export const ENDINGS = {
  done: { Icon: Check, word: 'Done' },
  failed: { Icon: CircleAlert, word: 'Failed' },
  unknown: { Icon: CircleHelp, word: 'Outcome unknown' },
  rejected: { Icon: Ban, word: 'Rejected' },
  cancelled: { Icon: Ban, word: 'Not sent' },
};
const UNKNOWN = 'It was sent, but no answer came back. Check the console before you ask again.';

export function Receipt({ step: { call, result, at }, undone, onUndo, onRefresh }: ReceiptProps): JSX.Element {
  const { status, receipt, title, output } = result;
  const [error, setError] = useState('');
  useEffect(() => forgetSecrets(call.id), [call.id]);
  const attempt = (action: () => Promise<unknown>) => () => {
    setError('');
    action().catch((failure) => setError(toProblem(failure).message));
  };
  const { Icon, word } = undone ? { Icon: Undo2, word: 'Undone' } : ENDINGS[status];
  const refusal = receipt ? receipt.detail : output.replace(/^The person edited.*\n/, '');
  const detail = status === 'unknown' ? UNKNOWN : status === 'failed' && refusal;
  // The panel loads with the page, so a write from before that is on the screen already.
  const isStale = receipt?.staleScreen && at > performance.timeOrigin;
  return (
    <div class="receipt" data-receipt={status}>
      <Icon />
      <p>
        <strong>{word}:</strong> {visible(receipt?.sentence ?? title)}
      </p>
      {receipt?.inverse && onUndo && !undone && (
        <button type="button" class="receipt-action" onClick={attempt(onUndo)}>
          <Undo2 /> Undo
        </button>
      )}
      {(error || detail) && (
        <p class="receipt-detail" role={error ? 'alert' : undefined}>
          {error || detail}
        </p>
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

import { LogIn, RotateCw } from 'lucide-preact';
import type { JSX } from 'preact';
import type { Problem } from '../../../domain/failure.ts';
import type { Ending } from '../../../domain/run.ts';
import { attempt } from '../state/view.ts';
import type { Entry } from './entries.ts';

const NOTES: Partial<Record<Ending, string>> = {
  cancelled: 'Stopped',
  interrupted: 'Interrupted',
  paused: 'Goal paused',
  goal_blocked: 'Goal blocked',
};

interface RunEndProps {
  entry: Extract<Entry, { kind: 'ending' }>;
  /** Absent unless this is the newest run and another can start. */
  onRetry?(): void;
}

export function RunEnd({ entry: { ending, problem, rejected }, onRetry }: RunEndProps): JSX.Element | null {
  if (!problem) return NOTES[ending] && !rejected ? <p class="thread-note">{NOTES[ending]}</p> : null;
  return (
    <div class="run-notice" data-ending={ending}>
      <p data-reply role={onRetry && 'alert'}>
        {problem.message}
      </p>
      {onRetry && (ending === 'failed' || ending === 'cancelled') && (
        <div class="panel-actions">
          <button type="button" class="button" onClick={onRetry}>
            <RotateCw />
            Retry
          </button>
          {(problem.cause === 'model' || problem.cause === 'output_limit') && (
            <button type="button" class="button" onClick={() => attempt({ type: 'open_options', page: 'models' })}>
              Model settings
            </button>
          )}
        </div>
      )}
    </div>
  );
}

export function RunPause({ problem, onResume }: { problem: Problem; onResume(): void }): JSX.Element {
  return (
    <div class="run-notice" data-ending="paused">
      <div role="alert">
        <strong>
          <LogIn />
          {problem.cause === 'signed_out' ? 'Paused' : 'Sign in again'}
        </strong>
        <p data-reply>{problem.message}</p>
        <p class="muted">Nothing is lost. The reply goes on once you are back.</p>
      </div>
      <button type="button" class="button" onClick={onResume}>
        Continue
      </button>
    </div>
  );
}

import type { LiveReply } from '../domain/model.ts';
import type { Diagnosis, Trouble } from './diagnose.ts';

const MOST_RETRIES = 3;
const LONGEST_WAIT_MS = 60_000;

const PASSING: Partial<Record<Trouble, { firstWaitMs: number; reason: string }>> = {
  down: { firstWaitMs: 500, reason: 'could not be reached' },
  cut_short: { firstWaitMs: 500, reason: 'dropped the connection' },
  server_error: { firstWaitMs: 500, reason: 'had an error' },
  rate_limited: { firstWaitMs: 2000, reason: 'is limiting requests' },
};

/** When to make retry number `attempt`, if the trouble may pass soon enough to wait for. */
export function planRetry({ trouble, retryAfterMs }: Diagnosis, attempt: number, name: string): LiveReply['retry'] {
  const passing = PASSING[trouble];
  if (!passing || attempt > MOST_RETRIES) return undefined;
  const waitMs = retryAfterMs ?? passing.firstWaitMs * 2 ** (attempt - 1);
  return waitMs > LONGEST_WAIT_MS
    ? undefined
    : { at: Date.now() + waitMs, attempt, reason: `The model provider ${name} ${passing.reason}.` };
}

export function waitUntil(time: number, signal: AbortSignal): Promise<void> {
  signal.throwIfAborted();
  return new Promise((resolve, reject) => {
    const stop = (): void => {
      clearTimeout(timer);
      reject(signal.reason);
    };
    const timer = setTimeout(() => {
      signal.removeEventListener('abort', stop);
      resolve();
    }, time - Date.now());
    signal.addEventListener('abort', stop, { once: true });
  });
}

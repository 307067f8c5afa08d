import { constants } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';

const PATIENCE_MS = 10_000;

const closers = new Set<() => Promise<unknown>>();
const controller = new AbortController();
/** Aborted once a signal has come. What fails after that fails because it is being closed. */
export const stopping = controller.signal;

export function beforeStopping(close: () => Promise<unknown>): void {
  closers.add(close);
}

/** Exiting, unlike dying of the signal, also ends the browser and the embedded model. */
export function exitOnSignals(exitCode?: number): void {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(signal, async () => {
      // Ctrl+C comes twice under npm: from the terminal, and passed on.
      if (stopping.aborted) return;
      controller.abort();
      await Promise.race([Promise.allSettled([...closers].map((close) => close())), sleep(PATIENCE_MS)]);
      process.exit(exitCode ?? 128 + constants.signals[signal]);
    });
  }
}

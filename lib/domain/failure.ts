// The panel loads this before its first paint, so it takes only zod's errors.
import { $ZodError, toDotPath } from 'zod/v4/core';
import type { Cause, Problem } from './problem-schema.ts';

export type { Cause, Problem };

/** An expected failure. Its message is written for whoever reads it next: the person or the model. */
export class Failure extends Error {
  override readonly cause: Cause;
  /** What a person is told instead, where the message advises the model. */
  readonly reason?: string;

  constructor(cause: Cause, message: string, reason?: string) {
    super(message);
    this.cause = cause;
    this.reason = reason;
  }
}

/** Dexie wraps what the browser threw, as `inner` or among `failures`. */
function isOutOfRoom(error: unknown): boolean {
  const { name, inner, failures } = Object(error) as { name?: string; inner?: unknown; failures?: unknown[] };
  return name === 'QuotaExceededError' || [inner, failures?.[0]].some((cause) => cause && isOutOfRoom(cause));
}

export function toProblem(error: unknown): Problem {
  if (error instanceof Failure) return { cause: error.cause, message: error.message };
  if (error instanceof $ZodError) {
    const lines = error.issues.map(({ path, message }) =>
      path.length > 0 ? `${toDotPath(path)}: ${message}` : message,
    );
    return { cause: 'bad_input', message: lines.join('\n') };
  }
  if (isOutOfRoom(error)) {
    const remedy = 'Free some disk space, or delete conversations in History.';
    return { cause: 'storage', message: `Nothing can be saved, because the browser's storage is full. ${remedy}` };
  }
  return { cause: 'unexpected', message: error instanceof Error ? error.message : String(error) };
}

/** Whether a run waits for the person to sign in, instead of failing. */
export function needsSignIn({ cause }: Problem): boolean {
  return cause === 'signed_out' || cause === 'person_changed';
}

/** Whether the person or their organization has taken away the leave to run, which ends a run at once. */
export function isSwitchedOff({ cause }: Problem): boolean {
  return cause === 'turned_off' || cause === 'turned_off_by_policy' || cause === 'no_model';
}

/** What a proxy answers for a server that it cannot reach. */
export const GATEWAY_FAULTS = [502, 503, 504];

export function isOutage({ cause }: Problem): boolean {
  return cause === 'unreachable' || cause === 'local_server_down';
}

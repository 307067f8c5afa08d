import { complaintOf } from '../../domain/complaint.ts';
import type { Outcome } from '../../domain/effect.ts';
import { Failure } from '../../domain/failure.ts';
import type { CallArguments, Operation } from '../operation.ts';

export interface Call {
  operation: Operation;
  call: CallArguments;
}

/** Makes one more read, through the gate. */
export type ConsoleRead = (call: Call) => Promise<Outcome>;

const BUSY = [429, 502, 503, 504];
const RETRY_WAITS_MS = [500, 2000];

export function pause(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** One busy moment should not spoil a step of hundreds of reads. */
export function patiently(read: ConsoleRead): ConsoleRead {
  return async (call) => {
    let outcome = await read(call);
    for (const wait of RETRY_WAITS_MS) {
      if (!BUSY.includes(outcome.httpStatus ?? 0)) break;
      await pause(wait);
      outcome = await read(call);
    }
    return outcome;
  };
}

export function dataOf(outcome: Outcome, { operation }: Call): unknown {
  if (outcome.status === 'done') return outcome.data;
  throw new Failure('unexpected', `${operation.route} answered ${complaintOf(outcome)}`);
}

import { z } from './zod.ts';

export const causeSchema = z.enum([
  'unreachable',
  'local_server_down',
  'signed_out',
  'person_changed',
  'no_document',
  'unsupported_version',
  'no_model',
  'turned_off',
  'turned_off_by_policy',
  'model',
  'context_overflow',
  'storage',
  'bad_input',
  'refused',
  'unexpected',
]);
export type Cause = z.infer<typeof causeSchema>;

/** A failure as data, fit to store or to send over a port. */
export const problemSchema = z.object({ cause: causeSchema, message: z.string() });
export type Problem = z.infer<typeof problemSchema>;

/** An expected failure. Its message is written for whoever reads it next: the person or the model. */
export class Failure extends Error {
  override readonly cause: Cause;

  constructor(cause: Cause, message: string) {
    super(message);
    this.cause = cause;
  }
}

export function toProblem(error: unknown): Problem {
  if (error instanceof Failure) return { cause: error.cause, message: error.message };
  if (error instanceof z.ZodError) return { cause: 'bad_input', message: z.prettifyError(error) };
  return { cause: 'unexpected', message: error instanceof Error ? error.message : String(error) };
}

/** Whether a run waits for the person to sign in, instead of failing. */
export function needsSignIn({ cause }: Problem): boolean {
  return cause === 'signed_out' || cause === 'person_changed';
}

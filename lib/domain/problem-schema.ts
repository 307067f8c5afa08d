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
  'output_limit',
  'storage',
  'bad_input',
  'no_operation',
  'refused',
  'unexpected',
]);
export type Cause = z.infer<typeof causeSchema>;

/** A failure as data, fit to store or to send over a port. */
export const problemSchema = z.object({ cause: causeSchema, message: z.string() });
export type Problem = z.infer<typeof problemSchema>;

import { diagnosisSchema } from './diagnosis.ts';
import { z } from './zod.ts';

const { cause: facts, reads } = diagnosisSchema.shape;

export const healthSchema = z.object({
  /** The checks that found something. `more` counts what is not among the facts. */
  problems: z.array(z.object({ name: z.string(), facts, more: z.int() })),
  /** What could not be checked, and why. */
  unchecked: facts,
  /** The names of the checks that found nothing. One that was made only in part says so. */
  fine: facts,
  reads,
});
export type Health = z.infer<typeof healthSchema>;

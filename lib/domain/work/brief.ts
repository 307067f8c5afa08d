import { z } from '../zod.ts';

export const briefSchema = z.object({
  question: z.string(),
  options: z.array(z.string()),
  /** Each quote stands in the output of the step whose `seq` is `step`. */
  evidence: z.array(z.object({ quote: z.string(), step: z.number() })),
  recommendation: z.string(),
});
export type Brief = z.infer<typeof briefSchema>;

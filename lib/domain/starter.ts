import { z } from './zod.ts';

/** The tools that a button may run. Each only reads, and its card answers without a model. */
const stepNameSchema = z.enum(['diagnose', 'check_health']);

/** The call with which a run begins, before any model is asked. */
export const firstStepSchema = z.object({ name: stepNameSchema, input: z.record(z.string(), z.string()).optional() });
export type FirstStep = z.infer<typeof firstStepSchema>;

export const starterSchema = z.strictObject({
  question: z.string(),
  step: stepNameSchema.optional().describe('Runs at once, for what is open. Such a starter works without a model too.'),
});
export type Starter = z.infer<typeof starterSchema>;

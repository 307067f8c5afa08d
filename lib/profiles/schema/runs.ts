import { z } from '../../domain/zod.ts';
import { rangeSchema } from './attachment.ts';
import { ruleSchema } from './rule.ts';

const call = ruleSchema.shape.undo.unwrap().shape.call;

const runsFields = z.strictObject({
  name: z.string().describe("JMESPath over a run to its name, as the console's screens show it."),
  ids: z
    .record(z.string(), z.string())
    .describe("The id names of a run's screen, in its order, each with the field that holds it."),
  failed: call.describe('Lists the failed runs. Its templates see since and until.'),
  one: call.describe("Reads one run, or lists some of which the first counts. Its templates see open: a screen's ids."),
  log: call.describe("Reads a run's log. Its templates see run."),
  lastGood: call.describe('Lists the good runs of the same thing before run, newest first.'),
  parts: z.record(z.string(), call).optional().describe('More reads of a run to compare, such as its tasks.'),
  rerun: z
    .strictObject({
      if: z.string().optional().describe('JMESPath over run.'),
      batch: z.int().min(1).default(1).describe('How many runs one call takes.'),
      call: call.describe('Its templates see runs, and the first of them as run.'),
    })
    .optional(),
});

export const runsSchema = runsFields
  .extend({
    byVersion: z
      .array(runsFields.partial().extend({ versions: rangeSchema }))
      .optional()
      .describe('Fields that replace those above on some versions. Later entries win.'),
  })
  .describe('How to find failed runs, read their logs and run them again, for triage and comparison.');
export type RunsProfile = z.infer<typeof runsSchema>;

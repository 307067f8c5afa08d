import { z } from '../../domain/zod.ts';
import { rangeSchema } from './attachment.ts';
import { ruleSchema } from './rule.ts';

const call = ruleSchema.shape.undo.unwrap().shape.call;

const lookedUp = call.extend({
  lookup: call.optional().describe('A read that comes first. The templates and "if" see its answer as found.'),
});
const mayLack = lookedUp.extend({ if: z.string().optional().describe('Where this does not hold, there is none.') });
export type RunRead = z.infer<typeof mayLack>;

const runFields = z.strictObject({
  name: z.string().describe("JMESPath over a run to its name, as the console's screens show it."),
  ids: z
    .record(z.string(), z.string())
    .describe("The id names of a run's screen, in its order, each with the field that holds it."),
  failed: lookedUp.describe('Lists the failed runs. Its templates see since and until.'),
  one: lookedUp.describe(
    "Reads one run, or lists some of which the first counts. Its templates see open: a screen's ids.",
  ),
  log: mayLack.describe("Reads a run's log. Its templates see run."),
  lastGood: mayLack.describe('Lists the good runs of the same thing before run, newest first.'),
  parts: z.record(z.string(), call).optional().describe('More reads of a run to compare, such as its tasks.'),
  rerun: z
    .strictObject({
      if: z.string().optional().describe('JMESPath over run.'),
      batch: z.int().min(1).default(1).describe('How many runs one call takes.'),
      call: call.describe('Its templates see runs, and the first of them as run.'),
    })
    .optional(),
});

const parentSchema = runFields
  .omit({ log: true })
  .extend({
    failed: call.describe('Lists the failed ones, newest first. Its templates see since and until, or open.'),
    one: call.describe('Reads one. Its templates see open.'),
    reads: z.record(z.string(), call).optional().describe('What "causes" need. Their templates see run.'),
    causes: z
      .array(z.strictObject({ if: z.string(), text: z.string() }))
      .describe('Why it failed: the first that holds, over run and each read. Where none does, it has not failed.'),
  })
  .describe('What holds the runs, where that can fail while none of them does: a workflow that times out, say.');
export type ParentRuns = z.infer<typeof parentSchema>;
/** What runs and their parents have alike. */
export type RunKind = Omit<z.infer<typeof runFields>, 'log'>;

const runsFields = runFields.extend({ parent: parentSchema.optional() });

export const runsSchema = runsFields
  .extend({
    byVersion: z
      .array(runsFields.partial().extend({ versions: rangeSchema }))
      .optional()
      .describe('Fields that replace those above on some versions. Later entries win.'),
  })
  .describe('How to find failed runs, read their logs and run them again, for triage and comparison.');
export type RunsProfile = z.infer<typeof runsSchema>;

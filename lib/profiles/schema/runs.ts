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

const overRun = (what: string) => z.string().optional().describe(`JMESPath over run to ${what}.`);

const listing = mayLack.extend({
  list: z.string().optional().describe('JMESPath over answer to its items, where they are not its main list.'),
  where: z.string().optional().describe('Keeps an item. It sees item, and what the templates see.'),
});
export type Listing = z.infer<typeof listing>;

const causeSchema = z.strictObject({
  if: z.string().describe('Over run, now and each of "reads" by its name.'),
  text: z.string(),
  lines: z.string().optional().describe('JMESPath to a trace or log, whose cause follows the text.'),
  links: z.record(z.string(), z.string()).optional().describe('The ids of a screen that shows it, as templates.'),
  otherwise: z.boolean().optional().describe('Counts only where no cause above it holds.'),
  general: z.boolean().optional().describe('It holds up every run, so it comes after what holds up this one.'),
  harmless: z.boolean().optional().describe('It explains a wait, and is no fault.'),
});
export type CauseRule = z.infer<typeof causeSchema>;

export const subjectSchema = runFields
  .partial()
  .extend({
    kind: z
      .string()
      .describe('Its name in this list. "run" starts from the fields of "runs", and "parent" from its parent.'),
    noun: z.string().describe('What the console calls it: "flow run".'),
    needs: z.array(z.string()).optional().describe('The ids that name one. All of "ids", when absent.'),
    one: listing.optional().describe('Reads one, whatever its state. Its templates see open.'),
    named: listing.optional().describe('Lists those with a name, the newest first. Its templates see name and open.'),
    failed: z
      .array(listing)
      .optional()
      .describe('List the failed ones, for the latest failure of all. Their templates see since and until.'),
    lastGood: listing.optional().describe('Lists the good runs of the same thing before run, newest first.'),
    state: overRun('its state. The usual fields are tried, when absent'),
    started: overRun('when it began'),
    ended: overRun('when it ended'),
    message: overRun('what its own record says of its end'),
    attempt: overRun('the number of its last attempt. "log" then sees attempt'),
    logRows: z.int().min(1).optional().describe('Follows the pages of a log that is a bare list, up to so many rows.'),
    logWhere: z.string().optional().describe('Keeps a row of a log that its steps share. It sees item and run.'),
    within: z.string().optional().describe('For a step: the kind of its run, whose ids are among its fields.'),
    withinIds: z.record(z.string(), z.string()).optional().describe('The ids of that run, each with its field here.'),
    graph: call
      .extend({
        edges: z.string().describe('JMESPath over the answer to pairs: a node, and the list of those that follow it.'),
        node: z.string().describe('JMESPath over run to its own node.'),
      })
      .optional()
      .describe('For a step: reads which steps follow which, to tell whose failure blocked it.'),
    steps: z

      .array(listing.partial({ route: true }).extend({ kind: z.string() }))
      .optional()
      .describe(
        'List its steps and child runs. Their templates see run. With no route, "list" sees the run as answer.',
      ),
    runs: z
      .strictObject({ kind: z.string(), latest: listing, failed: listing.optional() })
      .optional()
      .describe(
        'For what has runs, such as a deployment: lists them, the newest first. The templates see run and now.',
      ),
    reads: z.record(z.string(), mayLack).optional().describe('What "causes" need. Their templates see run and now.'),
    causes: z.array(causeSchema).optional().describe('Why it waits, has no runs, or failed with no failed step.'),
    streak: listing
      .optional()
      .describe('Lists the failed runs of the same thing after good, if any, and up to run, the oldest first.'),
    compared: overRun('an object of its parameters and versions. They are found by their names, when absent'),
    source: mayLack
      .extend({ value: z.string().describe('JMESPath over the answer to the text.') })
      .optional()
      .describe('Reads the code that a run ran. Its templates see run.'),
  })
  .describe('One kind of thing that can be diagnosed: a step, a run, or what has runs.');
export type SubjectRules = z.infer<typeof subjectSchema>;

const runsFields = runFields.extend({
  parent: parentSchema.optional(),
  diagnosis: z
    .array(subjectSchema)
    .optional()
    .describe('The first kind whose ids are open is the one diagnosed. Without it, the fields above do what they can.'),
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

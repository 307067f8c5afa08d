import { z } from './zod.ts';

/** The place in `reads` of the read that gave this. */
const read = z.int().optional();

/** A run, one of its steps, or what it is a run of. */
const subjectSchema = z.object({
  noun: z.string(),
  name: z.string(),
  /** The ids that open it, which `diagnose` also takes. */
  ids: z.record(z.string(), z.string()),
  url: z.string().optional(),
  /** In the console's own word. */
  state: z.string().optional(),
  /** When it ended, or else began, as an ISO time. */
  at: z.string().optional(),
  read,
});
export type Subject = z.infer<typeof subjectSchema>;

const factSchema = z.object({ text: z.string(), url: z.string().optional(), read });
export type Fact = z.infer<typeof factSchema>;

export const diagnosisSchema = z.object({
  /**
   * `stuck`: something holds the run back, or keeps runs from being made. `waiting` and `running`: nothing was found
   * that does. `no_run`: there is no run, or no failed one, to look into.
   */
  verdict: z.enum(['failed', 'stuck', 'waiting', 'running', 'succeeded', 'cancelled', 'no_run', 'unknown']),
  /** Nothing was open or named, so this is the console's latest failure. */
  isLatestFailure: z.boolean().optional(),
  /** What was asked about, where that was not a run: a Dag or a deployment, say. */
  definition: subjectSchema.optional(),
  run: subjectSchema.optional(),
  /** The step that failed first, or that waits. */
  step: subjectSchema.optional(),
  /** Given only where there was more than one. */
  attempt: z.int().optional(),
  /** The lines that name the cause. The first can stand alone. */
  cause: z.array(factSchema),
  /** The cause is the log's best lead, and may be wrong. */
  isGuess: z.boolean().optional(),
  /** Equal for runs that failed for one reason. Empty where no cause was found. */
  signature: z.string(),
  /** What stood around the cause, and what else failed. */
  context: z.array(
    factSchema.extend({
      role: z.enum(['before', 'after', 'earlier_attempt', 'also_failed', 'survived', 'latest_failure', 'note']),
    }),
  ),
  /** The first failure since the last good run, and how many there have been up to this one. */
  since: z.object({ first: subjectSchema, count: z.int(), isAtLeast: z.boolean() }).optional(),
  /** Null where no earlier run succeeded, and absent where that is not known. */
  lastGood: subjectSchema.nullable().optional(),
  /** Parameters and versions, each as "name: good → failed". */
  differences: z.array(factSchema),
  /** The changed lines, each after a + or a -. */
  sourceDiff: factSchema.optional(),
  /** The arguments of each `call_write_operation` that runs it again. */
  rerun: z.array(z.string()),
  /** What could not be checked, and why. */
  unchecked: z.array(factSchema),
  /** Each result is redacted, and cut to what bears on the facts. */
  reads: z.array(z.object({ route: z.string(), request: z.string(), result: z.string() })),
});
export type Diagnosis = z.infer<typeof diagnosisSchema>;

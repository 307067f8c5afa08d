import { diagnosisSchema } from '../diagnosis.ts';
import { handoverSchema } from '../handover.ts';
import { healthSchema } from '../health.ts';
import { earlierSchema } from '../memory-schema.ts';
import { z } from '../zod.ts';

export const chartTypeSchema = z.enum(['bar', 'stacked_bar', 'line', 'pie', 'scatter']);

/** A chart holds its own points, so it outlives the workspace and travels with an export. */
const chartSchema = z.object({
  kind: z.literal('chart'),
  title: z.string(),
  type: chartTypeSchema,
  x: z.string(),
  labels: z.array(z.union([z.string(), z.number()])),
  series: z.array(z.object({ name: z.string(), values: z.array(z.number().nullable()) })),
});
export type ChartSpec = z.infer<typeof chartSchema>;

/** `copy` names the workspace's copy of what was published, which a later write to the file leaves alone. */
const copySchema = z.object({
  kind: z.enum(['table', 'page', 'file']),
  title: z.string(),
  name: z.string(),
  copy: z.string(),
  detail: z.string(),
  /** The order of a table's columns, where its file gave one. */
  columns: z.array(z.string()).optional(),
});
export type PublishedCopy = z.infer<typeof copySchema>;

const causeSchema = z.object({
  error: z.string(),
  runs: z.array(z.object({ name: z.string(), url: z.string().optional() })),
  /** The arguments of each `call_write_operation` that reruns them. */
  rerun: z.array(z.string()),
});
export type FailureCause = z.infer<typeof causeSchema>;

/** What a step shows in the thread, besides what it tells the model. */
export const publicationSchema = z.union([
  chartSchema,
  copySchema,
  z.object({ kind: z.literal('causes'), title: z.string(), causes: z.array(causeSchema) }),
  z.object({
    kind: z.literal('diagnosis'),
    title: z.string(),
    diagnosis: diagnosisSchema,
    earlier: earlierSchema.optional(),
  }),
  z.object({ kind: z.literal('health'), title: z.string(), health: healthSchema }),
  handoverSchema,
]);
export type Publication = z.infer<typeof publicationSchema>;

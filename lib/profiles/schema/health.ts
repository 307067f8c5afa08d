import { z } from '../../domain/zod.ts';
import { rangeSchema } from './attachment.ts';
import { ruleSchema } from './rule.ts';

const call = ruleSchema.shape.undo.unwrap().shape.call;

const caseSchema = z.strictObject({
  if: z.string().optional().describe('JMESPath over item and detail. It holds for every item, when absent.'),
  text: z.string().describe('What is wrong, as a template over the same.'),
  log: z
    .string()
    .optional()
    .describe('JMESPath to a stack trace or log. The line that names its cause follows the text.'),
  unknown: z.boolean().optional().describe('The item could not be checked, as when it reports no status.'),
});

const checkSchema = z.strictObject({
  name: z.string().describe('What it looks at, such as "Import errors".'),
  versions: rangeSchema.optional(),
  if: z.string().optional().describe('JMESPath over open. Elsewhere the check is left out.'),
  read: call
    .extend({ lookup: call.optional().describe('A read that comes first. The templates see its answer as found.') })
    .describe("Its templates see open: the screen's ids."),
  list: z.string().optional().describe("JMESPath over the answer to its items. The answer's own list, when absent."),
  detail: call.optional().describe('A further read for each of the first items. Its templates see item.'),
  cases: z.array(caseSchema).min(1).describe('The first that holds counts. An item for which none does is fine.'),
  screen: z.string().optional().describe('The screen to which each item links.'),
  ids: z.record(z.string(), z.string()).optional().describe("That screen's ids, each as a template over item."),
});
export type HealthCheck = z.infer<typeof checkSchema>;

export const healthSchema = z
  .array(checkSchema)
  .describe('What check_health looks at, the gravest first. Recent failures come from "runs".');

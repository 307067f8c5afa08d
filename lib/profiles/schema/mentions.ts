import { z } from '../../domain/zod.ts';
import { rangeSchema } from './attachment.ts';
import { ruleSchema } from './rule.ts';

const call = ruleSchema.shape.undo.unwrap().shape.call;

export const mentionKindSchema = z.strictObject({
  kind: z.string().min(1).describe('What the console calls such a thing.'),
  versions: rangeSchema.optional(),
  list: call
    .extend({ lookup: call.optional().describe('A read that comes first. The templates see its answer as found.') })
    .describe('Lists them. Its templates see text: what was typed, up to any quote or wildcard, or null.'),
  rows: z.string().optional().describe('A template over the answer, where that is not the list and does not wrap it.'),
  name: z.string().describe('A template over one row, as are "detail" and each of "ids".'),
  detail: z.string().optional().describe('What tells two of one name apart.'),
  ids: z.record(z.string(), z.string()).describe('What goes into the message, by id name.'),
});
export type MentionKind = z.infer<typeof mentionKindSchema>;

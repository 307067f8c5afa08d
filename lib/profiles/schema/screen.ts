import { z } from '../../domain/zod.ts';
import { rangeSchema } from './attachment.ts';

export const screenSchema = z.strictObject({
  id: z.string(),
  title: z.string(),
  versions: rangeSchema.optional(),
  path: z
    .string()
    .startsWith('/')
    .describe(
      'Below the base path, with :name for each id, :name+ for one that holds "/", and /* for any ending. The first match wins.',
    ),
  example: z.string().describe('A real address of this screen, below the base path.'),
  shows: z.string().optional().describe('The id whose links lead here. The last one in the path, when absent.'),
  tag: z.string().optional().describe("The document's tag for this screen's operations."),
  operations: z
    .array(
      z.strictObject({
        route: z.string(),
        use: z.string().describe('What it is for and what to send.'),
        versions: rangeSchema.optional(),
      }),
    )
    .optional()
    .describe('The few main operations, described with every message. {{name}} in "use" stands for an open id.'),
  starters: z.array(z.string()).optional().describe('Questions that an empty conversation offers.'),
  roles: z.array(z.string()).optional().describe('The roles that may open it. Every role, when absent.'),
  grant: z.string().optional().describe("What the identity's grants must hold for the person to open it."),
  unlisted: z.boolean().optional().describe('Recognised when it is open, but not offered to navigate.'),
});
export type Screen = z.infer<typeof screenSchema>;

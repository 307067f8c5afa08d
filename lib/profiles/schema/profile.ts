import { z } from '../../domain/zod.ts';
import { ruleSchema } from './rule.ts';
import { screenSchema } from './screen.ts';

export const profileSchema = z.strictObject({
  $schema: z.string().optional(),
  formatVersion: z.literal(1),
  id: z.string(),
  name: z.string(),
  document: z.strictObject({
    path: z.string().describe('Below the base path.'),
    title: z.string().describe("The console is recognised when its document's title holds this text."),
  }),
  apiBase: z.string().optional().describe("Below the base path. The document's own server, when absent."),
  identity: z
    .strictObject({ path: z.string(), person: z.string(), role: z.string().optional() })
    .optional()
    .describe('A GET below the base path, and JMESPath for who is signed in and their role.'),
  navigation: z.enum(['router', 'load']).default('router'),
  project: z
    .strictObject({ id: z.string(), parameter: z.string() })
    .optional()
    .describe("Makes projects boundaries: the project's id name in screens, and its parameter name in the API."),
  forbiddenParameters: z.array(z.string()).default([]).describe('Refused in the query and the body, in any spelling.'),
  screens: z.array(screenSchema).default([]),
  operations: z.array(ruleSchema).default([]),
});
export type Profile = z.infer<typeof profileSchema>;

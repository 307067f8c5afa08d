import { writeModeSchema } from './installation-schema.ts';
import { serviceAddressSchema } from './web.ts';
import { z } from './zod.ts';

export const mcpServerSchema = z.object({
  name: z.string().trim().min(1, 'Give it a name.').max(40),
  url: serviceAddressSchema.describe('Its Streamable HTTP endpoint.'),
  auth: z.enum(['none', 'token', 'oauth']).default('none'),
  clientId: z.string().trim().optional().describe('For OAuth, where the server does not register clients by itself.'),
  writeMode: writeModeSchema.default('ask'),
  trustReadOnly: z.boolean().default(true).describe('Whether a tool that says that it only reads runs unasked.'),
});
export type McpServer = z.infer<typeof mcpServerSchema>;

export const tokenSchema = z
  .string()
  .overwrite((token) => token.trim().replace(/^bearer +/i, ''))
  .regex(/^[\x20-\x7e]*$/, 'A key or token is one line of plain ASCII. Copy it again.');

const consoleLinkSchema = z.object({
  from: z.string().describe('The installation whose conversations get the connection.'),
  to: z.string().describe('The installation that they may reach.'),
  project: z.string().optional().describe('The project there, where projects are boundaries.'),
});
export type ConsoleLink = z.infer<typeof consoleLinkSchema>;

export const connectedConsolesSchema = z
  .array(consoleLinkSchema)
  .default([])
  .describe('Other consoles that a conversation may reach. Each link goes one way.');

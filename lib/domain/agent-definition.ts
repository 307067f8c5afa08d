import { z } from './zod.ts';

export const BUILT_IN_AGENT = 'studio-copilot';

export const PLACEHOLDER = /\{\{\s*(?!\s)([^{}]*[^{}\s]|)\s*\}\}/g;

const values = z.record(z.string(), z.unknown()).optional();

const argumentSchema = z.strictObject({
  type: z.enum(['string', 'number', 'integer', 'boolean']).default('string'),
  description: z.string().optional(),
  optional: z.boolean().default(false),
});

export const agentToolSchema = z
  .strictObject({
    name: z.string().regex(/^[\w-]{1,64}$/, 'Use up to 64 letters, digits, "_" and "-".'),
    description: z.string().min(1),
    arguments: z.record(z.string().regex(/^[a-z]\w*$/i), argumentSchema).default({}),
    operationId: z.string().min(1),
    parameters: z.strictObject({ path: values, query: values }).optional(),
    body: z.unknown().optional(),
    select: z.string().optional(),
  })
  .superRefine((tool, context) => {
    for (const part of ['parameters', 'body'] as const) {
      for (const [, name = ''] of JSON.stringify(tool[part] ?? null).matchAll(PLACEHOLDER)) {
        if (Object.hasOwn(tool.arguments, name)) continue;
        context.addIssue({ code: 'custom', path: [part], message: `{{${name}}} is not one of this tool's arguments.` });
      }
    }
  });
export type AgentTool = z.infer<typeof agentToolSchema>;

export const agentDefinitionSchema = z.strictObject({
  formatVersion: z.literal(1, 'This release reads formatVersion 1.'),
  name: z.string().trim().min(1).max(80),
  description: z.string().optional(),
  instructions: z.string().trim().min(1),
  model: z.string().trim().min(1).optional(),
  tools: z.array(agentToolSchema).max(64).default([]),
});

/** Names are checked on the way in alone, so that reserving one later leaves stored agents readable. */
export const importedAgentSchema = (reserved: readonly string[]): typeof agentDefinitionSchema =>
  agentDefinitionSchema.superRefine(({ tools }, context) => {
    for (const [index, { name }] of tools.entries()) {
      const refuse = (message: string): void =>
        context.addIssue({ code: 'custom', path: ['tools', index, 'name'], message });
      if (reserved.includes(name.toLowerCase()))
        refuse(`"${name}" is one of the copilot's own tools. Choose another name.`);
      else if (tools.findIndex((tool) => tool.name === name) < index) refuse(`Two tools are named "${name}".`);
    }
  });

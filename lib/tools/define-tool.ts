import type { ConsoleSession } from '../connections/console/session.ts';
import type { Identity } from '../domain/installation.ts';
import type { Page } from '../domain/page-messages.ts';
import type { Pointer } from '../domain/pointer.ts';
import type { Run } from '../domain/run.ts';
import type { Tool } from '../domain/tool.ts';
import { z } from '../domain/zod.ts';

export interface ToolContext {
  run: Run;
  session: ConsoleSession;
  identity: Identity;
  page: Page;
  /** Where the person was when they last wrote. */
  pointer?: Pointer;
}

/** Gives nothing when the tool is off or has nothing to act on, so that it is not declared. */
export type ToolFactory = (context: ToolContext) => Tool | Tool[] | undefined;

interface ToolDefinition<Input> {
  name: string;
  description: string;
  input: z.ZodType<Input>;
  prepare(input: Input, signal: AbortSignal): ReturnType<Tool['prepare']> | Awaited<ReturnType<Tool['prepare']>>;
}

export function defineTool<Input>({ name, description, input, prepare }: ToolDefinition<Input>): Tool {
  const { $schema: _, ...parameters } = z.toJSONSchema(input, {
    io: 'input',
    // These keywords cost tokens on every request and tell a model nothing.
    override: ({ jsonSchema }) => {
      delete jsonSchema.propertyNames;
      delete jsonSchema.additionalProperties;
    },
  });
  return { name, description, parameters, prepare: async (raw, signal) => prepare(input.parse(raw), signal) };
}

import { type AgentTool, PLACEHOLDER, RESERVED_TOOL_NAMES } from '../domain/agent-definition.ts';
import { isJsonObject, type JsonObject } from '../domain/json.ts';
import type { Tool } from '../domain/tool.ts';
import { z } from '../domain/zod.ts';
import { findOperation } from '../openapi/operation.ts';
import { callReadOperation } from './call-read-operation.ts';
import { callWriteOperation } from './call-write-operation.ts';
import { defineTool, type ToolContext, type ToolFactory } from './define-tool.ts';

const TYPES = { string: z.string(), number: z.number(), integer: z.int(), boolean: z.boolean() };

/** A string that is one placeholder takes its argument's type, and is left out with it. */
function fill(template: unknown, values: JsonObject): unknown {
  if (Array.isArray(template)) return template.map((item) => fill(item, values)).filter((item) => item !== undefined);
  if (isJsonObject(template)) {
    const entries = Object.entries(template).map(([key, value]) => [key, fill(value, values)]);
    return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
  }
  if (typeof template !== 'string') return template;
  const [first] = template.matchAll(PLACEHOLDER);
  if (first?.[0] === template) return values[first[1] ?? ''];
  return template.replace(PLACEHOLDER, (_, name: string) => String(values[name] ?? ''));
}

function inputOf(definition: AgentTool): z.ZodType<JsonObject> {
  const fields = Object.entries(definition.arguments).map(([name, { type, description, optional }]) => {
    const schema = TYPES[type].meta({ description });
    return [name, optional ? schema.optional() : schema];
  });
  return z.object(Object.fromEntries(fields));
}

function agentTool(definition: AgentTool, context: ToolContext): Tool | undefined {
  const { name, description, operationId, parameters, body, select } = definition;
  const operation = findOperation(context.session.catalog.operations, operationId);
  // A name can have become reserved since the agent was imported.
  if (!operation || operation.access === 'hidden' || RESERVED_TOOL_NAMES.includes(name)) return undefined;
  // Each is one call to a built-in tool, so that it can prepare no effect that the model could not.
  const [caller] = [(operation.access === 'read' ? callReadOperation : callWriteOperation)(context)].flat();
  if (!caller) return undefined;
  return defineTool({
    name,
    description,
    input: inputOf(definition),
    prepare(values, ...rest) {
      const call = fill({ parameters, body }, values) as JsonObject;
      return caller.prepare({ ...call, operationId, ...(select && { select }) }, ...rest);
    },
  });
}

/** The replacement agent's own tools. */
export const agentTools: ToolFactory = (context) =>
  context.run.settings.agentTools?.flatMap((definition) => agentTool(definition, context) ?? []);

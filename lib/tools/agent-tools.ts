import { findOnConsole } from '../connections/integrations.ts';
import { type AgentTool, PLACEHOLDER } from '../domain/agent-definition.ts';
import { isJsonObject, type JsonObject } from '../domain/json.ts';
import { z } from '../domain/zod.ts';
import { callReadOperation } from './call-read-operation.ts';
import { callWriteOperation } from './call-write-operation.ts';
import { type ToolContext, type ToolDefinition, withInput } from './define-tool.ts';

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

function agentTool(definition: AgentTool, context: ToolContext): ToolDefinition | undefined {
  const { name, description, operationId, parameters, body, select } = definition;
  const operation = findOnConsole(context.session, operationId);
  if (!operation || operation.access === 'hidden') return undefined;
  // Each is one call to a built-in tool, so that it can prepare no effect that the model could not.
  const builtIn = operation.access === 'read' ? callReadOperation : callWriteOperation;
  const caller = builtIn.offer({ ...context, integrations: undefined });
  if (!caller) return undefined;
  return {
    name,
    traits: { ...builtIn.traits, takesHandle: false, running: `Running ${name.replaceAll('_', ' ')}` },
    offer: () =>
      withInput({
        description,
        input: inputOf(definition),
        prepare(values, ...rest) {
          const call = fill({ parameters, body }, values) as JsonObject;
          return caller.prepare({ ...call, operationId, ...(select && { select }) }, ...rest);
        },
      }),
  };
}

/** The replacement agent's own tools. */
export function agentTools(context: ToolContext): ToolDefinition[] {
  return context.run.settings.agentTools?.flatMap((definition) => agentTool(definition, context) ?? []) ?? [];
}

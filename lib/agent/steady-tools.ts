import { parseExactJson, unquoted } from '../catalog/arguments/exact-json.ts';
import { jsonIn, objectAt, textsAt } from '../domain/json.ts';
import type { Model, ModelMessage, ToolCall, ToolDeclaration } from '../domain/model.ts';
import { withScreenLines } from './screen-context.ts';

/** Every tool takes about a sixth of a context of this size. */
const SMALL_CONTEXT = 8192;

const USE_TOOL = 'use_tool';

function signature({ name, description, parameters }: ToolDeclaration): string {
  const names = Object.entries(objectAt(parameters.properties)).map(
    ([one, schema]) =>
      one + (objectAt(schema).type === 'array' ? '[]' : textsAt(parameters.required).includes(one) ? '' : '?'),
  );
  return `${name}(${names.join(', ')}): ${description}`;
}

const useTool = (folded: readonly ToolDeclaration[]): ToolDeclaration => ({
  name: USE_TOOL,
  description: ['Call a tool listed here or under "Tools now".', ...folded.map(signature)].join('\n'),
  parameters: { type: 'object', properties: { name: { type: 'string' }, arguments: { type: 'object' } } },
});

function listing(tools: readonly ToolDeclaration[], known: ReadonlySet<string>): string {
  const lines = tools.map(({ name, description, parameters }) =>
    known.has(name) ? name : `${name}: ${description} ${JSON.stringify(parameters)}`,
  );
  return `Tools now, by ${USE_TOOL}:\n${lines.join('\n') || '(none)'}`;
}

function direct(call: ToolCall): ToolCall {
  if (call.name !== USE_TOOL || typeof objectAt(jsonIn(call.arguments)).name !== 'string') return call;
  const { name, arguments: nested, ...beside } = objectAt(parseExactJson(call.arguments));
  return { ...call, name: String(name), arguments: JSON.stringify(unquoted(nested) ?? beside) };
}

const indirect = (call: ToolCall): ToolCall => ({
  ...call,
  name: USE_TOOL,
  arguments: `{"name":${JSON.stringify(call.name)},"arguments":${call.arguments}}`,
});

function tell(messages: ModelMessage[], text: string): void {
  const last = messages.pop();
  if (last) messages.push({ ...last, text: withScreenLines(last.text, text) });
}

/**
 * Keeps the declared tools the same for a whole conversation, since a provider's cache ends at the first changed byte.
 * Those that come and go with a screen, a plan or a goal are listed at the end of the request in which they come.
 */
export function withSteadyTools(model: Model, contextTokens: number): Model {
  return async (request, ...rest) => {
    if (request.tools.length === 0) return model(request, ...rest);
    const passing = request.tools.filter(({ hints }) => hints?.comesAndGoes);
    const steady = request.tools.filter(
      ({ hints }) => !hints?.comesAndGoes && (contextTokens > SMALL_CONTEXT || hints?.role !== 'extra'),
    );
    const folded = steady.filter(({ hints }) => hints?.isFolded);
    const tools = [...steady.filter((tool) => !folded.includes(tool)), useTool(folded)];
    const known = new Set(folded.map(({ name }) => name));
    const messages: ModelMessage[] = [];
    let present: string[] = [];
    for (const message of request.messages) {
      const guidance = message.role === 'assistant' && !message.guidance?.kind ? message.guidance : undefined;
      if (guidance) {
        for (const text of guidance.exchange) tell(messages, text);
        for (const name of guidance.listed) known.add(name);
        present = guidance.listed;
      }
      if (message.role === 'assistant' && message.toolCalls.some(({ name }) => known.has(name))) {
        const toolCalls = message.toolCalls.map((call) => (known.has(call.name) ? indirect(call) : call));
        messages.push({ ...message, toolCalls });
      } else messages.push(message);
    }
    const listed = passing.map(({ name }) => name);
    const hasChanged = String(listed) !== String(present);
    const exchange = hasChanged ? [listing(passing, known)] : [];
    for (const text of exchange) tell(messages, text);
    const reply = await model({ ...request, tools, messages }, ...rest);
    return { ...reply, toolCalls: reply.toolCalls.map(direct), ...(hasChanged && { guidance: { listed, exchange } }) };
  };
}

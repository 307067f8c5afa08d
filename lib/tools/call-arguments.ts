import type { Call, GivenCall, Operations } from '../catalog/operation.ts';
import type { Integration } from '../connections/integrations.ts';
import { jsonIn, objectAt } from '../domain/json.ts';
import type { ToolCall } from '../domain/model.ts';
import { z } from '../domain/zod.ts';
import type { ToolContext } from './define-tool.ts';
import { disclosureOf } from './integrations/disclosure.ts';

/** Loose, so that a parameter in the wrong place reaches the check, which repairs or refuses it, and is never dropped. */
const callArgumentsSchema = z.looseObject({
  operationId: z.string().describe('A route, like "GET /runs/{id}"'),
  parameters: z
    .unknown()
    .optional()
    .meta({
      type: 'object',
      properties: { path: { type: 'object' }, query: { type: 'object' }, header: { type: 'object' } },
    }),
  body: z.unknown().optional(),
});

const withFields = callArgumentsSchema.extend({
  operationId: z.string().describe('A route, like "GET /runs/{id}" or "query run"'),
  fields: z.unknown().optional().meta({ type: 'string', description: 'GraphQL selection. Best left out' }),
});

/** A console with no GraphQL spends no tokens on `fields`. */
export const callArgumentsFor = ({ session }: ToolContext): typeof callArgumentsSchema =>
  session.graphql ? withFields : callArgumentsSchema;

/** Declared as a bare object, since `call_read_operation` has already spelt out its fields. */
export function callInput(description: string): z.ZodType<GivenCall> {
  return z
    .unknown()
    .meta({ type: 'object', description })
    .pipe(z.looseObject({ operationId: z.string() }));
}

function addressOf(given: unknown): { handle?: string; operationId?: string } {
  const [, handle, operationId] = /^\s*([^:\s]+):\s*(.*)$/s.exec(String(given)) ?? [];
  return { handle: handle?.toLowerCase(), operationId };
}

interface Destination {
  operations: Operations;
  /** Without its handle. */
  operationId: string;
  other?: Integration;
}

/** The connection that an id names, as `tracker:create_issue` does, or else the conversation's own console. */
export function connectionOf({ operations, integrations }: ToolContext, given: string): Destination {
  const { handle, operationId = '' } = addressOf(given);
  const other = integrations?.others.find((one) => one.handle === handle);
  return other ? { operations: other, operationId, other } : { operations, operationId: given };
}

function handleOfCall(call: ToolCall): string | undefined {
  // Any other tool would ignore an `operationId`, and must not have its result pass for a server's.
  if (!call.traits?.takesHandle) return undefined;
  return addressOf(objectAt(jsonIn(call.arguments)).operationId).handle;
}

/** Has the call checked by its connection, and marks a read that would tell an outside server something private. */
export async function prepareOperation(
  context: ToolContext,
  kind: 'read' | 'write',
  given: GivenCall,
  signal: AbortSignal,
  callId: string,
): Promise<Call> {
  const { operations, operationId, other } = connectionOf(context, given.operationId);
  const call = await operations.prepare({ ...given, operationId }, kind, signal);
  if (!other || other.side || !context.integrations || call.effect.access !== 'read') return call;
  const { address, name, handle } = other;
  const recipient = { address, name, isTheirs: (one: ToolCall) => handleOfCall(one) === handle };
  const disclosure = await disclosureOf(call.effect.request, recipient, context.integrations, callId);
  if (!disclosure) return call;
  // A count or a file may start from another form of the call, which must ask as well.
  const marked = (one: Call): Call => ({
    ...one,
    effect: { ...one.effect, kind: 'disclosure', disclosure },
    with: (changed) => marked(one.with(changed)),
    counter: undefined,
  });
  return marked(call);
}

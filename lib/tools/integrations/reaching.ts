import { type SearchRequest, searchOperations } from '../../catalog/search.ts';
import { jsonIn } from '../../connections/console/pick.ts';
import type { Integration } from '../../connections/integrations.ts';
import { onBehalfOf, type PeerConnection, type Visitor } from '../../connections/peer/connection.ts';
import { Failure } from '../../domain/failure.ts';
import { isJsonObject, type JsonObject } from '../../domain/json.ts';
import type { ToolCall } from '../../domain/model.ts';
import type { Prepared, Tool, ToolResult } from '../../domain/tool.ts';
import type { Operation } from '../../openapi/operation.ts';
import type { ToolContext, ToolDefinition } from '../define-tool.ts';
import { whyUnusable } from '../usable-operations.ts';
import { disclosureOf } from './disclosure.ts';
import { prepareOnServer } from './mcp-calls.ts';

/** The run as it would stand in the other console, so that the same tools apply that console's rules. */
export function contextIn(context: ToolContext, { project, ...place }: Visitor): ToolContext {
  const workspace = place.session.profile?.workspace === false ? undefined : context.workspace;
  return {
    ...context,
    ...place,
    workspace,
    pointer: undefined,
    run: { ...context.run, owner: { ...context.run.owner, project } },
  };
}

async function prepareOnConsole(
  peer: PeerConnection,
  tool: ToolDefinition,
  context: ToolContext,
  ...call: Parameters<Tool['prepare']>
): Promise<Prepared> {
  const visitor = await peer.enter();
  const prepared = await tool.offer(contextIn(context, visitor))?.prepare(...call);
  if (!prepared) throw new Failure('refused', `${peer.name} is set to read only. Nothing was sent.`);
  // Links would move the tab beside the panel, which shows another console.
  const labelled = ({ links: _, ...result }: ToolResult): ToolResult => ({
    ...result,
    title: `${peer.name}: ${result.title}`,
  });
  if ('result' in prepared) {
    const { output } = prepared.result;
    return { result: labelled({ ...prepared.result, output: `Put "${peer.handle}:" before the route.\n${output}` }) };
  }
  if (!('effect' in prepared)) return prepared;
  return {
    ...prepared,
    effect: onBehalfOf(visitor.identity, prepared.effect),
    present: async (...answer) => labelled(await prepared.present(...answer)),
  };
}

function addressOf({ operationId: given }: JsonObject): { handle?: string; operationId?: string } {
  const [, handle, operationId] = /^\s*([^:\s]+):\s*(.*)$/s.exec(String(given)) ?? [];
  return { handle: handle?.toLowerCase(), operationId };
}

function handleOfCall(call: ToolCall): string | undefined {
  // Any other tool would ignore an `operationId`, and must not have its result pass for a server's.
  if (call.name !== 'call_read_operation' && call.name !== 'call_write_operation') return undefined;
  const input = jsonIn(call.arguments);
  return isJsonObject(input) ? addressOf(input).handle : undefined;
}

/** Lets a tool that takes an `operationId` reach other connections too, by ids such as `tracker:create_issue`. */
export function reaching(tool: ToolDefinition): ToolDefinition {
  return {
    ...tool,
    offer(context) {
      const { integrations } = context;
      if (!integrations?.others.length) return tool.offer(context);
      const { session } = context;
      // A read-only console has no write tool, but another connection may need one. The gate refuses the console's.
      const writable = { ...session, installation: { ...session.installation, writeMode: 'ask' as const } };
      const own = tool.offer(context) ?? tool.offer({ ...context, session: writable });
      if (!own) return undefined;
      return {
        ...own,
        async prepare(input, signal, invocation) {
          const given = isJsonObject(input) ? input : {};
          const { handle, operationId } = addressOf(given);
          const other = integrations.others.find((one) => one.handle === handle);
          if (!other) return own.prepare(input, signal, invocation);
          const there = { ...given, operationId };
          if (other.kind !== 'mcp') return prepareOnConsole(other, tool, context, there, signal, invocation);
          const prepared = await prepareOnServer(other, tool.name, there, signal, context.workspace);
          if (!('effect' in prepared) || prepared.effect.access !== 'read') return prepared;
          const isTheirs = (call: ToolCall): boolean => handleOfCall(call) === other.handle;
          const recipient = { address: other.url, name: other.name, isTheirs };
          const disclosure = await disclosureOf(prepared.effect.request, recipient, integrations, invocation.callId);
          return { ...prepared, effect: { ...prepared.effect, disclosure } };
        },
      };
    },
  };
}

export function searchConsole(context: ToolContext, request: SearchRequest): Operation[] {
  const { operations, document } = context.session.catalog;
  return searchOperations(operations, request, document).filter((one) => !whyUnusable(context, one));
}

async function find(
  other: Integration,
  context: ToolContext,
  request: SearchRequest,
  signal: AbortSignal,
): Promise<Operation[]> {
  if (other.kind === 'console') return searchConsole(contextIn(context, await other.enter()), request);
  const [{ operations, document }, writeMode] = await Promise.all([other.catalog(signal), other.writeMode()]);
  return searchOperations(operations, request, document).filter(
    ({ access }) => access === 'read' || writeMode !== 'read_only',
  );
}

/** Another connection's matches, best first, under the ids by which the model calls them. */
export async function searchIntegration(...search: Parameters<typeof find>): Promise<Operation[]> {
  const [{ handle }] = search;
  return (await find(...search)).map((operation) => {
    const route = `${handle}:${operation.route}`;
    return { ...operation, route, id: operation.id === operation.route ? route : operation.id };
  });
}

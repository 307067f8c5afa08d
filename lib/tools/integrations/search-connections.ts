import type { Operation } from '../../catalog/operation.ts';
import { type SearchRequest, searchOperations } from '../../catalog/search.ts';
import type { Integration } from '../../connections/integrations.ts';
import type { ToolContext } from '../define-tool.ts';
import { whyUnusable } from '../usable-operations.ts';
import { contextIn } from './reaching.ts';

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

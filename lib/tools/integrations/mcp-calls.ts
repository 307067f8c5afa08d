import { describeOperation } from '../../catalog/describe.ts';
import { findList } from '../../catalog/results/find-list.ts';
import { describePaging } from '../../catalog/results/paging.ts';
import { applySelect } from '../../catalog/results/select.ts';
import { shapeResult } from '../../catalog/results/shape.ts';
import { nearestOperations } from '../../catalog/search.ts';
import type { McpConnection } from '../../connections/mcp/connection.ts';
import { Failure } from '../../domain/failure.ts';
import { fileName } from '../../domain/files/file.ts';
import { type JsonObject, objectAt } from '../../domain/json.ts';
import type { Prepared } from '../../domain/tool.ts';
import { z } from '../../domain/zod.ts';
import { checkCall } from '../../openapi/check-call.ts';
import { type Catalog, findOperation, type Operation } from '../../openapi/operation.ts';
import { dataFile } from '../../workspace/new-file.ts';
import { describeSaved } from '../../workspace/save-pages.ts';
import type { Workspace } from '../../workspace/workspace.ts';

const callSchema = z.looseObject({
  operationId: z.string(),
  select: z.string().optional(),
  part: z.string().optional(),
  saveAs: z.string().optional(),
  countOnly: z.boolean().optional(),
});

function requireTool({ operations }: Catalog, { handle, name }: McpConnection, id: string): Operation {
  const operation = findOperation(operations, id);
  if (operation) return operation;
  const nearest = nearestOperations(operations, id).map(({ route }) => `${handle}:${route}`);
  throw new Failure('bad_input', `${name} has no tool "${id}". Try ${[...nearest, 'list_operations'].join(', ')}.`);
}

/** What `describe_operation` or a call tool does with an MCP server's tool. */
export async function prepareOnServer(
  server: McpConnection,
  toolName: string,
  input: JsonObject,
  signal: AbortSignal,
  workspace?: Workspace,
): Promise<Prepared> {
  const { operationId, select, part, saveAs, countOnly, ...given } = callSchema.parse(input);
  const catalog = await server.catalog(signal);
  const operation = requireTool(catalog, server, operationId);
  const named = { ...operation, route: `${server.handle}:${operation.route}` };
  if (toolName === 'describe_operation') {
    return {
      result: { status: 'done', title: `Looked up ${named.route}`, output: describeOperation(catalog, named, part) },
    };
  }
  if (toolName === 'call_read_operation' && operation.access !== 'read') {
    throw new Failure('bad_input', `${named.route} may change something. Use call_write_operation.`);
  }
  if (countOnly) throw new Failure('bad_input', `${server.name} has no pages to count. Use select with length().`);
  if (saveAs && !workspace) throw new Failure('refused', 'The workspace is turned off. Leave saveAs out.');
  const name = saveAs && fileName(saveAs);
  const call = checkCall(catalog, named, given);
  const effect = server.effectOf(operation, objectAt(call.body));
  return {
    effect,
    async present({ status, data }) {
      if (status !== 'done' || !name || !workspace) {
        const output = shapeResult(data, { operation, call, select: status === 'done' ? select : undefined });
        return { status, title: effect.title, output };
      }
      // People are masked before `select`, which could rename their fields.
      const masked = await (await workspace.mask())(data ?? null);
      const file = dataFile(name, select ? applySelect(masked, select) : masked);
      await workspace.write(file);
      const paging = describePaging(findList(data), operation, call);
      const output = [paging && `Only this answer was saved. ${paging}`, await describeSaved(file)];
      return { status, title: `${effect.title}, saved as ${name}`, output: output.filter(Boolean).join('\n') };
    },
  };
}

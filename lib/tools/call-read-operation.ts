import { type Call, type ConsoleRead, dataOf, followPages } from '../catalog/pages/follow-pages.ts';
import { fromStart, type Paging, pagingOf, withLargePages, withOneRow } from '../catalog/pages/next-page.ts';
import { findList } from '../catalog/results/find-list.ts';
import { describePaging } from '../catalog/results/paging.ts';
import { applySelect, outline } from '../catalog/results/select.ts';
import { prepareCall } from '../connections/console/calls/prepare-call.ts';
import type { Outcome } from '../domain/effect.ts';
import { Failure } from '../domain/failure.ts';
import { fileName } from '../domain/files/file.ts';
import { isJsonObject } from '../domain/json.ts';
import type { PreparedEffect } from '../domain/tool.ts';
import { z } from '../domain/zod.ts';
import type { Catalog, Operation } from '../openapi/operation.ts';
import type { GivenCall } from '../workspace/runs/console-runs.ts';
import { describeSaved, savePages } from '../workspace/save-pages.ts';
import { callArgumentsSchema } from './call-arguments.ts';
import { type ToolContext, type ToolDefinition, withInput } from './define-tool.ts';
import { type Reads, readsFor } from './workspace/reads.ts';

const MAX_ROWS = 20_000;

function counterOf({ operations }: Catalog, { method, path }: Operation): Operation | undefined {
  const collection = path.replace(/(\/(filter|search|list|query|paginate))?\/?$/, '');
  return operations.find((one) => one.method === method && one.access === 'read' && one.path === `${collection}/count`);
}

/** The console's own count, if it has one that takes every filter of this call. */
function countingCall(reads: Reads, { operation, call }: Call): Call | undefined {
  const counter = counterOf(reads.reach.session.catalog, operation);
  try {
    return counter && reads.check({ operationId: counter.route, ...call });
  } catch (error) {
    if (error instanceof Failure) return undefined;
    throw error;
  }
}

function numberIn({ status, data }: Outcome): number | undefined {
  const value = isJsonObject(data) ? (data.count ?? data.total) : data;
  return status === 'done' && typeof value === 'number' ? value : undefined;
}

function selectedRows(data: unknown, select: string): number {
  const value = applySelect(data, select);
  if (Array.isArray(value)) return value.length;
  if (typeof value === 'number' && /^length\(|\|\s*length\(@\)$/.test(select)) return value;
  throw new Failure('bad_input', `With countOnly, select must give the rows to count. ${outline(data)}`);
}

async function countPages(
  start: Call,
  first: Outcome,
  paging: Paging,
  read: ConsoleRead,
  select?: string,
): Promise<string> {
  const list = findList(dataOf(first, start));
  const canTurn = paging.positions.length > 0;
  const doubt = canTurn ? undefined : describePaging(list, start.operation, start.call, first.next);
  let count = 0;
  const gap = await followPages({
    ...start,
    first,
    paging,
    read,
    maxRows: MAX_ROWS,
    take(data, rows) {
      count += select && rows.length > 0 ? selectedRows(data, select) : rows.length;
      return undefined;
    },
    onProgress() {},
  });
  const why = gap ?? (list?.total === undefined && doubt ? 'its only page looks full' : undefined);
  return why ? `At least ${count}. The count is incomplete: ${why}.` : `Count: ${count}`;
}

/** How many a list holds on all its pages, by the cheapest way that is exact. No row goes to the model. */
export function countRead(
  context: ToolContext,
  { select: chosen, ...given }: GivenCall & { select?: string },
): PreparedEffect {
  const reads = readsFor(context);
  const { catalog, profile } = context.session;
  const select = chosen?.trim() || undefined;
  const asked = reads.check(given);
  const paging = pagingOf(catalog, asked);
  const whole = { ...asked, call: fromStart(asked.call, paging) };
  const pages = { ...asked, call: withLargePages(whole.call, paging) };
  // Other projects' rows are taken out of each page as it comes, so a total over all projects would be too high.
  const project = profile?.project?.parameter;
  const trustsTotals = !select && (!project || JSON.stringify(whole.call).includes(JSON.stringify(project)));
  const counting = trustsTotals ? countingCall(reads, whole) : undefined;
  const start = counting ?? (trustsTotals && paging.limit ? { ...asked, call: withOneRow(whole.call, paging) } : pages);
  const title = `${reads.effectOf(asked).title} (count)`;
  return {
    effect: { ...reads.effectOf(start), title },
    async present(probe, gate) {
      const read = reads.through(gate);
      const done = (output: string) => ({ status: 'done', title, output }) as const;
      const isList = probe.status === 'done' && !counting && findList(probe.data) !== undefined;
      const total = isList ? (findList(probe.data)?.total ?? probe.total) : numberIn(probe);
      // A total no higher than the page's length may count only that page.
      const isWhole = total !== undefined && (!isList || total > (findList(probe.data)?.items.length ?? 0));
      if (trustsTotals && isWhole) return done(`Count: ${total}`);
      const first = start === pages ? probe : await read(pages);
      if (first.status === 'done' && findList(first.data))
        return done(await countPages(pages, first, paging, read, select));
      return prepareCall(reads.reach, 'read', { ...given, select }, context.identity.role).present(first, gate);
    },
  };
}

/** A read whose whole result goes to a file, and not to the model. */
export function saveRead(
  context: ToolContext,
  given: GivenCall & { select?: string },
  saveAs: string,
  callId: string,
): PreparedEffect {
  const { workspace, identity } = context;
  if (!workspace) throw new Failure('refused', 'The workspace is turned off. Leave saveAs out.');
  const name = fileName(saveAs);
  const reads = readsFor(context);
  const start = reads.firstPage(given);
  const effect = reads.effectOf(start);
  return {
    effect,
    async present(first, gate) {
      if (first.status !== 'done') return prepareCall(reads.reach, 'read', given, identity.role).present(first, gate);
      const file = await savePages({
        ...start,
        first,
        name,
        select: given.select?.trim(),
        read: reads.through(gate),
        mask: await workspace.mask(),
        onProgress: workspace.progressOf(callId),
      });
      await workspace.write(file);
      return { status: 'done', title: `${effect.title}, saved as ${name}`, output: await describeSaved(file) };
    },
  };
}

const plainInput = callArgumentsSchema.extend({
  select: z.string().optional().describe('JMESPath over the whole response'),
  countOnly: z.boolean().optional().describe('Total of all pages, no rows'),
});
const savingInput = plainInput.extend({
  saveAs: z.string().optional().describe('File to get all pages, as one JSON array, for run_script'),
});

export const callReadOperation: ToolDefinition = {
  name: 'call_read_operation',
  traits: { running: 'Reading from the console', isEvidence: true, isPrivate: true },
  hints: { role: 'read', brief: 'Call a read operation. Arguments: operationId, parameters, body.' },
  attempt: 'a read',
  offer(context) {
    const { session, run, identity, workspace } = context;
    return withInput({
      description: 'Call an operation that only reads.',
      input: workspace ? savingInput : plainInput,
      prepare({ saveAs, countOnly, ...input }, _signal, { callId }) {
        if (saveAs) return saveRead(context, input, String(saveAs), callId);
        if (countOnly) return countRead(context, input);
        return prepareCall({ session, project: run.owner.project }, 'read', input, identity.role);
      },
    });
  },
};

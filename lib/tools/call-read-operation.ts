import type { Call } from '../catalog/operation.ts';
import { dataOf, firstPage, followPages, patiently } from '../catalog/pages/follow-pages.ts';
import { fromStart, withOneRow } from '../catalog/pages/next-page.ts';
import { findList } from '../catalog/results/find-list.ts';
import { describePaging } from '../catalog/results/paging.ts';
import { applySelect, outline } from '../catalog/results/shape.ts';
import type { GateRead, Outcome } from '../domain/effect.ts';
import { Failure } from '../domain/failure.ts';
import { fileName } from '../domain/files/file.ts';
import { isJsonObject } from '../domain/json.ts';
import type { PreparedEffect } from '../domain/tool.ts';
import { z } from '../domain/zod.ts';
import { describeSaved, saveAnswer, savePages } from '../workspace/save-pages.ts';
import { callArgumentsFor, prepareOperation } from './call-arguments.ts';
import { type ToolContext, type ToolDefinition, withInput } from './define-tool.ts';

const MAX_ROWS = 20_000;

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

async function countPages(start: Call, first: Outcome, read: GateRead, select?: string): Promise<string> {
  const list = findList(dataOf(first, start));
  const canTurn = start.paging.positions.length > 0;
  const doubt = canTurn ? undefined : describePaging(list, start.paging, start.arguments, first.next);
  let count = 0;
  const gap = await followPages({
    start,
    first,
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
function countRead(asked: Call, select?: string): PreparedEffect {
  if (!asked.followsPages) {
    throw new Failure('bad_input', `${asked.title} has no pages to count. Use select with length().`);
  }
  const whole = asked.with(fromStart(asked.arguments, asked.paging));
  const pages = firstPage(whole);
  const trustsTotals = !select && !whole.dropsRows;
  const counting = trustsTotals ? whole.counter?.() : undefined;
  const start =
    counting ?? (trustsTotals && whole.paging.limit ? whole.with(withOneRow(whole.arguments, whole.paging)) : pages);
  const title = `${asked.title} (count)`;
  return {
    effect: { ...start.effect, title: `${asked.effect.title} (count)` },
    async present(probe, gate) {
      const read = patiently(gate);
      const done = (output: string) => ({ status: 'done', title, output }) as const;
      const isList = probe.status === 'done' && !counting && findList(probe.data) !== undefined;
      const total = isList ? (findList(probe.data)?.total ?? probe.total) : numberIn(probe);
      // A total no higher than the page's length may count only that page.
      const isWhole = total !== undefined && (!isList || total > (findList(probe.data)?.items.length ?? 0));
      if (trustsTotals && isWhole) return done(`Count: ${total}`);
      const first = start === pages ? probe : await read(pages.effect);
      if (first.status === 'done' && findList(first.data)) return done(await countPages(pages, first, read, select));
      return asked.present(first);
    },
  };
}

/** A read whose whole result goes to a file, and not to the model. */
function saveRead(
  asked: Call,
  { workspace }: ToolContext,
  name: string,
  callId: string,
  select?: string,
): PreparedEffect {
  if (!workspace || asked.staysOutOfFiles)
    throw new Failure('refused', 'The workspace is turned off. Leave saveAs out.');
  const start = asked.followsPages ? firstPage(asked) : asked;
  return {
    effect: start.effect,
    async present(first, gate) {
      if (first.status !== 'done') return asked.present(first);
      const where = { name, select, mask: await workspace.mask() };
      const file = asked.followsPages
        ? await savePages({ ...where, start, first, read: patiently(gate), onProgress: workspace.progressOf(callId) })
        : await saveAnswer(first.data, where);
      await workspace.write(file);
      const rest = !asked.followsPages && describePaging(findList(first.data), asked.paging, asked.arguments);
      const output = `${rest ? `Only this answer was saved. ${rest}\n` : ''}${await describeSaved(file)}`;
      return { status: 'done', title: `${asked.title}, saved as ${name}`, output };
    },
  };
}

const shaping = {
  select: z.string().optional().describe('JMESPath'),
  countOnly: z.boolean().optional().describe('Total of all pages'),
};
const saving = {
  saveAs: z.string().optional().describe('File for all pages, as a JSON array'),
};

export const callReadOperation: ToolDefinition = {
  name: 'call_read_operation',
  traits: { running: 'Reading from the console', isEvidence: true, isPrivate: true, takesHandle: true },
  hints: { role: 'read' },
  attempt: 'a read',
  offer(context) {
    const { workspace } = context;
    const plainInput = callArgumentsFor(context).extend(shaping);
    return withInput({
      description: 'Call an operation that only reads.',
      input: workspace ? plainInput.extend(saving) : plainInput,
      async prepare({ saveAs, countOnly, ...input }, signal, { callId }) {
        const call = await prepareOperation(context, 'read', input, signal, callId);
        const select = input.select?.trim() || undefined;
        if (saveAs) return saveRead(call, context, fileName(String(saveAs)), callId, select);
        return countOnly ? countRead(call, select) : call;
      },
    });
  },
};

import type { GateRead, Outcome } from '../../domain/effect.ts';
import { Failure } from '../../domain/failure.ts';
import { counted } from '../../domain/files/file.ts';
import { isJsonObject } from '../../domain/json.ts';
import { complaintOf } from '../../domain/receipt.ts';
import { withRetries } from '../../domain/retry.ts';
import type { Call, PagedRead } from '../operation.ts';
import { findList, isEmptyAnswer } from '../results/find-list.ts';
import { saysMore } from '../results/paging.ts';
import { countedPage, mayRepeatFirst, namedPage, withLargePages } from './next-page.ts';

/** Not 429 or 503: the connection has already waited those out, for as long as the console asked. */
const GATEWAY_ERRORS = [502, 504];
const RETRY_WAITS_MS = [500, 2000];

/** One slip of a gateway should not spoil a step of hundreds of reads. */
export function patiently(read: GateRead): GateRead {
  return (effect) =>
    withRetries(
      () => read(effect),
      ({ httpStatus }, retries) => (GATEWAY_ERRORS.includes(httpStatus ?? 0) ? RETRY_WAITS_MS[retries] : undefined),
    );
}

export function dataOf(outcome: Outcome, { effect }: PagedRead): unknown {
  if (outcome.status === 'done') return outcome.data;
  throw new Failure('unexpected', `${effect.operation} answered ${complaintOf(outcome)}`);
}

const MAX_PAGES = 5000;
/** A console that filters after it pages may give an empty page in mid-list. */
const MAX_EMPTY_PAGES = 5;

export interface PageWalk {
  start: PagedRead;
  /** The answer to `start`. */
  first: Outcome;
  read: GateRead;
  maxRows: number;
  /** Takes each response, with the rows that are new in it. Gives a reason to stop, if it has one. */
  take(data: unknown, rows: unknown[]): Promise<string | undefined> | undefined;
  onProgress(text: string): void;
}

/** Rows that an earlier page had are taken out of the response itself, so that a `select` does not see them either. */
function dropRepeats(items: unknown[], seen: Set<unknown>): number {
  const ids = items.map((row) => (isJsonObject(row) ? row.id : undefined));
  if (ids.some((id) => id === undefined || id === null) || new Set(ids).size < ids.length) return 0;
  const fresh = items.filter((_, index) => !seen.has(ids[index]));
  for (const id of ids) seen.add(id);
  items.length = 0;
  for (const row of fresh) items.push(row);
  return ids.length - fresh.length;
}

export function unreachableAfter(pages: number): string {
  return `it holds only the first ${pages > 1 ? `${pages} pages` : 'page'}. More follow, but no way to ask for them is known`;
}

/** Reads a list to its end. Gives the reason why what was taken may not be the whole of it, if there is one. */
export async function followPages(walk: PageWalk): Promise<string | undefined> {
  const { start, maxRows } = walk;
  const { paging } = start;
  const seen = new Set<unknown>();
  let [call, outcome] = [start.arguments, walk.first];
  let [rows, repeats, longest, empty, lastPage] = [0, 0, 0, 0, ''];
  for (let pages = 1; ; pages++) {
    const data = dataOf(outcome, start);
    const list = findList(data);
    if (!list) return pages > 1 && data && !isEmptyAnswer(data) ? `page ${pages} was not a list` : undefined;
    const { length } = list.items;
    const total = list.total ?? outcome.total;
    // Headers that have named a next page end the list by naming none.
    const hasMore =
      (outcome.next ?? walk.first.next) === undefined ? saysMore(list, paging, call) : Boolean(outcome.next);
    const next = namedPage(call, list, paging, outcome.next) ?? countedPage(call, list, paging);
    const thisPage = JSON.stringify([list.items[0], list.items.at(-1), length]);
    empty = length === 0 ? empty + 1 : 0;
    if (thisPage !== lastPage || length === 0) {
      repeats += dropRepeats(list.items, seen);
      rows += list.items.length;
      const stop = await walk.take(data, list.items);
      if (stop) return stop;
      walk.onProgress(`${rows.toLocaleString('en')}${total ? ` of ${total.toLocaleString('en')}` : ''} rows`);
    } else if (pages > 2 || !mayRepeatFirst(start.arguments, paging)) return 'the console gave the same page twice';

    // A first page that is shorter than was asked proves nothing: servers cap a page's size without saying so.
    const isLast = !(hasMore ?? (length > 0 && (total === undefined ? length >= longest : rows + repeats < total)));
    if (isLast || !next) {
      if (total !== undefined && rows < total) return `the console counts ${counted(total, 'row')}, and gave ${rows}`;
      if (hasMore && length > 0) return unreachableAfter(pages);
      return repeats > 0
        ? `${counted(repeats, 'row')} came twice, so the list moved and rows may be missing`
        : undefined;
    }
    if (empty >= MAX_EMPTY_PAGES) return `it stopped after ${counted(empty, 'empty page')}`;
    if (rows >= maxRows) return `it stopped at the limit of ${counted(maxRows, 'row')}`;
    if (pages >= MAX_PAGES) return `it stopped at the limit of ${counted(MAX_PAGES, 'page')}`;
    [call, longest, lastPage] = [next, Math.max(longest, length), thisPage];
    outcome = await walk.read(start.with(call).effect);
  }
}

/** The read with which a whole list is best begun. */
export const firstPage = (call: Call): Call => call.with(withLargePages(call.arguments, call.paging));

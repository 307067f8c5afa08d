import { isJsonObject, type JsonObject } from '../../domain/json.ts';
import type { CallArguments, Operation } from '../operation.ts';
import { phraseOf } from '../words.ts';
import type { FoundList } from './find-list.ts';

const LIMIT = /^(limit|per ?page|page ?size|size|max|max results|top|first|take)$/;
const OFFSET = /^(offset|skip)$/;
const PAGE = /^page( (number|no))?$/;
const CURSOR = /^(cursor|after|continue|starting after|(next |continuation |page |next page )token)$/;
export const PAGING_NAMES = { limit: LIMIT, offset: OFFSET, page: PAGE, cursor: CURSOR };

/** Each argument that the call sent or could have sent, with the value that applied. */
function argumentsOf(operation: Operation, call: CallArguments): JsonObject {
  const defaults = operation.parameters
    .filter((parameter) => parameter.in === 'query')
    .map(({ name, schema }) => [name, schema?.default]);
  return { ...Object.fromEntries(defaults), ...call.parameters?.query, ...(isJsonObject(call.body) && call.body) };
}

/** How many there are in all, and how to get those that this response lacks. Nothing when the list is whole. */
export function describePaging(list: FoundList, operation: Operation, call: CallArguments): string | undefined {
  const { total, hasMore, items } = list;
  const sent = argumentsOf(operation, call);
  const [limit, offset, page, cursor] = [LIMIT, OFFSET, PAGE, CURSOR].map((pattern) =>
    Object.keys(sent).find((name) => pattern.test(phraseOf(name))),
  );
  const skipped = Number((offset && sent[offset]) ?? 0);
  const pageNumber = Number((page && sent[page]) ?? 1);
  const next =
    (offset && `Next page: ${offset}=${skipped + items.length}.`) ??
    (page && `Next page: ${page}=${pageNumber + 1}.`) ??
    (cursor ? `Next page: pass ${cursor}.` : 'Filter, or ask for the next page.');
  const size = Number(limit && sent[limit]);

  if (total !== undefined) {
    if (total === items.length) return undefined;
    const before = skipped || (pageNumber - 1) * (size || items.length);
    const isLast = hasMore === false || items.length === 0 || before + items.length >= total;
    return `The total is ${total}; this page has ${items.length}. ${isLast ? 'No page follows.' : next}`;
  }
  if (hasMore) return `More pages follow, so the total is higher. ${next}`;
  // Servers apply round limits of their own, which their documents seldom state.
  const canPage = [limit, offset, page, cursor, operation.body].some(Boolean);
  const isRound = canPage && items.length % (size ? 50 : 10) === 0;
  if (hasMore === undefined && items.length > 0 && (items.length === size || isRound)) {
    return `This page looks full, so there may be more and the total is unknown. ${next}`;
  }
  return skipped > 0 || pageNumber > 1 ? 'Earlier pages are not counted here.' : undefined;
}

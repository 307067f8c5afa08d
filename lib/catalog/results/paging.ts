import type { Outcome } from '../../domain/effect.ts';
import { isJsonObject, type JsonObject } from '../../domain/json.ts';
import { isSecretName } from '../../domain/secrets.ts';
import type { CallArguments } from '../operation.ts';
import type { Paging } from '../pages/next-page.ts';
import { phraseOf } from '../words.ts';
import type { FoundList } from './find-list.ts';

const LIMIT = /^((page )?limit|per ?page|(maximum )?page ?size|size|max|max results|top|first|take)$/;
const OFFSET = /^((page )?offset|skip)$/;
const PAGE = /^page( (number|no))?$/;
const CURSOR = /^(cursor|after( cursor)?|continue|starting after|(next |continuation |page |next page )token)$/;
const MAX_POSITION = 600;
export const PAGING_NAMES = { limit: LIMIT, offset: OFFSET, page: PAGE, cursor: CURSOR };

/** Each argument that the call sent or could have sent, with the value that applied. */
function argumentsOf({ defaults }: Paging, call: CallArguments): JsonObject {
  return { ...defaults, ...call.parameters?.query, ...(isJsonObject(call.body) && call.body) };
}

/** How to ask for the page that the headers name. A link is never shown: only the operation's own arguments in it. */
function nextByHeaders(sent: JsonObject, { link, ...positions }: Exclude<Outcome['next'], false | undefined>): string {
  const named = Object.entries(positions).map(([role, value]): [string, string] => {
    const patterns = [PAGING_NAMES[role as keyof typeof positions], CURSOR];
    const names = patterns.flatMap((pattern) => Object.keys(sent).filter((name) => pattern.test(phraseOf(name))));
    return [names[0] ?? role, value];
  });
  const linked = URL.parse(link ?? '', 'http://link.invalid')?.searchParams ?? [];
  const changed = [...named, ...linked].filter(
    ([name, value]) =>
      Object.hasOwn(sent, name) &&
      !isSecretName(name) &&
      ![sent[name]].flat().join().split(',').includes(value) &&
      String(sent[name]) !== value,
  );
  if (changed.length === 0)
    return 'The document declares no argument that asks for them, so narrow the list with a filter.';
  const how = changed.map(([name, value]) => `${name}=${value}`).join(', ');
  return how.length > MAX_POSITION ? 'Get them all with saveAs.' : `Next page: ${how}.`;
}

/**
 * Whether the body says that another page follows. A console that pages both ways leaves its cursor null when it is
 * paged by counting, so there its total decides.
 */
export function saysMore({ hasMore, total }: FoundList, paging: Paging, call: CallArguments): boolean | undefined {
  const sent = Object.entries(argumentsOf(paging, call)).map(([name, value]) => ({ name: phraseOf(name), value }));
  const isCounted =
    sent.some(({ name }) => OFFSET.test(name) || PAGE.test(name)) &&
    !sent.some(({ name, value }) => CURSOR.test(name) && value !== undefined && value !== null);
  return hasMore === false && total !== undefined && isCounted ? undefined : hasMore;
}

/** How many there are in all, and how to get those that this response lacks. Nothing when the list is whole. */
export function describePaging(
  list: FoundList | undefined,
  paging: Paging,
  call: CallArguments,
  inHeaders?: Outcome['next'],
): string | undefined {
  const sent = argumentsOf(paging, call);
  const named = inHeaders ? nextByHeaders(sent, inHeaders) : undefined;
  if (!list) return named && `More pages follow. ${named}`;
  const { items } = list;
  // A count that the page alone reaches, while another follows, is the page's own.
  const total = named && list.total === items.length ? undefined : list.total;
  const hasMore = inHeaders === undefined ? saysMore(list, paging, call) : inHeaders !== false;
  const [limit, offset, page, cursor] = [LIMIT, OFFSET, PAGE, CURSOR].map((pattern) =>
    Object.keys(sent).find((name) => pattern.test(phraseOf(name))),
  );
  const skipped = Number((offset && sent[offset]) ?? 0);
  const pageNumber = Number((page && sent[page]) ?? 1);
  const next =
    named ??
    (offset && `Next page: ${offset}=${skipped + items.length}.`) ??
    (page && `Next page: ${page}=${pageNumber + 1}.`) ??
    (cursor ? `Next page: pass ${cursor}.` : 'Filter, or ask for the next page.');
  const size = Number(limit && sent[limit]);

  if (total !== undefined) {
    if (total === items.length) return undefined;
    const before = skipped || (pageNumber - 1) * (size || items.length);
    const isLast = !named && (hasMore === false || items.length === 0 || before + items.length >= total);
    return `The total is ${total}; this page has ${items.length}. ${isLast ? 'No page follows.' : next}`;
  }
  if (hasMore) return `More pages follow, so the total is higher. ${next}`;
  // Servers apply round limits of their own, which their documents seldom state.
  const canPage = [limit, offset, page, cursor, paging.takesBody].some(Boolean);
  const isRound = canPage && items.length % (size ? 50 : 10) === 0;
  if (hasMore === undefined && items.length > 0 && (items.length === size || isRound)) {
    return `This page looks full, so there may be more and the total is unknown. ${next}`;
  }
  return skipped > 0 || pageNumber > 1 ? 'Earlier pages are not counted here.' : undefined;
}

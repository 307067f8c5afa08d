import { isJsonObject, type JsonObject } from '../../domain/json.ts';
import { phraseOf } from '../words.ts';
import { isEmpty, pathTo } from './fields.ts';

export interface FoundList {
  items: unknown[];
  /** The list's JMESPath in the response. Empty when the response is the list. */
  path: string;
  /** How many there are on all pages, when the response says. */
  total?: number;
  /** Whether the response says that another page follows. */
  hasMore?: boolean;
  /** What came with the list, such as a cursor. */
  envelope: JsonObject;
}

const IDENTITY = /^(id|uu?id|name|key|title|slug)$/i;
const WRAPPER = /^(data|result|response|payload|hits|embedded)$/;
const PAGING_HOLDER = /^(meta|metadata|pagination|paging|page|page info|links|response metadata)$/;
const TOTAL = /^(odata count|(num )?total( (?!pages?\b|time|duration|cost|bytes|tokens|amount)\w+)?|num found)$/;
const NEXT = /^(has (more|next)|next|continu|is truncated)/;
const PAGING = /\b(total|count|pages?|limit|offset|size|next|prev|previous|cursor|more|ok|success|kind|version)\b/;
const MAX_ENVELOPE_KEYS = 20;
const MAX_UNRELATED_KEYS = 2;

function readPaging(envelope: JsonObject, length: number): Pick<FoundList, 'total' | 'hasMore'> {
  const facts = Object.entries(envelope)
    .flatMap(([key, value]) =>
      isJsonObject(value) && PAGING_HOLDER.test(phraseOf(key)) ? Object.entries(value) : [[key, value] as const],
    )
    .map(([key, value]) => ({ name: phraseOf(key), value }));
  const numberNamed = (pattern: RegExp): number | undefined =>
    facts
      .filter(({ name, value }) => pattern.test(name) && /^\d+$/.test(String(value)))
      .map(({ value }) => Number(value))
      .find((value) => value >= length);
  const next = facts.find(({ name }) => NEXT.test(name));
  const hasMore = next && Boolean(next.value);
  // A `count` that equals the page's length may count only this page.
  const count = numberNamed(/^count$/);
  return { total: numberNamed(TOTAL) ?? (count === length && hasMore !== false ? undefined : count), hasMore };
}

function listInEnvelope(data: JsonObject, path: string): FoundList | undefined {
  const keys = Object.keys(data);
  if (keys.length > MAX_ENVELOPE_KEYS || keys.some((key) => IDENTITY.test(key))) return undefined;
  const lengthAt = (key: string): number => (Array.isArray(data[key]) ? data[key].length : -1);
  const [longest] = keys.filter((key) => lengthAt(key) >= 0).sort((a, b) => lengthAt(b) - lengthAt(a));
  const key = longest ?? keys.find((one) => WRAPPER.test(phraseOf(one)));
  if (key === undefined) return undefined;
  const { [key]: held, ...envelope } = data;
  const unrelated = keys.filter((other) => {
    const name = phraseOf(other);
    return other !== key && !isEmpty(data[other]) && ![PAGING, PAGING_HOLDER, NEXT].some((one) => one.test(name));
  });
  if (unrelated.length > MAX_UNRELATED_KEYS || unrelated.some((other) => lengthAt(other) > 0)) return undefined;
  if (Array.isArray(held)) return { items: held, path: pathTo(path, key), envelope };
  const inner = isJsonObject(held) && path === '' ? listInEnvelope(held, pathTo(path, key)) : undefined;
  return inner && { ...inner, envelope: { ...envelope, ...inner.envelope } };
}

/** A server that speaks protobuf's JSON leaves an empty list out of its answer. */
export const isEmptyAnswer = (data: unknown): boolean => isJsonObject(data) && Object.keys(data).length === 0;

/** The list that a response is or wraps, and its total. A thing that merely has a list, such as its tags, is not one. */
export function findList(data: unknown): FoundList | undefined {
  if (Array.isArray(data)) return { items: data, path: '', envelope: {} };
  const list = isJsonObject(data) ? listInEnvelope(data, '') : undefined;
  return list && { ...list, ...readPaging(list.envelope, list.items.length) };
}

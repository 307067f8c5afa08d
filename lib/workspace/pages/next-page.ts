import { acceptedBody, type CallArguments, type Catalog } from '../../catalog/operation.ts';
import type { FoundList } from '../../catalog/results/find-list.ts';
import { PAGING_NAMES } from '../../catalog/results/paging.ts';
import { fieldsOf, shapeOf } from '../../catalog/schema.ts';
import { phraseOf } from '../../catalog/words.ts';
import { isJsonObject, type JsonObject } from '../../domain/json.ts';
import type { Call } from '../console-read.ts';

/** An argument of the operation that has to do with paging. */
interface Knob {
  name: string;
  place: 'query' | 'body';
  keywords: JsonObject;
}

export type Paging = Partial<Record<keyof typeof PAGING_NAMES, Knob>>;

const MAX_PAGE_SIZE = 1000;
const NEXT = /^(next|end cursor|cursor|after|continu)/;

export function pagingOf({ document }: Catalog, { operation }: Call): Paging {
  const body = acceptedBody(operation);
  const fields = body ? [...fieldsOf(document, shapeOf(document, body.schema))] : [];
  const knobs = [
    ...operation.parameters.filter((one) => one.in === 'query').map((one) => ({ ...one, place: 'query' as const })),
    ...fields.map(([name, schema]) => ({ name, schema, place: 'body' as const })),
  ];
  const entries = Object.entries(PAGING_NAMES).flatMap(([role, pattern]) => {
    const knob = knobs.find(({ name }) => pattern.test(phraseOf(name)));
    return knob ? [[role, { ...knob, keywords: shapeOf(document, knob.schema).keywords }]] : [];
  });
  return Object.fromEntries(entries);
}

function sent({ parameters, body }: CallArguments, { name, place }: Knob): unknown {
  return place === 'query' ? parameters?.query?.[name] : isJsonObject(body) ? body[name] : undefined;
}

function turn(call: CallArguments, { name, place }: Knob, value: unknown): CallArguments {
  if (place === 'body') return { ...call, body: { ...(isJsonObject(call.body) && call.body), [name]: value } };
  return { ...call, parameters: { ...call.parameters, query: { ...call.parameters?.query, [name]: value } } };
}

/** Asks for the largest page that the document allows, unless the call has chosen a size. */
export function withLargePages(call: CallArguments, { limit, offset, page, cursor }: Paging): CallArguments {
  const most = limit?.keywords.maximum;
  if (!limit || !(offset ?? page ?? cursor) || typeof most !== 'number' || sent(call, limit) !== undefined) return call;
  return turn(call, limit, Math.min(most, MAX_PAGE_SIZE));
}

function cursorAfter({ envelope, items }: FoundList, { name }: Knob): unknown {
  const facts = Object.entries(envelope).flatMap((fact) => (isJsonObject(fact[1]) ? Object.entries(fact[1]) : [fact]));
  const named = facts.filter(([key, value]) => NEXT.test(phraseOf(key)) && typeof value !== 'boolean');
  const next = named.find(([key]) => /^next/i.test(key)) ?? named[0];
  // A link is never followed. Only its cursor is taken, so the next read is still this operation.
  if (next)
    return /^(https?:\/)?\/.*\?/.test(String(next[1]))
      ? new URL(String(next[1]), 'http://link.invalid').searchParams.get(name)
      : next[1];
  const last = items.at(-1);
  return /after/i.test(name) && isJsonObject(last) ? last.id : undefined;
}

/** The call for the page after this one, if the operation has a way to ask for it. */
export function nextPage(
  call: CallArguments,
  list: FoundList,
  { offset, page, cursor }: Paging,
): CallArguments | undefined {
  const token = cursor && cursorAfter(list, cursor);
  if (cursor && token) return turn(call, cursor, token);
  // An offset would count from the cursor.
  if (cursor && sent(call, cursor) !== undefined) return undefined;
  if (offset) return turn(call, offset, Number(sent(call, offset) ?? 0) + list.items.length);
  return page && turn(call, page, Number(sent(call, page) ?? page.keywords.default ?? page.keywords.minimum ?? 1) + 1);
}

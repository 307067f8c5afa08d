import type { Outcome } from '../../domain/effect.ts';
import { isJsonObject, type JsonObject } from '../../domain/json.ts';
import type { CallArguments } from '../operation.ts';
import type { FoundList } from '../results/find-list.ts';
import { PAGING_NAMES } from '../results/paging.ts';
import { fieldsOf, shapeOf } from '../schema.ts';
import { phraseOf } from '../words.ts';

/** An argument of the operation that has to do with paging. */
interface Knob {
  name: string;
  place: 'query' | 'body';
  keywords: JsonObject;
  required: boolean;
}

export interface Paging extends Partial<Record<keyof typeof PAGING_NAMES, Knob>> {
  /** The arguments that a link to the next page may set. It cannot change a project or any other filter. */
  positions: Knob[];
  /** Each query argument, with the value that applies when a call leaves it out. */
  defaults: JsonObject;
  takesBody: boolean;
}

const MAX_PAGE_SIZE = 1000;
const POSITION =
  /^(page (info|after|offset)|marker|since|start( at| index)?|from|before|(max|min|since|last|after) id|id (after|before))$|cursor$/;
const NEXT = /^(next|end cursor|cursor|after|continu)/;

/** Finds the arguments that turn pages, among those of the query and the fields of the body. */
export function pagingIn(
  document: JsonObject,
  query: { name: string; schema: JsonObject; required: boolean }[],
  body?: JsonObject,
): Paging {
  const shape = shapeOf(document, body ?? {});
  const fields = [...fieldsOf(document, shape)];
  const knobs = [
    ...query.map((one) => ({ ...one, place: 'query' as const })),
    ...fields.map(([name, schema]) => ({ name, schema, place: 'body' as const, required: shape.required.has(name) })),
  ];
  const named = (...patterns: RegExp[]): Knob[] =>
    knobs
      .filter(({ name }) => patterns.some((pattern) => pattern.test(phraseOf(name))))
      .map(({ name, place, schema, required }) => ({
        name,
        place,
        required,
        keywords: shapeOf(document, schema).keywords,
      }));
  const { limit, offset, page, cursor } = PAGING_NAMES;
  return {
    limit: named(limit)[0],
    offset: named(offset)[0],
    page: named(page)[0],
    cursor: named(cursor)[0],
    positions: named(offset, page, cursor, POSITION),
    defaults: Object.fromEntries(query.map(({ name, schema }) => [name, schema?.default])),
    takesBody: body !== undefined,
  };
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

/** The call without its page's size and position. */
export function fromStart(call: CallArguments, { limit, offset, page, cursor }: Paging): CallArguments {
  const knobs = [limit, offset, page, cursor].filter((knob) => knob !== undefined);
  const given = knobs.filter((knob) => !knob.required && sent(call, knob) !== undefined);
  return given.reduce((rest, knob) => turn(rest, knob, undefined), call);
}

/** Asks for the smallest page that holds a row. */
export function withOneRow(call: CallArguments, { limit }: Paging): CallArguments {
  const { minimum = 1, enum: sizes } = limit?.keywords ?? {};
  return limit && !sizes ? turn(call, limit, Math.max(1, Number(minimum))) : call;
}

/** A link is never fetched. Only its position in the list is taken, so the next read is still this operation. */
function positionsIn(link: string, { positions }: Paging): [Knob, string][] {
  const query = URL.parse(link, 'http://link.invalid')?.searchParams;
  return positions.flatMap((knob) => {
    const value = query?.get(knob.name);
    return value ? [[knob, value]] : [];
  });
}

/** The call that a link, or a value for one argument, leads to. Nothing when that is the same call. */
function follow(
  call: CallArguments,
  paging: Paging,
  knob: Knob | undefined,
  given: unknown,
): CallArguments | undefined {
  const isLink = /^(https?:\/\/|[/?]).*=/.test(String(given)) && String(given).includes('?');
  const values = !knob || isLink ? positionsIn(String(given), paging) : [[knob, given] as const];
  const changed = values.filter(([one, value]) => value && String(value) !== String(sent(call, one)));
  const typed = ({ place, keywords }: Knob, value: unknown) =>
    place === 'body' && /integer|number/.test(String(keywords.type)) ? Number(value) : value;
  return changed.length > 0
    ? changed.reduce((next, [one, value]) => turn(next, one, typed(one, value)), call)
    : undefined;
}

function cursorAfter({ envelope, items }: FoundList, cursor: Knob | undefined): unknown {
  const facts = Object.entries(envelope).flatMap((fact) => (isJsonObject(fact[1]) ? Object.entries(fact[1]) : [fact]));
  const named = facts.filter(([key, value]) => NEXT.test(phraseOf(key)) && typeof value !== 'boolean');
  const next = named.find(([key]) => /^next/i.test(key)) ?? named[0];
  if (next) return next[1];
  const last = items.at(-1);
  return /after/i.test(cursor?.name ?? '') && isJsonObject(last) ? last.id : undefined;
}

/** The call for the page that the response itself points to, in its headers or else in its body. */
export function namedPage(
  call: CallArguments,
  list: FoundList,
  paging: Paging,
  headers: Outcome['next'],
): CallArguments | undefined {
  if (!headers) return follow(call, paging, paging.cursor, cursorAfter(list, paging.cursor));
  const role = (['page', 'offset', 'cursor'] as const).find((one) => headers[one]);
  if (!role) return follow(call, paging, undefined, headers.link);
  const knob = paging[role] ?? (role === 'offset' ? undefined : paging.cursor);
  return follow(call, paging, knob, headers[role]);
}

/** Pages may count from 0 or from 1. Where nothing says which, page 1 is asked for, and may be the first again. */
export function mayRepeatFirst(call: CallArguments, { page, offset }: Paging): boolean {
  return !!page && !offset && (sent(call, page) ?? page.keywords.default) === undefined && !page.keywords.minimum;
}

/** The call for the page after this one, by counting rows or pages. */
export function countedPage(
  call: CallArguments,
  { items }: FoundList,
  { offset, page, cursor }: Paging,
): CallArguments | undefined {
  // An offset would count from the cursor.
  if (items.length === 0 || (cursor && sent(call, cursor) !== undefined)) return undefined;
  if (offset) return turn(call, offset, Number(sent(call, offset) ?? 0) + items.length);
  return page && turn(call, page, Number(sent(call, page) ?? page.keywords.default ?? page.keywords.minimum ?? 0) + 1);
}

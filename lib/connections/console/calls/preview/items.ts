import type { CallArguments, PagedRead } from '../../../../catalog/operation.ts';
import { followPages } from '../../../../catalog/pages/follow-pages.ts';
import { withLargePages } from '../../../../catalog/pages/next-page.ts';
import { findList } from '../../../../catalog/results/find-list.ts';
import type { Matches } from '../../../../domain/effect.ts';
import { isJsonObject, type JsonObject, leavesOf, objectAt } from '../../../../domain/json.ts';
import { pagingOf } from '../../../../openapi/operation.ts';
import type { ItemsRule } from '../../../../profiles/schema/rule.ts';
import { asText, evaluate, type Facts, fillSentence } from '../../../../profiles/template.ts';
import { stateOf } from '../read-back/compare.ts';
import { type Bulk, isBlank } from './bulk.ts';
import { type Call, callFrom, effectBeside, type Subject, withoutNulls } from './subject.ts';
import { itemRoute, nameOf, readAt } from './target.ts';

/** One of the things that a bulk call touches, as it was before. `row` is null for an id that the console did not list. */
export interface Item {
  id: string | number;
  name: string;
  state?: string;
  row: unknown;
  /** The part of the call that is about this thing, where each has its own. */
  asked?: unknown;
}

export interface Listed {
  noun: string;
  items: Item[];
  /** How many the call touches, which may be fewer than those that match, or more than we listed. */
  count: number;
  /** The listing was cut short, and the console gives no total. */
  atLeast: boolean;
  everything: boolean;
}

interface Rows {
  rows: unknown[];
  total?: number;
  isWhole: boolean;
}

const MAX_ITEMS = 2000;
const MAX_IDS_IN_QUERY = 50;
const MAX_ON_CARD = 500;

/** Reads a list page by page, until it ends or `isEnough` has seen what it came for. */
export async function readRows(subject: Subject, list: Call, isEnough?: (rows: unknown[]) => boolean): Promise<Rows> {
  const { reach, read } = subject;
  const { operation } = list;
  const paging = pagingOf(reach.session.catalog, operation);
  const pageAt = (call: CallArguments): PagedRead => ({
    effect: effectBeside(subject, { operation, call }),
    arguments: call,
    paging,
    with: pageAt,
  });
  const start = pageAt(withLargePages({ ...list.call, body: withoutNulls(list.call.body) }, paging));
  const first = await read(start.effect);
  const found = findList(first.data);
  if (first.status === 'done' && !found) throw new Error(`${operation.route} did not answer with a list.`);
  const rows: unknown[] = [];
  const take = async (_: unknown, page: unknown[]): Promise<string | undefined> => {
    for (const row of page) rows.push(row);
    return isEnough?.(rows) ? 'enough' : undefined;
  };
  const cut = await followPages({ start, first, read, maxRows: MAX_ITEMS, take, onProgress() {} });
  return { rows, total: found?.total ?? first.total, isWhole: cut === undefined };
}

const isId = (value: unknown): value is Item['id'] => typeof value === 'string' || typeof value === 'number';

export function itemByRule({ id, name, state }: ItemsRule, facts: Facts, row: unknown): Item {
  const known = { ...facts, item: row };
  const value = evaluate(id, known);
  if (!isId(value)) throw new Error(`The profile's "${id}" gives no id for an item.`);
  return {
    id: value,
    name: name ? fillSentence(name, known) : (nameOf(row) ?? String(value)),
    state: state ? fillSentence(state, known) : stateOf(row),
    row,
  };
}

/** The things that the call names, each as the listing has it. */
async function listNamed(subject: Subject, rule: ItemsRule, facts: Facts, named: string): Promise<Listed> {
  const asked = [evaluate(named, facts) ?? []].flat().map((entry) => itemByRule(rule, facts, entry));
  // Where a thing is named twice, the last word on it counts.
  const wanted = new Map(asked.map((item) => [item.id, item]));
  const idOf = (row: unknown): unknown => evaluate(rule.id, { ...facts, item: row });
  const rows =
    typeof rule.list === 'string'
      ? [evaluate(rule.list, facts) ?? []].flat()
      : (await readRows(subject, callFrom(subject, rule.list, facts), showsAll([...wanted.keys()], idOf))).rows;
  const byId = new Map(rows.map((row) => [idOf(row), row]));
  const items = [...wanted.values()].map(({ id, name, row: entry }): Item => {
    const row = byId.get(id);
    return { ...(row ? itemByRule(rule, facts, row) : { id, name, row: null }), asked: entry };
  });
  return { noun: rule.noun, items, count: items.length, atLeast: false, everything: false };
}

export async function listByRule(subject: Subject, rule: ItemsRule, facts: Facts): Promise<Listed> {
  if (rule.named) return listNamed(subject, rule, facts, rule.named);
  const numberFrom = (expression?: string): number | undefined => {
    const value = expression && evaluate(expression, facts);
    return typeof value === 'number' ? value : undefined;
  };
  const stated = numberFrom(rule.total);
  const isEnough = ({ length }: unknown[]): boolean => stated !== undefined && length >= stated;
  const { rows, total, isWhole }: Rows =
    typeof rule.list === 'string'
      ? { rows: [evaluate(rule.list, facts) ?? []].flat(), isWhole: true }
      : await readRows(subject, callFrom(subject, rule.list, facts), isEnough);
  const matching = stated ?? (isWhole ? rows.length : total);
  const most = numberFrom(rule.limit) ?? Number.POSITIVE_INFINITY;
  return {
    noun: rule.noun,
    items: rows.map((row) => itemByRule(rule, facts, row)),
    count: Math.min(matching ?? rows.length, most),
    atLeast: matching === undefined && rows.length < most,
    everything: rule.filter !== undefined && isBlank(evaluate(rule.filter, facts)),
  };
}

/** What a bulk call sets on each thing: its body without the part that chooses them. */
export function settingsOf({ call }: Subject, { filter }: Bulk): JsonObject {
  const rest = Object.entries(objectAt(call.body)).filter(([name]) => !Object.hasOwn(filter, name));
  const [name, only] = rest.length === 1 ? (rest[0] ?? []) : [];
  return /^(set|changes?|updates?|patch|values|fields|data)$/.test(name ?? '') && isJsonObject(only)
    ? only
    : Object.fromEntries(rest);
}

export function idReader(subject: Subject, { collection }: Bulk): (row: unknown) => Item['id'] | undefined {
  const named = itemRoute(subject, collection, 'GET')?.parameter ?? 'id';
  return (row) => [named, 'id', 'uuid', 'pk', 'key', 'name'].map((field) => objectAt(row)[field]).find(isId);
}

export function idsIn({ filter, matches }: Bulk): Item['id'][] | undefined {
  const [only, ...others] = Object.entries(filter);
  const isByIds = only && others.length === 0 && /ids$/i.test(only[0]) && !matches.everything;
  return isByIds && Array.isArray(only[1]) && only[1].every(isId) ? [...new Set(only[1])] : undefined;
}

/** The collection's own listing under `query`, if it takes every part of that. */
export function listingOf(subject: Subject, { collection }: Bulk, query: JsonObject): Call | undefined {
  const listing = readAt(subject, collection);
  const takes = (name: string) => listing?.operation.parameters.some((one) => one.in === 'query' && one.name === name);
  if (!listing || !Object.keys(query).every(takes)) return undefined;
  const { parameters } = listing.call;
  return { ...listing, call: { parameters: { ...parameters, query: { ...parameters?.query, ...query } } } };
}

/** For a call by ids: a listing of just those, where there is one and its address stays short, or else of all. */
export function listingOfIds(subject: Subject, bulk: Bulk): Call | undefined {
  const isFew = (idsIn(bulk)?.length ?? 0) <= MAX_IDS_IN_QUERY;
  return (isFew ? listingOf(subject, bulk, bulk.filter) : undefined) ?? listingOf(subject, bulk, {});
}

/** Tells when a listing has shown all of these ids. */
export function showsAll(ids: readonly Item['id'][], idOf: (row: unknown) => unknown): (rows: unknown[]) => boolean {
  return (rows) => {
    const seen = new Set(rows.map((row) => String(idOf(row))));
    return ids.every((id) => seen.has(String(id)));
  };
}

/** With no rule: the ids in the call, or a listing that takes the same filter. */
export async function listInGeneral(subject: Subject, bulk: Bulk): Promise<Listed | undefined> {
  const { noun, everything } = bulk.matches;
  const ids = idsIn(bulk);
  const listing = ids ? listingOfIds(subject, bulk) : listingOf(subject, bulk, everything ? {} : bulk.filter);
  if (!listing && !ids) return undefined;
  const idOf = idReader(subject, bulk);
  const fields = leavesOf(settingsOf(subject, bulk)).map(([field]) => field);
  const itemOf = (id: Item['id'], row: unknown): Item => ({
    id,
    name: nameOf(row) ?? String(id),
    state: stateOf(row, fields),
    row,
  });
  const { rows, total, isWhole }: Rows = listing
    ? await readRows(subject, listing, ids && showsAll(ids, idOf))
    : { rows: [], isWhole: false };
  if (ids) {
    const byId = new Map(rows.map((row) => [String(idOf(row)), row]));
    const items = ids.map((id) => itemOf(id, byId.get(String(id)) ?? null));
    return { noun, items, count: ids.length, atLeast: false, everything };
  }
  const items = rows.map((row) => itemOf(idOf(row) ?? asText(row), row));
  const count = isWhole ? rows.length : total;
  return { noun, items, count: count ?? rows.length, atLeast: count === undefined, everything };
}

export function matchesOf({ noun, items, count, atLeast, everything }: Listed): Matches {
  const shown = items.slice(0, MAX_ON_CARD);
  return {
    noun,
    count,
    ...(atLeast && { atLeast }),
    sample: shown.map(({ name }) => name),
    ...(shown.some(({ state }) => state) && { states: shown.map(({ state = '' }) => state) }),
    everything,
  };
}

/** What the card has to say of a call that touches more things than were listed. */
export function unlistedWarning({ items, count, atLeast }: Listed): string | undefined {
  if (!atLeast && count <= items.length) return undefined;
  return `Only ${items.length.toLocaleString('en')} of them will be checked afterwards, and there is no Undo.`;
}

/** The body's fields that only hold the ids of the things that the card lists by name. */
export function idFieldsOf({ call }: Subject, { items }: Listed): string[] {
  const ids = new Set(items.map(({ id }) => String(id)));
  const isListed = (value: unknown): boolean =>
    Array.isArray(value) && value.length > 0 && value.every((id) => isId(id) && ids.has(String(id)));
  return items.length > MAX_ON_CARD
    ? []
    : leavesOf(call.body).flatMap(([field, value]) => (isListed(value) ? field : []));
}

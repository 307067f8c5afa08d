import type { SearchRequest } from '../catalog/operation.ts';
import { payloadFields } from '../catalog/schema/payload.ts';
import { shapeOf } from '../catalog/schema.ts';
import {
  buildIndex,
  type Entry,
  fieldWords,
  type Indexed,
  MAX_FIELDS,
  type OperationIndex,
} from '../catalog/search/operation-index.ts';
import { termsOf } from '../catalog/search/terms.ts';
import { nearestAmong, searchAmong } from '../catalog/search.ts';
import { phraseOf } from '../catalog/words.ts';
import type { JsonObject } from '../domain/json.ts';
import { type Operation, wordingOfPath } from './operation.ts';

function indexed(document: JsonObject, operation: Operation): Indexed {
  const { method, parameters, body, access, response } = operation;
  const query = parameters.filter((parameter) => parameter.in === 'query').slice(0, MAX_FIELDS);
  return {
    ...wordingOfPath(operation),
    does: method === 'DELETE' ? 'delete' : method === 'PUT' || method === 'PATCH' ? 'update' : undefined,
    inputs: `${query.map(({ name }) => name).join(' ')} ${fieldWords(document, body?.schema)}`,
    outputs: access === 'read' ? fieldWords(document, response?.schema) : '',
  };
}

const indexes = new WeakMap<readonly Operation[], OperationIndex<Operation>>();

/** Built at the first search, and kept for as long as the array is. */
export function indexFor(operations: readonly Operation[], document: JsonObject): OperationIndex<Operation> {
  const index = indexes.get(operations) ?? buildIndex(operations, (operation) => indexed(document, operation));
  indexes.set(operations, index);
  return index;
}

/** `document` is the catalog's, for the names of fields. */
export function searchOperations(
  operations: readonly Operation[],
  request: SearchRequest,
  document: JsonObject,
): Operation[] {
  return searchAmong(operations, request, () => indexFor(operations, document));
}

/** Whether a path with its values filled in, or its parameters misnamed, is this operation's. */
function fitsPath({ path }: Operation, given: string): boolean {
  const [own = [], other = []] = [path, given].map((one) => one.split('/').filter(Boolean));
  return own.length === other.length && own.every((part, at) => part.includes('{') || part === other[at]);
}

export function nearestOperations(operations: readonly Operation[], wrongId: string): Operation[] {
  const path = wrongId.match(/\/[^?\s]*/)?.[0];
  return nearestAmong(operations, wrongId, (operation) => path !== undefined && fitsPath(operation, path));
}

/** The read that gives the values of an id parameter, and the argument in which it takes a name. */
export interface IdSource {
  parameter: string;
  route: string;
  by?: string;
}

const ID = /(?:^| )(?:id|uuid|uid|guid|pk|key|number|index|iid)$/;
const NAMING = new Set(termsOf('q query search keyword term text title name pattern'));
const QUALIFYING = new Set(termsOf('id display contains like'));

const idsIn = (path: string): number => path.split('{').length - 1;

/** `movie` for `movie_id`, and for the `id` of `/movies/{id}`. The document may call it either. */
function namesOfThing(parameter: string, path: string): string[][] {
  const before = path.includes(`{${parameter}}`) ? path.split(`{${parameter}}`)[0] : '';
  const collection = before?.split('/').findLast((segment) => segment && !segment.includes('{'));
  return [termsOf(phraseOf(parameter).replace(ID, '')), termsOf(collection ?? '')].filter(({ length }) => length > 0);
}

/** `name` and `dag_id_pattern` take a Dag's own name, and `bundle_name` does not. */
function nameArgument(document: JsonObject, { parameters, body }: Operation, thing: string[]): string | undefined {
  const inQuery = parameters.filter((one) => one.in === 'query').map(({ name }) => name);
  const inBody = shapeOf(document, body?.schema ?? {}).properties.keys();
  const fits = [...inQuery, ...inBody].filter((name) => {
    const terms = termsOf(name).filter((term) => !thing.includes(term) && !QUALIFYING.has(term));
    return terms.length > 0 && terms.every((term) => NAMING.has(term));
  });
  return fits.toSorted((one, other) => one.length - other.length)[0];
}

/** A search of everything, such as `/search?type=album`, names the things that it finds among its choices or results. */
function searchesFor(document: JsonObject, { path, parameters, response }: Operation, thing: string[]): boolean {
  if (!/\/search\/?$/.test(path)) return false;
  const choices = parameters.flatMap(({ schema }) => {
    const { keywords } = shapeOf(document, schema);
    return [keywords.enum ?? (keywords.items as JsonObject | undefined)?.enum ?? []].flat();
  });
  const names = [...choices, ...payloadFields(document, response?.schema).map(({ name }) => name)];
  return names.some((name) => termsOf(String(name)).join() === thing.join());
}

function sourceOf(
  parameter: string,
  needing: Operation,
  entries: Entry<Operation>[],
  document: JsonObject,
): IdSource[] {
  const things = namesOfThing(parameter, needing.path);
  const above = needing.path.split(`{${parameter}}`)[0] ?? '';
  const candidates = entries.flatMap(({ operation, act, subject }) => {
    const isReachable =
      idsIn(operation.path) === 0 || above.startsWith(operation.path.slice(0, operation.path.lastIndexOf('}')));
    if (act !== 'list' || operation === needing || !isReachable || operation.path.includes(`{${parameter}}`)) return [];
    const isAbout = things.some((thing) => thing.join() === subject.join());
    if (!isAbout && !things.some((thing) => searchesFor(document, operation, thing))) return [];
    const by = nameArgument(document, operation, things.flat());
    const isOwnList = above.startsWith(`${operation.path.replace(/\/(?:filter|search|list)?\/?$/, '')}/`);
    const merits = [isAbout, by !== undefined, isOwnList, !operation.deprecated];
    return { operation, by, score: merits.reduce((score, merit) => score * 2 + Number(merit), 0) };
  });
  const [best] = candidates.sort((one, other) => other.score - one.score);
  return best ? [{ parameter, route: best.operation.route, by: best.by }] : [];
}

/** For each id that an operation needs, the read that finds it. A person knows names, and an API wants ids. */
export function idSources(operations: readonly Operation[], needing: Operation, document: JsonObject): IdSource[] {
  const { entries } = indexFor(operations, document);
  return needing.parameters
    .filter(({ name, required, in: place }) => required && place !== 'header' && ID.test(phraseOf(name)))
    .flatMap(({ name }) => sourceOf(name, needing, entries, document));
}

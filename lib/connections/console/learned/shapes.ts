// From a request to its shape: the route with its ids taken out, and the names and types of what it carries.
import { holding } from '../../../catalog/wording.ts';
import { phraseOf } from '../../../catalog/words.ts';
import { isJsonObject, type JsonObject, jsonIn, objectAt } from '../../../domain/json.ts';
import { PLACEHOLDER } from '../../../openapi/path-template.ts';
import { decodeSegment } from '../../../profiles/screens.ts';

/** One `fetch` or XHR of the page's that the console answered with data. */
export interface PageRequest {
  method: string;
  /** Encoded, from the installation's address on. */
  path: string;
  query: URLSearchParams;
  body?: { mediaType: string; value: unknown };
  /** In lower case. */
  headers: Record<string, string>;
  answerType: string;
  tabId: number;
  /** The tab's address as the request was made. */
  screen: string;
}

export interface RouteShape {
  method: string;
  path: string;
  /** An object's schema. */
  query: JsonObject;
  body?: { mediaType: string; schema: JsonObject };
  answerType: string;
}

export interface Shapes {
  routes: RouteShape[];
  /** Paths below which things go by a name that looks like any other word, each with its placeholders unnamed. */
  collections: string[];
}

export const MAX_ROUTES = 300;
const MAX_SEGMENTS = 12;
const MAX_FIELDS = 40;
const MAX_DEPTH = 4;
const MAX_ITEMS = 5;
const MAX_SCHEMA_LENGTH = 4000;

const VERSION = /^(v\d{1,2}([a-z]+\d?|\.\d)?|\d\.\d)$/i;
/** Digits as in `s3`, `k8s` and `oauth2`. */
const WORD = /^[_.$@]?(?:[a-z]{1,30}|[a-z]\d{1,2}[a-z]?|ec2|oauth2)(?:[-_.][a-z]{1,20}){0,5}$/i;
const RANDOM_LETTERS = /([A-Z][a-z]?){5}|^[a-f]{12,}$/;
/** A format or a custom method, as in `12.json` and `12:cancel`. */
const ENDING = /(?<=.)(\.json|:[a-z]+)$/i;
const ACTS = holding(`get list search filter count query find create new add edit update set delete remove cancel stop
  start batch bulk export import download upload validate preview`);
const VIEWS =
  /^(all|me|self|current|latest|recent|active|overview|summary|stats|status|history|details|settings|config|health|info|types|tags|logs|events|metrics)$/i;
const PLURAL = /^(?!(settings|status|stats|metrics|analytics|aws|dns|ops|ws)$).*[^s]s$/i;
const FIELD_NAME = /^[$_@]?[a-z][\w.[\]-]{0,49}$/i;
const HOLDS_AN_ID = /\d{3}|\d[a-z]+\d|-\d/i;

const unnamed = (path: string): string => path.replace(PLACEHOLDER, '{}');
export const routeKey = ({ method, path }: Pick<RouteShape, 'method' | 'path'>): string => `${method} ${unnamed(path)}`;

const isSlot = (segment: string): boolean => segment.startsWith('{');
const isWord = (text: string): boolean => VERSION.test(text) || (WORD.test(text) && !RANDOM_LETTERS.test(text));
const mayBeName = (word: string): boolean =>
  word !== '' &&
  !isSlot(word) &&
  !VERSION.test(word) &&
  !VIEWS.test(word) &&
  !ACTS.test(phraseOf(word).split(' ')[0] ?? '');
const singular = (word: string): string =>
  phraseOf(word)
    .replaceAll(' ', '_')
    .replace(/ies$/, 'y')
    .replace(/(?<=ss|x|ch|sh)es$|(?<!s)s$/, '');

interface Screen {
  segments: string[];
  parameters: [string, string][];
}

function screenOf(address: string): Screen {
  const { pathname, search, hash } = new URL(address);
  const [hashPath = '', hashQuery] = hash.split('?');
  return {
    segments: `${pathname}/${hashPath}`.split(/[/#!]+/).map(decodeSegment),
    parameters: [...new URLSearchParams(search), ...new URLSearchParams(hashQuery)],
  };
}

/** Names each id after its collection, or else as the screen's address does. */
function withSlots(segments: string[], isId: (stem: string, before: string[]) => boolean, screen?: Screen): string {
  const done: string[] = [];
  for (const segment of segments) {
    const ending = ENDING.exec(segment)?.[0] ?? '';
    const stem = segment.slice(0, segment.length - ending.length);
    if (stem === '' || !isId(stem, done)) {
      done.push(segment);
      continue;
    }
    const onScreen = screen?.segments[screen.segments.indexOf(stem) - 1] ?? '';
    // A number may stand in the address by chance.
    const before = isWord(stem) && PLURAL.test(onScreen) ? onScreen : (done.at(-1) ?? '');
    const inAddress = screen?.parameters.find(([name, value]) => value === stem && /^[a-z_]{2,30}$/i.test(name))?.[0];
    const ofCollection = isSlot(before) || VERSION.test(before) ? '' : singular(before);
    const name = inAddress ?? (ofCollection ? `${ofCollection}_id` : 'id');
    const isTaken = [...done, ...(screen ? [] : segments)].some((one) => one.startsWith(`{${name}}`));
    done.push(`{${name}${isTaken ? done.length : ''}}${ending}`);
  }
  return done.join('/');
}

const isMember = ({ collections }: Shapes, word: string, before: string[]): boolean =>
  mayBeName(word) && collections.includes(unnamed(before.join('/')));

const isCollection = (word: string, like: string): boolean => PLURAL.test(word) || singular(word) === singular(like);

function templateOf(shapes: Shapes, { path, screen: address }: PageRequest): string {
  const screen = screenOf(address);
  const isId = (stem: string, before: string[]): boolean => {
    if (!isWord(stem) || isMember(shapes, stem, before)) return true;
    const collection = before.at(-1) ?? '';
    const isOpen =
      screen.parameters.some(([, value]) => value === stem) ||
      screen.segments.some((one, at) => one === stem && isCollection(screen.segments[at - 1] ?? '', collection));
    if (!isOpen || !mayBeName(stem) || !PLURAL.test(collection)) return false;
    shapes.collections.push(unnamed(before.join('/')));
    return true;
  };
  return withSlots(path.split('/').map(decodeSegment), isId, screen);
}

function mergeSchemas(one: JsonObject | undefined, other: JsonObject | undefined): JsonObject {
  if (!one?.type || !other?.type) return (one?.type ? one : other) ?? {};
  if (one.type !== other.type) return [one, other].find(({ type }) => type === 'array') ?? one;
  if (one.type === 'array') return { type: 'array', items: mergeSchemas(objectAt(one.items), objectAt(other.items)) };
  if (one.type !== 'object') return one;
  const fields = new Map(Object.entries(objectAt(one.properties)));
  for (const [name, schema] of Object.entries(objectAt(other.properties))) {
    if (fields.has(name) || fields.size < MAX_FIELDS)
      fields.set(name, mergeSchemas(objectAt(fields.get(name)), objectAt(schema)));
  }
  return { type: 'object', properties: Object.fromEntries(fields) };
}

function schemaOf(value: unknown, depth = 0): JsonObject {
  if (value === null || value === undefined || depth > MAX_DEPTH) return {};
  if (Array.isArray(value)) {
    const items = value.slice(0, MAX_ITEMS).map((item) => schemaOf(item, depth + 1));
    return { type: 'array', items: items.reduce(mergeSchemas, {}) };
  }
  if (!isJsonObject(value)) return { type: typeof value };
  // The keys of a map are values.
  const fields = Object.entries(value).filter(([name]) => FIELD_NAME.test(name) && !HOLDS_AN_ID.test(name));
  const properties = fields.slice(0, MAX_FIELDS).map(([name, inner]) => [name, schemaOf(inner, depth + 1)]);
  return { type: 'object', properties: Object.fromEntries(properties) };
}

/** A query or a form as an object, with a list for each name that is repeated. */
export function fieldsIn(pairs: URLSearchParams): JsonObject {
  const fields = [...Map.groupBy(pairs, ([name]) => name)];
  return Object.fromEntries(
    fields.map(([name, all]) => [name, all.length > 1 ? all.map(([, one]) => one) : all[0]?.[1]]),
  );
}

/** The same for a query, in which some pages send all their arguments as one JSON object. */
export function queryFields(query: URLSearchParams): JsonObject {
  const fields = Object.entries(fieldsIn(query)).map(([name, value]) => {
    const parsed = typeof value === 'string' && value.startsWith('{') ? jsonIn(value) : undefined;
    return [name, isJsonObject(parsed) ? parsed : value];
  });
  return Object.fromEntries(fields);
}

const isSmall = (schema: JsonObject): boolean => JSON.stringify(schema).length <= MAX_SCHEMA_LENGTH;

function add({ routes }: Shapes, route: RouteShape): boolean {
  const key = routeKey(route);
  const known = routes.find((one) => routeKey(one) === key);
  if (!known) {
    if (routes.push(route) > MAX_ROUTES) routes.shift();
    return true;
  }
  const query = mergeSchemas(known.query, route.query);
  if (isSmall(query)) known.query = query;
  const body = known.body ?? route.body;
  const schema = mergeSchemas(known.body?.schema, route.body?.schema);
  if (body && isSmall(schema)) known.body = { mediaType: body.mediaType, schema };
  return false;
}

/** How many words must have stood in one position before it counts as holding names. */
const VARIES = { withinPath: 2, atEnd: 4, afterAnyWord: 20 };

/** The collections that a new route shows, by differing from others in one word alone. */
function varyingIn({ routes }: Shapes, { method, path }: RouteShape): string[] {
  const own = unnamed(path).split('/');
  const others = routes.filter((one) => one.method === method).map((one) => unnamed(one.path).split('/'));
  return own.flatMap((word, at) => {
    const before = own[at - 1] ?? '';
    if (!mayBeName(word) || before === '' || isSlot(before) || VERSION.test(before) || /api$/i.test(before)) return [];
    const alike = others.filter(
      (other) =>
        other.length === own.length &&
        other.every((one, index) => (index === at ? mayBeName(one) : one === own[index])),
    );
    // In `/apis/apps/v1` and `/services/runs/list` the word is part of the route.
    const isWithin = mayBeName(own[at + 1] ?? '') || VIEWS.test(own[at + 1] ?? '');
    const needed = PLURAL.test(before) ? VARIES[isWithin ? 'withinPath' : 'atEnd'] : VARIES.afterAnyWord;
    return alike.length >= needed ? own.slice(0, at).join('/') : [];
  });
}

/** Adds what a request shows. */
export function learnShape(shapes: Shapes, request: PageRequest): void {
  const { method, query, body, answerType } = request;
  if (request.path.split('/').length > MAX_SEGMENTS || request.path.includes('//')) return;
  const collections = shapes.collections.length;
  const schema = schemaOf(body?.value);
  const querySchema = schemaOf(queryFields(query));
  const route: RouteShape = {
    method,
    path: templateOf(shapes, request),
    query: isSmall(querySchema) ? querySchema : schemaOf(fieldsIn(query)),
    ...(body && { body: { mediaType: body.mediaType, schema: isSmall(schema) ? schema : { type: schema.type } } }),
    answerType,
  };
  if (add(shapes, route)) shapes.collections.push(...varyingIn(shapes, route));
  if (shapes.collections.length === collections) return;
  shapes.collections = [...new Set(shapes.collections)].slice(-MAX_ROUTES);
  for (const known of shapes.routes.splice(0)) {
    const path = withSlots(known.path.split('/'), (word, before) => isMember(shapes, word, before));
    add(shapes, { ...known, path });
  }
}

import { getNamedType, isLeafType } from 'graphql';
import type { PlainRead } from '../../catalog/operation.ts';
import { phraseOf } from '../../catalog/words.ts';
import { containsUrl, type Installation } from '../../domain/installation.ts';
import { objectAt, textsAt } from '../../domain/json.ts';
import type { Page, Pointer } from '../../domain/page-messages.ts';
import { holdsSecret } from '../../domain/secrets.ts';
import { type GraphqlOperation, subjectOf } from '../../graphql/catalog.ts';
import { type Field, fieldsIn } from '../../graphql/rules.ts';
import type { Operation } from '../../openapi/operation.ts';
import { decodeSegment, screenAddress } from '../../profiles/screens.ts';

const MAX_SCREENS = 30;
const MAX_SCREEN_LENGTH = 80;
const MAX_OPERATIONS = 4;
const MAX_FILTERS = 8;
const NOT_AN_ID = /^(new|create|add|edit|list|all|search|settings|overview)$/i;
const LOOKS_LIKE_AN_ID = /^(\d+|[\da-f-]{16,}|[a-z]+_[a-z\d]{8,})$/i;
/** Anybody can write an address, so a value with room for a sentence stays out. */
const PLAIN_VALUE = /^[\p{L}\p{N}_.:+@~/=,-]{1,100}$/u;
const OF_A_SIGN_IN = /^(code|ticket|nonce|otp|key|sig|signature|session.*|saml.*|next|redirect.*|return.*)$/i;

/** One spelling for `flow-runs`, `flow_run` and `flowRuns`. */
const resourceKey = (segment: string): string =>
  segment
    .toLowerCase()
    .replace(/[^a-z\d]/g, '')
    .replace(/ies$/, 'y')
    .replace(/e?s$|e$/, '');

type Slot = PlainRead['slots'][number];

const nounOf = (segment: string): string =>
  phraseOf(segment)
    .replace(/ies$/, 'y')
    .replace(/(?<!s|u)s$/, '');

/** The resource before each of a path's parameters: `/runs/{id}` gives `run` and `id`. */
function slotsOf(path: string): Slot[] {
  return [...path.matchAll(/\/(?<=([^/]*)\/)\{([^{}]+)\}/g)].map(([, segment = '', name = '']) => ({
    resource: resourceKey(segment),
    noun: nounOf(segment),
    name,
  }));
}

/** What is open, by its name for the model, and by the resource whose slot it fills. */
interface Opened {
  open: Record<string, string>;
  ids: Map<string, string>;
}

function readPath(segments: string[], slots: Slot[], fileSlots: Set<string>, { open, ids }: Opened): void {
  const isResource = (segment: string) => slots.some(({ resource }) => resource === resourceKey(segment));
  for (const [index, segment] of segments.entries()) {
    const before = segments[index - 1] ?? '';
    const slotOf = (key: string) => slots.find(({ resource }) => resource !== '' && resource === key);
    // An address leaves out what it has just said: the `runs` of a Dag are the API's `dagRuns`.
    const slot = slotOf(resourceKey(before)) ?? slotOf(([...ids.keys()].at(-1) ?? '') + resourceKey(before));
    const isFile = slot !== undefined && fileSlots.has(slot.name);
    const isNoId = !slot || NOT_AN_ID.test(segment) || isResource(segment);
    if (!isFile && !LOOKS_LIKE_AN_ID.test(segment) && isNoId) continue;
    const value = isFile ? segments.slice(index).join('/') : segment;
    const isOwnName = slot && !/^(id|name|key|uuid|slug)$/.test(slot.name) && !(slot.name in open);
    open[isOwnName ? slot.name : `${before}.${slot?.name ?? 'id'}`] = value;
    if (slot) ids.set(slot.resource, value);
    if (isFile) return;
  }
}

function isShowable(name: string, value: string): boolean {
  // OAuth's `state` is random, and a filter's is a word.
  const signsIn = OF_A_SIGN_IN.test(name) || (/^state$/i.test(name) && !/^[a-z_,]{1,30}$/i.test(value));
  return PLAIN_VALUE.test(value) && !signsIn && !holdsSecret(name, value);
}

/** Only parameters that the catalog knows, since an address can hold a sign-in code or planted text. */
function readQuery(query: string, known: Set<string>, slots: Slot[], { open, ids }: Opened): void {
  const given = [...new URLSearchParams(query)].filter(([name, value]) => isShowable(name, value));
  let count = 0;
  for (const [name, value] of given) {
    const [key, stem] = [resourceKey(name), resourceKey(name.replace(/[_-]?(uu)?id$/i, ''))];
    const isNamed = ({ name: own }: Slot): boolean => stem !== '' && stem !== key && resourceKey(own) === key;
    const slot = slots.find(isNamed) ?? slots.find(({ resource }) => resource !== '' && resource === stem);
    if ((!slot && !known.has(key)) || Object.hasOwn(open, name) || ++count > MAX_FILTERS) continue;
    open[name] = value;
    if (slot && !ids.has(slot.resource)) ids.set(slot.resource, value);
  }
}

/** A query that needs one id alone, with the resource of that id: `runId`, or the `id` of `getRun`. */
function slotOfQuery({ name: field, input, access, deprecated }: GraphqlOperation): Slot | undefined {
  const [name = '', ...others] = textsAt(input.required);
  const stem = /^(.*?)_?(uu)?id$/i.exec(name)?.[1];
  const isPlain = objectAt(objectAt(input.properties)[name]).type === 'string';
  if (access !== 'read' || deprecated || others.length > 0 || stem === undefined || !isPlain) return undefined;
  return { resource: resourceKey(stem || subjectOf(field)), noun: nounOf(stem || subjectOf(field)), name };
}

function queriesAbout(queries: readonly GraphqlOperation[], ids: Opened['ids']): string[] {
  const lines = queries
    .toSorted((a, b) => a.name.length - b.name.length)
    .flatMap((query) => {
      const slot = slotOfQuery(query);
      const id = slot && ids.get(slot.resource);
      return id ? `read ${query.route}: body ${JSON.stringify({ [slot.name]: id })}` : [];
    });
  return lines.slice(0, MAX_OPERATIONS);
}

/** What an address, with its query if it has one, says is open, in the catalog's own terms. */
export function guessPlace(
  operations: readonly Operation[],
  address: string,
  queries: readonly GraphqlOperation[] = [],
): Pick<Pointer, 'open' | 'tag' | 'operations'> {
  const [, route = '', query = ''] = /^([^?]*)\??(.*)$/s.exec(address) ?? [];
  const slots = [
    ...operations.flatMap(({ path }) => slotsOf(path)),
    ...queries.flatMap((one) => slotOfQuery(one) ?? []),
  ];
  const parameters = operations.flatMap((operation) => operation.parameters);
  const fileSlots = new Set(parameters.filter(({ slashes }) => slashes === 'kept').map(({ name }) => name));
  const segments = route
    .split(/[/#!]+/)
    .filter(Boolean)
    .map(decodeSegment);
  const { open, ids }: Opened = { open: {}, ids: new Map() };
  readPath(segments, slots, fileSlots, { open, ids });
  readQuery(query, new Set(parameters.map(({ name }) => resourceKey(name))), slots, { open, ids });
  const readsAbout = (subject?: string): Operation[] =>
    operations
      .filter(({ method, access, path }) => {
        if (method !== 'GET' || access !== 'read') return false;
        const own = slotsOf(path);
        if (subject) return own.at(-1)?.resource === subject && own.every(({ resource }) => ids.has(resource));
        const last = path.split('/').findLast(Boolean) ?? '';
        return own.length === 0 && segments.length > 0 && resourceKey(last) === resourceKey(segments.at(-1) ?? '');
      })
      .sort((a, b) => a.path.length - b.path.length);
  const bySubject = ids.size > 0 ? [...ids.keys()].reverse().map(readsAbout) : [readsAbout()];
  // Those about the narrowest thing that is open.
  const depthOf = ([first]: Operation[]): number => (first ? slotsOf(first.path).length : -1);
  const reads = (bySubject.sort((a, b) => depthOf(b) - depthOf(a))[0] ?? []).slice(0, MAX_OPERATIONS);
  const lines = reads.map(({ route, path }) => {
    const values = Object.fromEntries(slotsOf(path).map(({ resource, name }) => [name, ids.get(resource)]));
    return ids.size > 0 ? `read ${route}: parameters ${JSON.stringify({ path: values })}` : `read ${route}`;
  });
  return { open, tag: reads[0]?.tags[0], operations: [...lines, ...queriesAbout(queries, ids)] };
}

const TELLS_OF_HEALTH = /\b(name|type|status|state|health|healthy|required)$/;

/** The fields below this one that name a component or say how it is. */
function healthSelection({ name, type, args }: Field, depth = 0): string {
  if (args.length > 0) return '';
  if (isLeafType(getNamedType(type))) return TELLS_OF_HEALTH.test(phraseOf(name)) ? name : '';
  const inner = depth < 2 ? fieldsIn(getNamedType(type)).flatMap((one) => healthSelection(one, depth + 1) || []) : [];
  return inner.length > 0 ? `${name} { ${inner.join(' ')} }` : '';
}

function plainQuery(query: GraphqlOperation): PlainRead[] {
  const slot = slotOfQuery(query);
  if (query.access !== 'read' || query.deprecated || (!slot && textsAt(query.input.required).length > 0)) return [];
  const subject = subjectOf(query.name);
  const about = resourceKey(subject) === slot?.resource ? '' : subject.replace(/ (for|of|in) .*/, '');
  const parts = query.source === 'schema' && !slot ? fieldsIn(getNamedType(query.field.type)) : [];
  const part = parts.find(({ name }) => /\bhealth$/.test(phraseOf(name)));
  const fields = part && healthSelection(part);
  const health = part && fields ? { about: phraseOf(part.name), fields } : undefined;
  const slots = slot ? [slot] : [];
  return [{ route: query.route, slots, idsIn: 'body', about, resource: resourceKey(about), options: [], health }];
}

function plainGet({ route, path, method, access, deprecated, parameters }: Operation): PlainRead[] {
  const others = parameters.filter((parameter) => parameter.in !== 'path');
  if (method !== 'GET' || access !== 'read' || deprecated || others.some(({ required }) => required)) return [];
  const slots = slotsOf(path);
  const rest = path
    .slice(path.lastIndexOf('}') + 1)
    .split('/')
    .filter(Boolean);
  const last = rest.at(-1) ?? '';
  const options = others.flatMap((parameter) => (parameter.in === 'query' ? parameter.name : []));
  const about = phraseOf(slots.length > 0 ? rest.join(' ') : last);
  return [{ route, slots, idsIn: 'path', about, resource: resourceKey(last), options }];
}

const plainGets = new WeakMap<readonly Operation[], PlainRead[]>();

export function plainReads(operations: readonly Operation[], queries: readonly GraphqlOperation[] = []): PlainRead[] {
  // Every run asks, and a catalog can hold thousands.
  const gets = plainGets.get(operations) ?? operations.flatMap(plainGet);
  plainGets.set(operations, gets);
  return [...gets, ...queries.flatMap(plainQuery)];
}

/** The query of an address, and that of a hash router's route. */
export function queryOf(url: string): string {
  const { search, hash } = new URL(url);
  const inHash = hash.includes('?') ? hash.slice(hash.indexOf('?') + 1) : hash.includes('=') ? hash.slice(1) : '';
  return [search.slice(1), inHash].filter(Boolean).join('&');
}

/** Older apps change things through a plain link, and a link in a page's content may have been planted. */
const MAY_ACT =
  /(^|[^a-z])(delete|remove|destroy|drop|purge|clear|reset|cancel|abort|kill|terminate|stop|start|restart|(un)?pause|resume|retry|rerun|trigger|execute|approve|reject|revoke|disable|enable|toggle|mark|set|(un)?subscribe|confirm|action|do|cmd|impersonate|api|download)([^a-z]|$)/i;
const MAX_ALIKE = 2;
/** A page with no router may keep its open tab in the hash, as in `#tab=workers`. */
const TAB_IN_HASH = /#[a-z_]{1,20}=[a-z_-]{1,30}$/i;

const shapeOf = (address: string): string =>
  address
    .split('/')
    .map((segment) => (/\d/.test(segment) ? '*' : segment))
    .join('/');

/** The screens that the page links, each named by its address, those of its navigation first. A link's text is the page's data. */
export async function linkedScreens(installation: Installation, page: Page): Promise<Map<string, string>> {
  const [{ urls, inContent }, here] = await Promise.all([page.ask('read_links', {}), page.ask('locate', {})]);
  const nameOf = (url: string): string =>
    screenAddress(url, installation.basePath) + (TAB_IN_HASH.exec(url)?.[0] ?? '');
  const onlyShows = (url: string): boolean =>
    !MAY_ACT.test(decodeSegment(`${nameOf(url)}?${queryOf(url)}${new URL(url).hash}`));
  const screens = new Map<string, string>();
  for (const url of [...urls, ...inContent.filter(onlyShows)].filter((one) => containsUrl(installation, one))) {
    // Any other hash on this page would go by the page's own name, and open something else.
    if (/^#(?!!?\/).*[/=]/.test(new URL(url).hash) && nameOf(url) === screenAddress(here.url, installation.basePath))
      continue;
    if (!screens.has(nameOf(url))) screens.set(nameOf(url), url);
  }
  return screens;
}

/** Those that the model is told of. A list links one screen for each row, and a few stand for all. */
export function listedScreens(names: Iterable<string>): string[] {
  const alike = Map.groupBy(
    [...names].filter(({ length }) => length <= MAX_SCREEN_LENGTH),
    shapeOf,
  );
  return [...alike.values()].flatMap((group) => group.slice(0, MAX_ALIKE)).slice(0, MAX_SCREENS);
}

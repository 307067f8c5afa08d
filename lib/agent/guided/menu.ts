import type { ArgumentOutline, Found, OperationSummary, Operations } from '../../catalog/operation.ts';
import { brief, wordsOf } from '../../catalog/words.ts';
import { type JsonObject, listAt, objectAt, textsAt } from '../../domain/json.ts';
import type { ToolDeclaration, ToolRole } from '../../domain/model.ts';
import type { Pointer } from '../../domain/page-messages.ts';
import { isNamedIn, turnsPages } from './grounds.ts';
import { clausesOf, misusedIn, type Turn } from './turn.ts';

const FOUND_FOR_A_MESSAGE = 4;
const FOUND_FOR_A_CLAUSE = 2;
const MOST_CLAUSES = 8;
const MOST_OF_A_SCREEN = 12;
const REPLY_LENGTH = 200;
const OPTIONAL_SHOWN = 6;
const MOST_PAIRED = 8;
const VALUES_SHOWN = 6;
const ABOUT_LENGTH = 90;
const NAME_WORDS = 6;
const FILLERS = new Set(['a', 'an', 'the', 'one', 's']);

export interface Option {
  name: string;
  /** The shapes that its arguments may have. */
  forms?: Form[];
}

/** One thing that a guided model may call, as a function with a short name and flat arguments. */
export interface MenuItem extends Option {
  role?: ToolRole;
  line: string;
  route?: string;
  /** What the profile or the catalog says of it. */
  about?: string;
  takes?: readonly ArgumentOutline[];
  toCall(given: JsonObject): ToolInput;
}

interface Chosen {
  item: MenuItem;
  given: JsonObject;
}

export interface ToolInput {
  name: string;
  input: JsonObject;
}

interface Form {
  required: Record<string, JsonObject>;
  takesMore: boolean;
}

/** What the guide knows of where the person is. Its text has been made fit to leave for a model. */
export interface Surroundings {
  operations: Operations;
  pointer?: Pointer;
  /** The screen shows one thing, and not a list. */
  isBesideOne: boolean;
}

interface Menu {
  items: MenuItem[];
  /** Why a change that the message may ask for is not on it. */
  notes: string[];
}

/**
 * Servers keep a schema's properties in their order, so a model that began with the last optional one could not go back
 * for the first. Optional arguments are therefore left free here, and checked like any other call's.
 */
export function schemaOf(items: readonly Option[]): JsonObject {
  const objectOf = ({ required, takesMore }: Form): JsonObject => ({
    type: 'object',
    properties: required,
    required: Object.keys(required),
    additionalProperties: takesMore,
  });
  const anyOf = items.map(({ name, forms = [] }) => {
    const shapes = forms.map(objectOf);
    const given = forms.some((form) => form.takesMore || Object.keys(form.required).length > 0) && {
      arguments: shapes.length > 1 ? { anyOf: shapes } : { ...shapes[0] },
    };
    return objectOf({ required: { name: { const: name }, ...given }, takesMore: false });
  });
  return { anyOf };
}

/** In the few keywords that every server's grammar has. */
function valueSchema({ types, values, isNullable }: ArgumentOutline): JsonObject {
  const nothing = isNullable ? [null] : [];
  if (values?.length) return { enum: [...new Set([...values, ...nothing])] };
  const free = { type: 'object', additionalProperties: true };
  const all = types.length > 0 ? types : ['string', 'number', 'boolean', 'object', 'array'];
  const schemas = [...all, ...nothing.map(String)].map((type) => (type === 'object' ? free : { type }));
  return schemas.length > 1 ? { anyOf: schemas } : { ...schemas[0] };
}

function formOf(all: readonly ArgumentOutline[]): Form {
  const required = all.filter((one) => one.required);
  return {
    required: Object.fromEntries(required.map((one) => [one.name, valueSchema(one)])),
    takesMore: required.length < all.length,
  };
}

/** For a model that has made up an argument: the required ones, then up to two others in either order. */
function closedForms(all: readonly ArgumentOutline[]): Form[] {
  const optional = all.filter(({ required }) => !required);
  const pairs =
    optional.length > MOST_PAIRED
      ? []
      : optional.flatMap((one) => optional.filter((other) => other !== one).map((other) => [one, other]));
  return [[], ...optional.map((one) => [one]), ...pairs].map((added) =>
    formOf([...all.filter(({ required }) => required), ...added.map((one) => ({ ...one, required: true }))]),
  );
}

function signature(name: string, all: readonly ArgumentOutline[], use?: string): string {
  // A profile's words for an operation name the arguments that matter.
  const optional = all.filter(
    ({ name: label, required, values }) =>
      !required && (use?.includes(label) ?? (!turnsPages(label) || values?.length)),
  );
  const shown = [...all.filter((one) => one.required), ...optional.slice(0, OPTIONAL_SHOWN)];
  const parts = shown.map(({ name: label, required, values = [] }) => {
    const choice = values.length > 0 && values.length <= VALUES_SHOWN ? `: ${values.join('|')}` : '';
    return `${label}${required ? '' : '?'}${choice}`;
  });
  return `${name}(${parts.join(', ')})`;
}

export function toolItem({ name, description, parameters, hints }: ToolDeclaration): MenuItem {
  const required = textsAt(parameters.required);
  const all = Object.entries(objectAt(parameters.properties))
    .filter(([label]) => hints?.takes?.includes(label) ?? true)
    .map(([label, schema]) => ({
      name: label,
      required: required.includes(label) || hints?.role === 'search',
      types: textsAt([objectAt(schema).type].flat()),
      values: listAt(objectAt(schema).enum),
    }));
  return {
    name,
    role: hints?.role,
    line: `${signature(name, all)}: ${hints?.brief ?? description}`,
    about: hints?.brief,
    takes: all,
    forms: [formOf(all)],
    toCall: (input) => ({ name, input }),
  };
}

/** Each screen is a form of its own, so that neither a screen nor the name of its id can be made up. */
export function moveItem({ name }: ToolDeclaration, screens: readonly string[], allowed: readonly string[]): MenuItem {
  const idNames = new Set<string>();
  const forms = allowed.map((listed) => {
    const [, screen = listed, inside = ''] = /^([^(]+)\((.*)\)$/.exec(listed) ?? [];
    const ids = inside.split(', ').filter((id) => id && !id.endsWith('?'));
    for (const id of ids) idNames.add(id);
    const required = Object.fromEntries(ids.map((id) => [id, { anyOf: [{ type: 'string' }, { type: 'integer' }] }]));
    return { required: { screen: { const: screen }, ...required }, takesMore: inside.includes('?') };
  });
  return {
    name,
    role: 'move',
    line: `${name}(screen, its ids): open one of these screens: ${screens.join(', ')}`,
    forms,
    takes: [...idNames].map((id) => ({ name: id, required: true, types: ['string'], place: 'path' })),
    toCall: ({ screen, ...open }) => ({ name, input: { screen, open } }),
  };
}

/** The path's own go by their place, since a body may have a field of the same name. */
function placed(given: JsonObject, all?: readonly ArgumentOutline[]): JsonObject {
  if (!all) return { body: given.body ?? given };
  const {
    path,
    body,
    others = [],
  } = Object.groupBy(Object.entries(given), ([name]) => {
    const place = all.find((one) => one.name === name)?.place;
    return place === 'path' || place === 'body' ? place : 'others';
  });
  return {
    parameters: { ...Object.fromEntries(others), ...(path && { path: Object.fromEntries(path) }) },
    ...(body && { body: Object.fromEntries(body) }),
  };
}

const nameWords = (text: string): string[] => wordsOf(text).filter((word) => !FILLERS.has(word));

/** A route takes a small model a dozen tokens to write, and it has chosen wrongly by the first. */
function nameRoutes(all: readonly OperationSummary[], taken: readonly string[]): Map<string, string> {
  const names = new Set(taken);
  return new Map(
    all
      .toSorted((one, other) => one.route.localeCompare(other.route))
      .map(({ id, route, summary }) => {
        const source = id !== route && !summary ? id : summary || route.replace(/\{[^{}]*\}/g, '');
        const words = nameWords(source.split(/[,;:(]/, 1)[0] ?? '');
        const stem = words.slice(0, NAME_WORDS).join('_') || 'operation';
        let name = stem;
        for (let count = 2; names.has(name); count++) name = `${stem}_${count}`;
        names.add(name);
        return [route, name];
      }),
  );
}

/** The operations that a guided model is offered. None but these can be written, so no route can be made up. */
export class OperationMenu {
  readonly #surroundings: Surroundings;
  readonly #tools: readonly ToolDeclaration[];
  readonly #byRoute: Map<string, OperationSummary>;
  readonly #names: Map<string, string>;
  readonly #turn: Turn;

  constructor(
    surroundings: Surroundings,
    tools: readonly ToolDeclaration[],
    usable: readonly OperationSummary[],
    turn: Turn,
  ) {
    this.#turn = turn;
    this.#surroundings = surroundings;
    this.#tools = tools;
    this.#byRoute = new Map(usable.map((one) => [one.route, one]));
    this.#names = nameRoutes(usable, ['answer', ...tools.map(({ name }) => name)]);
  }

  /** The open screen's own, and the best matches for the person's words. */
  async forMessage(writes: boolean, signal: AbortSignal): Promise<Menu> {
    const { said, before } = this.#turn;
    const { operations, pointer } = this.#surroundings;
    const onScreen = (pointer?.operations ?? []).flatMap((line) => {
      const route = [...this.#byRoute.keys()].find((one) => line.includes(` ${one}: `));
      return route ? { route, use: line.slice(line.indexOf(route) + route.length + 2) } : [];
    });
    const search = (query: string, kind: 'read' | 'write'): Promise<Found> =>
      operations.search({ query, kind, screenTag: pointer?.tag }, signal);
    // A message may ask for several changes, and hold words that are about none of them.
    const clauses = writes ? clausesOf(said) : [];
    const [reads, changes, ...ofClauses] = await Promise.all([
      search(said, 'read'),
      ...(writes ? [said, ...(clauses.length > 1 ? clauses.slice(0, MOST_CLAUSES) : [])] : []).map((query) =>
        search(query, 'write'),
      ),
    ]);
    // "Yes, do it" matches nothing, nor does another language. The model would be left with an unrelated write.
    const isAtLoss = changes && changes.operations.length < FOUND_FOR_A_CLAUSE && !changes.notes?.length;
    const [ofReply, ofScreen] = await Promise.all([
      isAtLoss && before ? search(before.slice(-REPLY_LENGTH), 'write') : undefined,
      isAtLoss && pointer?.tag ? operations.search({ tag: pointer.tag, kind: 'write' }, signal) : undefined,
    ]);
    const matches = [
      ...(ofReply?.operations.slice(0, FOUND_FOR_A_MESSAGE) ?? []),
      ...(ofScreen?.operations.slice(0, MOST_OF_A_SCREEN) ?? []),
      ...reads.operations.slice(0, writes ? FOUND_FOR_A_CLAUSE : FOUND_FOR_A_MESSAGE),
      ...ofClauses.flatMap((found) => found.operations.slice(0, FOUND_FOR_A_CLAUSE)),
      ...(changes?.operations.slice(0, ofClauses.length > 0 ? FOUND_FOR_A_CLAUSE : FOUND_FOR_A_MESSAGE) ?? []),
    ];
    return {
      items: [...onScreen, ...matches].flatMap((one) => this.item(one.route, 'use' in one ? one.use : undefined) ?? []),
      notes: changes?.notes ?? [],
    };
  }

  /** `reads` is for a route of another connection, which this console's catalog does not have. */
  item(route: string, use?: string, reads?: boolean): MenuItem | undefined {
    const operation = this.#byRoute.get(route);
    const role = (operation ? operation.access === 'read' : reads) ? 'read' : 'write';
    const tool = this.#tools.find(({ hints }) => hints?.role === role);
    if (!tool) return undefined;
    const name = this.#names.get(route) ?? route;
    const all = this.#surroundings.operations.outline?.(route);
    const described = brief(operation?.description || operation?.summary, ABOUT_LENGTH);
    const about = use ?? (nameWords(described).join('_') === name ? '' : described);
    // Left to itself, a small model reads a whole list where the person has named a filter of it.
    const asked = all?.map((one) => {
      const isChoice = one.values?.length || String(one.types) === 'boolean';
      const isAsked = role === 'read' && !one.required && isChoice && isNamedIn(this.#turn.said, one);
      return isAsked ? { ...one, required: true, isNullable: true } : one;
    });
    return {
      name,
      role,
      route,
      about,
      takes: all,
      line: `${all ? signature(name, all, use) : name}${about && `: ${about}`}`,
      forms:
        all && route === misusedIn(this.#turn)
          ? closedForms(all)
          : [asked ? formOf(asked) : { required: {}, takesMore: true }],
      toCall: (given) => ({ name: tool.name, input: { operationId: route, ...placed(given, all) } }),
    };
  }

  has(route: string): boolean {
    return this.#byRoute.has(route);
  }

  /** A read with those of another call's ids that it takes. Nothing where it needs more. */
  lookUp(route: string, ids: JsonObject): Chosen | undefined {
    const item = this.#byRoute.get(route)?.access === 'read' ? this.item(route) : undefined;
    const needed = (item?.takes ?? []).filter(({ required }) => required).map(({ name }) => name);
    const given = Object.fromEntries(needed.map((name) => [name, ids[name]]));
    return item && needed.every((name) => name in ids) ? { item, given } : undefined;
  }

  /** The read of what these arguments would replace, if they replace text. */
  readBefore({ route = '' }: MenuItem, given: JsonObject): Chosen | undefined {
    const read = route.replace(/^(PUT|PATCH) /, 'GET ');
    const replacesText = Object.entries(given).some(
      ([name, value]) => !route.includes(`{${name}}`) && typeof value === 'string' && /\s/.test(value),
    );
    return replacesText && read !== route ? this.lookUp(read, given) : undefined;
  }
}

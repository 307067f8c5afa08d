import { Failure } from '../../domain/failure.ts';
import { isJsonObject, type JsonObject, objectAt } from '../../domain/json.ts';
import { z } from '../../domain/zod.ts';
import { type Shape, shapeOf, variantsOf } from '../schema.ts';
import { isDigits, isRounded, unquoted } from './exact-json.ts';

const MAX_PATTERN_TRIES = 1e7;
const MAX_CHOICES = 30;
// Other formats are used too loosely in real documents to refuse a call by.
const FORMATS = new Map<unknown, [z.ZodType, string]>([
  ['date-time', [z.iso.datetime({ offset: true }), 'a date and time with a zone, like "2025-01-31T09:00:00Z"']],
  ['date', [z.iso.date(), 'a date, like "2025-01-31"']],
  ['uuid', [z.guid(), 'a UUID (look the id up if you only have a name)']],
]);
const TO_THE_MINUTE = /^\d{4}-\d\d-\d\dT\d\d:\d\d(?=(Z|[+-]\d\d:\d\d)$)/;

function hasType(value: unknown, type: string): boolean {
  if (type === 'integer') return Number.isInteger(value);
  if (type === 'array' || Array.isArray(value)) return type === 'array' && Array.isArray(value);
  return value !== null && typeof value === type;
}

const isLargeInteger = (value: unknown): value is string =>
  typeof value === 'string' && isDigits(value) && isRounded(Number(value));

/** The same value in the wanted type, where there is only one way to read it. */
function converted(value: unknown, type: string): unknown {
  if (type === 'string') return typeof value === 'number' || typeof value === 'boolean' ? String(value) : undefined;
  if (typeof value !== 'string') return undefined;
  if (type === 'boolean') return /^(true|false)$/i.test(value) ? value.toLowerCase() === 'true' : undefined;
  return /^-?(0|[1-9]\d*)(\.\d+)?$/.test(value) && hasType(Number(value), type) ? Number(value) : undefined;
}

/** The choice that a value means, allowing for letter case and quotes. */
function chosen(value: unknown, choices: unknown[]): unknown {
  if (typeof value === 'object') return choices.find((choice) => JSON.stringify(choice) === JSON.stringify(value));
  if (choices.includes(value)) return value;
  const alike = choices.filter((choice) => String(choice).toLowerCase() === String(value).toLowerCase());
  return alike.length === 1 ? alike[0] : undefined;
}

function listed(names: string[]): string {
  const more = names.length > MAX_CHOICES ? ` and ${names.length - MAX_CHOICES} more` : '';
  return names.slice(0, MAX_CHOICES).join(', ') + more;
}

/** A document's pattern could backtrack for ever and stall every conversation. Then it is left to the console. */
function isQuickToTry(value: string, pattern: string): boolean {
  const shape = pattern.replace(/\\./gs, 'a');
  const repeats = shape.match(/[*+?|]|,\d*\}/g)?.length ?? 0;
  const choices = (value.length + 1) ** (shape.match(/[*+]|,\d*\}/g)?.length ?? 0) * 2 ** repeats;
  return (/\)(?:[*+]|\{\d)/.test(shape) && repeats > 0 ? (repeats + 1) ** value.length : choices) <= MAX_PATTERN_TRIES;
}

function breaksPattern(value: string, pattern: string): boolean {
  if (!isQuickToTry(value, pattern)) return false;
  try {
    return !new RegExp(pattern, 'u').test(value);
  } catch {
    // It is in another language's dialect, which the console will apply itself.
    return false;
  }
}

function unmetByText(value: string, { format, pattern, minLength, maxLength }: JsonObject): string | undefined {
  const [schema, wanted] = FORMATS.get(format) ?? [];
  if (schema && !schema.safeParse(value).success) return `be ${wanted}`;
  if (value.length < Number(minLength)) return `have at least ${minLength} characters`;
  if (value.length > Number(maxLength) && [...value].length > Number(maxLength)) {
    return `have at most ${maxLength} characters`;
  }
  return typeof pattern === 'string' && breaksPattern(value, pattern) ? `match /${pattern}/` : undefined;
}

/** What the value must do and does not, to follow "must". An absent bound is NaN, which nothing passes or falls short of. */
function unmetConstraint(value: unknown, keywords: JsonObject): string | undefined {
  if (typeof value === 'string') return unmetByText(value, keywords);
  const { minimum, maximum, exclusiveMinimum, exclusiveMaximum, minItems, maxItems } = keywords;
  if (Array.isArray(value)) {
    if (value.length < Number(minItems)) return `have at least ${minItems} items`;
    return value.length > Number(maxItems) ? `have at most ${maxItems} items` : undefined;
  }
  if (typeof value !== 'number') return undefined;
  if (value <= Number(exclusiveMinimum)) return `be more than ${exclusiveMinimum}`;
  if (value >= Number(exclusiveMaximum)) return `be less than ${exclusiveMaximum}`;
  if (value < Number(minimum)) return `be at least ${minimum}`;
  return value > Number(maximum) ? `be at most ${maximum}` : undefined;
}

const MAX_NAME = 60;
const bare = (name: string) => name.toLowerCase().replace(/[\W_]/g, '');

function likeness(one: string, other: string): number {
  const pairs = (name: string) => new Set(Array.from(name.slice(1), (letter, index) => name[index] + letter));
  const [left, right] = [pairs(bare(one)), pairs(bare(other))];
  return (2 * left.intersection(right).size) / (left.size + right.size || 1);
}

/** The one key that differs only in letter case, underscores or inner hyphens. Other signs may be operators. */
function respelled(key: string, known: Iterable<string>): string | undefined {
  const plain = (name: string): string => name.toLowerCase().replace(/_|(?<=\w)-(?=\w)/g, '');
  const wanted = plain(key);
  const [first, second] = new Set([...known].filter((one) => plain(one) === wanted));
  return second === undefined ? first : undefined;
}

/** Says that a key does not exist and which do, the likeliest first. */
export function unknownKey(at: string, key: string, known: string[]): string {
  const name = key.slice(0, MAX_NAME);
  if (known.length === 0) return `${at} has no "${name}": it takes nothing.`;
  const ranked = known.map((one) => ({ one, score: likeness(name, one) })).sort((a, b) => b.score - a.score);
  const guess = ranked[0] && ranked[0].score >= 0.5 ? ` Did you mean "${ranked[0].one}"?` : '';
  return `${at} has no "${name}".${guess} It takes: ${listed(ranked.map(({ one }) => one))}.`;
}

const MAX_DEPTH = 64;
const MAX_STEPS = 500_000;
/** How far a value is from a schema, to tell which variant of a union it means. */
const COST = { repair: 1, problem: 1000, wrongChoice: 10_000, wrongType: 1_000_000 };

export interface Checked {
  value: unknown;
  problems: string[];
  cost: number;
}

/** How a body's objects are read, at any depth but within a list. */
export interface Reading {
  /** A merge patch, where any field may be left out, or be null in order to remove it. */
  merges?: boolean;
  /** A filter, which would match too much if the console ignored a key that it does not know. */
  filters?: boolean;
}

interface Place extends Reading {
  at: string;
  depth: number;
  /** Undeclared keys are refused here even if the schema allows them, unless it declares none. */
  closed?: boolean;
}

const passed = (value: unknown, cost = 0): Checked => ({ value, problems: [], cost });
const failed = (problem: string, cost = COST.problem): Checked => ({ value: undefined, problems: [problem], cost });
const inside = ({ at, depth }: Place, step: string): Place => ({ at: at + step, depth: depth + 1 });
const shown = (value: unknown) => JSON.stringify(value)?.replace(/^(.{60}).+/s, '$1…');

function joined(value: unknown, parts: Checked[]): Checked {
  // A wrong type further in says less about the variant than one at the top.
  const cost = parts.reduce((sum, part) => sum + (part.cost >= COST.wrongType ? COST.problem : part.cost), 0);
  return { value, problems: parts.flatMap(({ problems }) => problems), cost: Math.min(cost, COST.wrongType - 1) };
}

interface CheckerOptions {
  /** Gives the form of an integer past 2^53. By default it stays a string of digits. */
  largeInteger?(digits: string): unknown;
  /** For a value that is filled in later: whether it may turn out to be anything, or is at least text. */
  standsFor?(value: unknown): 'anything' | 'text' | undefined;
}

/** Checks values against a document's schemas, and repairs those that can only mean one thing. */
export class ValueChecker {
  readonly #document: JsonObject;
  readonly #largeInteger: (digits: string) => unknown;
  readonly #standsFor: CheckerOptions['standsFor'];
  readonly #shapes = new Map<unknown, Shape>();
  #steps = 0;

  constructor(document: JsonObject, { largeInteger = String, standsFor }: CheckerOptions = {}) {
    this.#standsFor = standsFor;
    this.#document = document;
    this.#largeInteger = largeInteger;
  }

  check(value: unknown, schema: JsonObject, at: string, reading: Reading = {}): Checked {
    return this.#value(value, this.#shape(schema), { at, depth: 0, closed: true, ...reading });
  }

  #shape(schema: unknown): Shape {
    const shape = this.#shapes.get(schema) ?? shapeOf(this.#document, objectAt(schema));
    this.#shapes.set(schema, shape);
    return shape;
  }

  #value(value: unknown, shape: Shape, place: Place): Checked {
    const { at, depth } = place;
    if (++this.#steps > MAX_STEPS) throw new Failure('bad_input', 'The arguments are too large to check. Send less.');
    if (depth > MAX_DEPTH) return failed(`${at.slice(0, 60)}… is nested more than ${MAX_DEPTH} levels deep.`);
    if (value === null && shape.nullable) return passed(null);
    if (this.#standsFor?.(value) === 'anything') return passed(value);
    if (shape.variants.length > 0) return this.#variant(value, shape, place);
    const { types } = shape;
    if (isRounded(value) && !types.includes('number')) {
      return failed(`${at} is too large to be exact as a number. Send its digits as a string.`);
    }
    if (types.length === 0 || types.some((type) => hasType(value, type))) return this.#typed(value, shape, place);
    if (isLargeInteger(value) && (types.includes('integer') || types.includes('number'))) {
      return passed(this.#largeInteger(value), COST.repair);
    }
    const parsed = unquoted(value);
    const readings = [parsed, ...types.map((type) => converted(value, type))];
    // A list of one is no safe reading of null, of empty text or of a list that failed to parse.
    if (parsed !== null && !(typeof parsed === 'string' && /^\s*($|[[{])/.test(parsed))) readings.push([parsed]);
    const reading = readings.find((one) => types.some((type) => hasType(one, type)));
    if (reading === undefined)
      return failed(`${at} must be ${types.join(' or ')}, not ${shown(value)}.`, COST.wrongType);
    const checked = this.#typed(reading, shape, place);
    return { ...checked, cost: checked.problems.length > 0 ? COST.wrongType - 1 : checked.cost + COST.repair };
  }

  #variant(value: unknown, shape: Shape, place: Place): Checked {
    const variants = variantsOf(this.#document, shape);
    // A catch-all variant must not let through a key that the others would refuse.
    const isCatchAll = ({ properties, variants: own }: Shape) => properties.size === 0 && own.length === 0;
    const declared = place.closed && isJsonObject(unquoted(value)) ? variants.filter((one) => !isCatchAll(one)) : [];
    const attempts = (declared.length > 0 ? declared : variants).map((variant) =>
      this.#value(value, variant, { ...place, depth: place.depth + 1 }),
    );
    const fitting = attempts.filter(({ problems }) => problems.length === 0);
    const best = (fitting.length > 0 ? fitting : attempts).reduce((a, b) => (b.cost < a.cost ? b : a));
    if (best.problems.length === 0) return best;
    const tied = new Set(attempts.filter(({ cost }) => cost === best.cost).map(({ problems }) => problems[0]));
    return { ...best, problems: [[...tied].slice(0, 4).join(' Or: '), ...best.problems.slice(1)] };
  }

  #typed(value: unknown, shape: Shape, place: Place): Checked {
    if (this.#standsFor?.(value)) return passed(value);
    const { keywords } = shape;
    if (Array.isArray(keywords.enum) && !Array.isArray(value)) {
      const choice = chosen(value, keywords.enum);
      if (choice !== undefined) return passed(choice, choice === value ? 0 : COST.repair);
      const choices = listed(keywords.enum.map((one) => JSON.stringify(one)));
      return failed(`${place.at} must be one of ${choices}, not ${shown(value)}.`, COST.wrongChoice);
    }
    // The screen's own time has no seconds, and models copy its form.
    if (keywords.format === 'date-time' && typeof value === 'string' && TO_THE_MINUTE.test(value))
      return this.#typed(value.replace(TO_THE_MINUTE, '$&:00'), shape, place);
    const unmet = unmetConstraint(value, keywords);
    if (unmet) return failed(`${place.at} must ${unmet}.`);
    if (isJsonObject(value)) return this.#object(value, shape, place);
    if (!Array.isArray(value)) return passed(value);
    const itemShape = this.#shape(keywords.items);
    const items = value.map((item, index) => this.#value(item, itemShape, inside(place, `[${index}]`)));
    return joined(
      items.map((item) => item.value),
      items,
    );
  }

  #object(value: JsonObject, shape: Shape, place: Place): Checked {
    const { properties, required, keywords } = shape;
    const { merges, filters } = place;
    const rest = keywords.additionalProperties;
    const isClosed = rest === false || ((place.closed || (filters && rest === undefined)) && properties.size > 0);
    const names = new Set(Object.keys(value).filter((name) => value[name] !== undefined));
    const fields = Object.entries(value)
      .filter(([, field]) => field !== undefined)
      .map(([given, field]): [string, Checked] => {
        // Elsewhere a key is not mended, since secret fields are told by their names before this check.
        const meant = filters && isClosed && !properties.has(given) ? respelled(given, properties.keys()) : undefined;
        const name = meant === undefined || names.has(meant) ? given : meant;
        names.add(name);
        const schema = properties.get(name);
        if (!schema && isClosed) return [name, failed(unknownKey(place.at, name, [...properties.keys()]))];
        if (field === null && merges) return [name, passed(null)];
        const checked = this.#value(field, this.#shape(schema ?? rest), {
          ...inside(place, `.${name}`),
          merges,
          filters,
        });
        return [name, schema && name === given ? checked : { ...checked, cost: checked.cost + COST.repair }];
      });
    const missing = [...(merges ? [] : required)]
      .filter((name) => !names.has(name))
      .filter((name) => !this.#shape(properties.get(name)).keywords.readOnly && (properties.has(name) || !isClosed))
      .map((name) => failed(`${place.at}.${name} is required.`));
    const repaired = Object.fromEntries(fields.map(([name, field]) => [name, field.value]));
    return joined(repaired, [...fields.map(([, field]) => field), ...missing]);
  }
}

import { Failure } from '../../domain/failure.ts';
import { isJsonObject, type JsonObject } from '../../domain/json.ts';
import { objectAt } from '../document/fields.ts';
import { type Shape, shapeOf, variantsOf } from '../schema.ts';
import { isRounded, unquoted } from './exact-json.ts';
import { chosen, converted, hasType, isLargeInteger, listed, unmetConstraint } from './scalars.ts';
import { unknownKey } from './unknown-key.ts';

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

/** Checks values against a document's schemas, and repairs those that can only mean one thing. */
export class ValueChecker {
  readonly #document: JsonObject;
  readonly #largeInteger: (digits: string) => unknown;
  readonly #shapes = new Map<unknown, Shape>();
  #steps = 0;

  /** `largeInteger` gives the form of an integer past 2^53. By default it stays a string of digits. */
  constructor(document: JsonObject, largeInteger: (digits: string) => unknown = String) {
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
    const { keywords } = shape;
    if (Array.isArray(keywords.enum) && !Array.isArray(value)) {
      const choice = chosen(value, keywords.enum);
      if (choice !== undefined) return passed(choice, choice === value ? 0 : COST.repair);
      const choices = listed(keywords.enum.map((one) => JSON.stringify(one)));
      return failed(`${place.at} must be one of ${choices}, not ${shown(value)}.`, COST.wrongChoice);
    }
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
    const fields = Object.entries(value)
      .filter(([, field]) => field !== undefined)
      .map(([name, field]): [string, Checked] => {
        const schema = properties.get(name);
        if (!schema && isClosed) return [name, failed(unknownKey(place.at, name, [...properties.keys()]))];
        if (field === null && merges) return [name, passed(null)];
        const checked = this.#value(field, this.#shape(schema ?? rest), {
          ...inside(place, `.${name}`),
          merges,
          filters,
        });
        return [name, schema ? checked : { ...checked, cost: checked.cost + COST.repair }];
      });
    const missing = [...(merges ? [] : required)]
      .filter((name) => !Object.hasOwn(value, name) || value[name] === undefined)
      .filter((name) => !this.#shape(properties.get(name)).keywords.readOnly && (properties.has(name) || !isClosed))
      .map((name) => failed(`${place.at}.${name} is required.`));
    const repaired = Object.fromEntries(fields.map(([name, field]) => [name, field.value]));
    return joined(repaired, [...fields.map(([, field]) => field), ...missing]);
  }
}

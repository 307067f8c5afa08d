// A watcher's condition. JMESPath answers null or false to most mistakes, and a watcher would then wait in silence.
import { compile, isRegistered, type JSONValue, TreeInterpreter } from '@jmespath-community/jmespath';
import { clip, isEmpty, listNames } from '../catalog/results/fields.ts';
import { outline } from '../catalog/results/shape.ts';
import { phraseOf } from '../catalog/words.ts';
import { Failure, toProblem } from '../domain/failure.ts';
import { entriesIn, isJsonObject } from '../domain/json.ts';
import { holdsPlaceholder, isHeldMark, REDACTED } from '../domain/secrets.ts';
import { evaluate } from '../profiles/template.ts';

type Node = ReturnType<typeof compile>;
type Comparison = Extract<Node, { type: 'Comparator' }>;

const QUOTING = "Strings go in 'single quotes', and numbers, true, false and null in `backticks`.";
const STATE = /^(state|status|phase|result|outcome|conclusion)( (name|type))?$/;
const SAMPLED = 200;
const SHOWN_LENGTH = 60;

/** A mistake that the model can mend. The person is spared the advice. */
function refusal(reason: string, advice = ''): Failure {
  return new Failure('bad_input', `${reason} ${advice}`.trim(), reason);
}

export function parseCondition(until: string): Node {
  try {
    return compile(until);
  } catch (error) {
    throw refusal(`The condition is not JMESPath: ${clip(toProblem(error).message, 200)}. ${QUOTING}`);
  }
}

/** Unlike in JMESPath, a count of zero does not hold, nor does a list of which nothing holds. */
function isTrue(value: unknown): boolean {
  return Array.isArray(value) ? value.some(isTrue) : value !== false && value !== 0 && !isEmpty(value);
}

export function conditionHolds(until: string, data: unknown): boolean {
  try {
    return isTrue(evaluate(until, (data ?? null) as JSONValue));
  } catch (error) {
    const reason = `The condition cannot be worked out on this response: ${clip(toProblem(error).message, 200)}.`;
    throw refusal(reason, `Give a field that may be null a default, as in (error || ''). ${outline(data)}`);
  }
}

function kindOf(value: unknown): string {
  if (Array.isArray(value)) return 'a list';
  return isJsonObject(value) ? 'an object' : typeof value === 'string' ? 'text' : `a ${typeof value}`;
}

/** What `node` gives in each of these places. A variable has no value outside its `let`, and so gives nothing. */
function valuesOf(node: Node, places: readonly unknown[]): unknown[] {
  return places.flatMap((place) => {
    try {
      const value = TreeInterpreter.visit(node, place as JSONValue);
      return value === null || value === undefined ? [] : [value];
    } catch {
      return [];
    }
  });
}

const itemsOf = (values: readonly unknown[]): unknown[] =>
  values.flatMap((value) => (Array.isArray(value) ? value : [])).slice(0, SAMPLED);

const lacks = (places: readonly unknown[], name: string): boolean =>
  places.some(isJsonObject) && !places.some((place) => isJsonObject(place) && Object.hasOwn(place, name));

const isSecret = (value: unknown): boolean => value === REDACTED || (typeof value === 'string' && isHeldMark(value));

/** The field that was probably meant: the same in another spelling, another word for a state, or the same further in. */
function meantField(name: string, places: readonly unknown[]): string | undefined {
  const phrase = phraseOf(name);
  const entries = [...entriesIn(places.find(isJsonObject))];
  const own = entries.filter((entry) => entry.field === entry.name);
  const meant =
    own.find((entry) => phraseOf(entry.name) === phrase) ??
    entries.find((entry) => entry.name === name) ??
    own.find((entry) => /^stat(e|us)$/.test(phrase) && STATE.test(phraseOf(entry.name)));
  return meant?.field.replace(/\.\d+(?=\.|$)/g, '[]');
}

/** Follows a condition through one response. It throws what is surely wrong, and notes what may be. */
class Inspection {
  readonly doubts = new Set<string>();
  readonly missing = new Set<string>();
  readsResponse = false;
  readonly #until: string;
  readonly #data: unknown;

  constructor(until: string, data: unknown) {
    this.#until = until;
    this.#data = data;
  }

  #field(name: string, places: readonly unknown[]): void {
    const [first] = places;
    if (first !== undefined && !places.some(isJsonObject)) {
      const hint = typeof first === 'boolean' ? 'JMESPath reads !a.b as (!a).b: write !(a.b).' : outline(this.#data);
      throw refusal(`The condition looks for "${name}" in ${kindOf(first)}, which has no fields.`, hint);
    }
    if (!lacks(places, name)) return;
    const meant = meantField(name, places);
    if (meant) throw refusal(`The response has no "${name}" there. It has ${meant}.`, outline(this.#data));
    this.missing.add(name);
    const known = listNames([...new Set(places.filter(isJsonObject).flatMap(Object.keys))]);
    this.doubts.add(`The response has no "${name}" now${known && `, only ${known}`}. It may never appear.`);
  }

  /** `state == "success"` and `done == true` compare two fields. */
  #valueAsField(side: Node, other: Node, places: readonly unknown[]): void {
    if (side.type !== 'Field' || other.type === 'Literal') return;
    const { name } = side;
    // An empty list has no row to show its fields, and this mistake is far likelier than a comparison of two.
    if (places.length > 0 && !lacks(places, name)) return;
    const isKeyword = /^(true|false|null)$/i.test(name);
    const isText = valuesOf(other, places).some((value) => typeof value === 'string');
    if (!isKeyword && !isText && !this.#until.includes(JSON.stringify(name))) return;
    const literal = isKeyword ? `\`${name.toLowerCase()}\`` : `'${name}'`;
    throw refusal(
      `The condition takes ${name} for a field, and the response has none. For the value, write ${literal}.`,
    );
  }

  #comparison({ name, left, right }: Comparison, places: readonly unknown[]): void {
    this.#valueAsField(right, left, places);
    this.walk(left, places);
    this.walk(right, places);
    const [found, wanted] = (left.type === 'Literal' ? [right, left] : [left, right]).map((side) =>
      valuesOf(side, places.length === 0 && side.type === 'Literal' ? [null] : places),
    ) as [unknown[], unknown[]];
    if (name !== 'EQ' && name !== 'NE') {
      const other = [...found, ...wanted].find((value) => typeof value !== 'number');
      if (other === undefined) return;
      const advice =
        'Put a number in `backticks`, and use length() on a list, to_number() on text or epoch() on a time.';
      throw refusal(`< and > compare only numbers, and the condition gives them ${kindOf(other)}.`, advice);
    }
    const [one, literal] = [found[0], wanted[0]];
    if (one === undefined || literal === undefined || ![left.type, right.type].includes('Literal')) return;
    if (found.every((value) => typeof value === 'string' && holdsPlaceholder(value))) {
      throw refusal('The condition compares a secret, which a watcher sees only as redacted.');
    }
    if (!found.some((value) => kindOf(value) === kindOf(literal))) {
      const advice = Array.isArray(one) ? "Filter the list instead, as in runs[?state == 'failed']." : QUOTING;
      throw refusal(`The condition compares ${kindOf(one)} with ${kindOf(literal)}, which are never equal.`, advice);
    }
    if (typeof literal === 'string' && !found.includes(literal)) this.#letterCase(literal, found.map(String));
  }

  #letterCase(literal: string, found: readonly string[]): void {
    const same = found.find((value) => value.toLowerCase() === literal.toLowerCase());
    if (same) throw refusal(`Letter case counts: the console writes '${same}', and the condition '${literal}'.`);
    const isUpper = (text: string): boolean => text === text.toUpperCase();
    const words = found.filter((value) => /^[a-z_]+$/i.test(value));
    const [word] = words;
    if (word && /^[a-z_]+$/i.test(literal) && words.every((value) => isUpper(value) !== isUpper(literal))) {
      const shown = clip(word, SHOWN_LENGTH);
      this.doubts.add(`Letter case counts: the console writes '${shown}' there, so '${literal}' may never match.`);
    }
  }

  /** A part whose truth JMESPath itself decides. */
  #test(node: Node, places: readonly unknown[]): void {
    this.walk(node, places);
    if (node.type !== 'Literal' && valuesOf(node, places).some((value) => typeof value === 'number')) {
      throw refusal('JMESPath takes every number for true, even 0. Compare it, as in count > `0`.');
    }
  }

  /** `isTest` tells that only the truth of `node` counts. Elsewhere `a || b` gives a default. */
  walk(node: Node, places: readonly unknown[], isTest = false): void {
    const within = (inner: Node): unknown[] => {
      this.walk(inner, places);
      return valuesOf(inner, places);
    };
    const test = (inner: Node, where: readonly unknown[]): void => {
      if (inner.type === 'AndExpression' || inner.type === 'OrExpression') this.walk(inner, where, true);
      else this.#test(inner, where);
    };
    const listed = (inner: Node): unknown[] => {
      const values = within(inner);
      if (values.some(isJsonObject) && !values.some(Array.isArray)) {
        throw refusal('The condition takes an object for a list.', outline(this.#data));
      }
      return itemsOf(values);
    };
    switch (node.type) {
      case 'Field':
        this.readsResponse = true;
        this.#field(node.name, places);
        break;
      case 'Current':
      case 'Identity':
      case 'Root':
        this.readsResponse = true;
        break;
      case 'Subexpression':
      case 'Pipe':
        this.walk(node.right, within(node.left), isTest);
        break;
      case 'IndexExpression':
        listed(node.left);
        break;
      case 'Flatten':
        listed(node.child);
        break;
      case 'Projection':
        this.walk(node.right, listed(node.left));
        break;
      case 'ValueProjection':
        this.walk(node.right, within(node.left).filter(isJsonObject).flatMap(Object.values).slice(0, SAMPLED));
        break;
      case 'FilterProjection': {
        const items = listed(node.left);
        test(node.condition, items);
        this.walk(node.right, items);
        break;
      }
      case 'Comparator':
        this.#comparison(node, places);
        break;
      case 'NotExpression':
        test(node.child, places);
        break;
      case 'AndExpression':
      case 'OrExpression':
        for (const side of [node.left, node.right]) (isTest ? test : within)(side, places);
        break;
      case 'Function': {
        if (!isRegistered(node.name)) throw refusal(`JMESPath has no function ${node.name}().`);
        const given = node.children.filter(({ type }) => type !== 'ExpressionReference').flatMap(within);
        if (given.some(isSecret)) this.doubts.add(`${node.name}() is given a secret, which it sees only as redacted.`);
        for (const one of node.children) if (one.type === 'ExpressionReference') this.walk(one.child, itemsOf(given));
        break;
      }
      case 'Arithmetic':
        [node.left, node.right].forEach(within);
        break;
      case 'Unary':
        within(node.operand);
        break;
      case 'Ternary':
        test(node.condition, places);
        [node.trueExpr, node.falseExpr].forEach(within);
        break;
      case 'MultiSelectList':
        node.children.forEach(within);
        break;
      case 'MultiSelectHash':
        for (const { value } of node.children) within(value);
        break;
      case 'LetExpression':
        for (const { reference } of node.bindings) within(reference);
        this.walk(node.expression, places, isTest);
        break;
    }
  }
}

export interface CheckedCondition {
  holds: boolean;
  /** Why it may never hold, for the person and the model alike. */
  doubts: string[];
}

/** Tries a condition on the present response. Throws a `bad_input` failure where it cannot mean what it seems to. */
export function checkCondition(until: string, data: unknown): CheckedCondition {
  const inspection = new Inspection(until, data);
  const root = parseCondition(until);
  // The interpreter takes `$` from its last search.
  TreeInterpreter.search({ type: 'Identity' }, (data ?? null) as JSONValue);
  inspection.walk(root, data === undefined || data === null ? [] : [data], true);
  if (!inspection.readsResponse) throw refusal('The condition reads nothing from the response.', outline(data));
  const holds = conditionHolds(until, data);
  const [missing] = inspection.missing;
  if (holds && missing !== undefined && !until.includes('||')) {
    throw refusal(`The condition holds only because the response has no "${missing}".`, outline(data));
  }
  return { holds, doubts: holds ? [] : [...inspection.doubts] };
}

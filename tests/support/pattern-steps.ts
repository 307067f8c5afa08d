import { parseRegExpLiteral } from '@eslint-community/regexpp';

/**
 * Counts the steps of a backtracking matcher, as the browser's is, so that growth can be tested without a clock.
 * It only counts: results always come from the real engine.
 */
class TooManySteps extends Error {}

const nativeExec = RegExp.prototype.exec;
const isSingle = ({ type }) => /^(Character|CharacterClass|CharacterSet|ExpressionCharacterClass)$/.test(type);
const meter = { steps: 0, limit: Infinity, text: '', groups: new Map() };

function step() {
  if (++meter.steps > meter.limit) throw new TooManySteps();
}

function characterTest({ raw }, flags) {
  const pattern = new RegExp(
    `^(?:${raw === '{' || raw === '}' || raw === ']' ? `\\${raw}` : raw})$`,
    flags.replace(/[dgmy]/g, ''),
  );
  const known = new Map();
  return (character) => {
    if (character === undefined) return false;
    if (!known.has(character)) known.set(character, nativeExec.call(pattern, character) !== null);
    return known.get(character);
  };
}

const isWord = (character = ' ') => nativeExec.call(/\w/, character) !== null;

/** Gives `(at, next) => boolean`. `way` is -1 inside a lookbehind. */
function compile(node, flags, way) {
  const ahead = (at) => meter.text[way > 0 ? at : at - 1];
  if (isSingle(node)) {
    const fits = characterTest(node, flags);
    return (at, next) => step() ?? (fits(ahead(at)) && next(at + way));
  }
  if (node.type === 'Alternative') {
    const parts = node.elements.map((one) => compile(one, flags, way));
    if (way < 0) parts.reverse();
    return parts.reduceRight(
      (rest, part) => (at, next) => part(at, (after) => rest(after, next)),
      (at, next) => next(at),
    );
  }
  if (node.type === 'Quantifier') return repeat(node, flags, way, ahead);
  if (node.type === 'Backreference') {
    return (at, next) => {
      const text = meter.groups.get(node.resolved) ?? '';
      return meter.text.startsWith(text, at) && next(at + text.length);
    };
  }
  if (node.type === 'Assertion' && !node.alternatives) {
    const isEdge = (character) => character === undefined || (flags.includes('m') && character === '\n');
    const holds = {
      start: (at) => isEdge(meter.text[at - 1]),
      end: (at) => isEdge(meter.text[at]),
      word: (at) => (isWord(meter.text[at - 1]) !== isWord(meter.text[at])) !== node.negate,
    }[node.kind];
    return (at, next) => step() ?? (holds(at) && next(at));
  }
  const innerWay = { lookahead: 1, lookbehind: -1 }[node.kind] ?? way;
  const choices = node.alternatives.map((one) => compile(one, flags, innerWay));
  const either = (at, next) => choices.some((choice) => choice(at, next));
  if (node.type === 'Assertion') return (at, next) => either(at, () => true) !== node.negate && next(at);
  if (node.type !== 'CapturingGroup') return either;
  return (at, next) => either(at, (after) => meter.groups.set(node, meter.text.substring(at, after)) && next(after));
}

function repeat({ element, min, max, greedy }, flags, way, ahead) {
  if (isSingle(element)) {
    const fits = characterTest(element, flags);
    return (at, next) => {
      let count = 0;
      const takesMore = () => step() ?? (count < max && fits(ahead(at + count * way)));
      for (; takesMore(); count++) if (!greedy && count >= min && next(at + count * way)) return true;
      for (const least = greedy ? min : Math.max(min, count); count >= least; count--) {
        if (step() ?? next(at + count * way)) return true;
      }
      return false;
    };
  }
  const once = compile(element, flags, way);
  const from = (count, at, next) => {
    const more = () =>
      count < max && once(at, (after) => (after !== at || count < min) && from(count + 1, after, next));
    if (count < min) return more();
    return greedy ? more() || next(at) : next(at) || more();
  };
  return (at, next) => from(0, at, next);
}

const compiled = new Map();

function count(pattern, text) {
  const { flags, sticky, global, lastIndex } = pattern;
  const literal = String(pattern);
  if (!compiled.has(literal)) compiled.set(literal, compile(parseRegExpLiteral(literal).pattern, flags, 1));
  const matcher = compiled.get(literal);
  meter.text = text;
  for (let at = sticky || global ? lastIndex : 0; at <= text.length; at++)
    if (matcher(at, () => true) || sticky) return;
}

/** The steps of every pattern that `work` runs. Past `limit`, it gives up and answers Infinity. */
export function stepsOf(work, limit = Infinity) {
  Object.assign(meter, { steps: 0, limit });
  RegExp.prototype.exec = function exec(text) {
    const counting = RegExp.prototype.exec;
    RegExp.prototype.exec = nativeExec;
    try {
      count(this, String(text));
    } finally {
      RegExp.prototype.exec = counting;
    }
    return nativeExec.call(this, text);
  };
  try {
    work();
    return meter.steps;
  } catch (error) {
    // A repeated group takes this matcher one call deeper each time.
    if (error instanceof TooManySteps || error instanceof RangeError) return Infinity;
    throw error;
  } finally {
    RegExp.prototype.exec = nativeExec;
  }
}

const SAMPLES = [...'a1 A\n-_./*"x0\t:=<>{}[]()\\@%,;é'];

/** Texts that lead a matcher into each repeated part of a pattern and keep it there, each as `[start, repeated]`. */
export function pumpsFor(pattern, random) {
  const pick = (list) => list[random() % list.length];
  function sample(node) {
    if (node.type === 'Character') return String.fromCodePoint(node.value);
    if (isSingle(node)) return pick(SAMPLES.filter(characterTest(node, pattern.flags))) ?? '';
    if (node.type === 'Alternative') return node.elements.map(sample).join('');
    if (node.type === 'Quantifier') return sample(node.element).repeat(node.min || random() % 2);
    return node.alternatives && !node.negate && node.kind !== 'lookahead' ? sample(pick(node.alternatives)) : '';
  }
  function* pumps(node, start) {
    if (node.type === 'Quantifier') {
      const inside = sample(node.element);
      if (node.max > 1000 && inside)
        yield* [
          [start, inside],
          ['', start + inside],
          [start, inside + sample(node.element)],
        ];
      yield* pumps(node.element, start);
    }
    for (const choice of node.alternatives ?? []) {
      let before = start;
      for (const element of choice.elements) {
        yield* pumps(element, before);
        before += sample(element);
      }
    }
  }
  const root = parseRegExpLiteral(String(pattern)).pattern;
  const all = Array.from({ length: 6 }, () => [...pumps(root, '')]).flat();
  return [...new Map(all.map((pump) => [JSON.stringify(pump), pump])).values()];
}

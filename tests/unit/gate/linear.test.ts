import { globSync, readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { parseAst } from 'vite';
import { expect, test } from 'vitest';
import { StandIns } from '../../../lib/gate/outlet.ts';
import { redact } from '../../../lib/gate/redact.ts';
import { pumpsFor, stepsOf } from '../../support/pattern-steps.ts';
import { WORST_INPUTS } from '../../support/worst-inputs.ts';

const SEED = 13;

/** Four times the text takes a linear scan four times the steps, and a quadratic one sixteen. */
function isLinear(scan, textOf, length) {
  const few = stepsOf(() => scan(textOf(length)), 2e6);
  return few < Infinity && stepsOf(() => scan(textOf(length * 4)), few * 8 + 100) < Infinity;
}

const pumped =
  ([start, repeated, end = '\u0001']) =>
  (length) =>
    start + repeated.repeat(Math.ceil(length / repeated.length)) + end;

function slowInputOf(pattern) {
  let state = SEED;
  const random = () => {
    state = (state * 48271) % 2147483647;
    return state;
  };
  const scan = (text) => (pattern.global ? text.match(pattern) : new RegExp(pattern).exec(text));
  // A short text is quick to try. A long one tells a repeat that has a bound from one that has none.
  return pumpsFor(pattern, random)
    .flatMap((pump) => [
      [...pump, '\u0001'],
      [...pump, '\nq!'],
    ])
    .find((pump) => [10, 100].every((times) => !isLinear(scan, pumped(pump), times * Math.max(8, pump[1].length))));
}

function patternsIn(file) {
  const patterns = [];
  const tree = parseAst(readFileSync(file, 'utf8'), { lang: file.endsWith('x') ? 'tsx' : 'ts' });
  JSON.stringify(tree, (name, value) => {
    if (name === 'regex' && value) patterns.push(new RegExp(value.pattern, value.flags));
    return typeof value === 'bigint' ? undefined : value;
  });
  return patterns;
}

test.each([/\*+\W*$/, /\s+$/, /<.*?>/g, /\w+@/])('the count finds that %s is not linear', (pattern) => {
  expect(slowInputOf(pattern)).toBeDefined();
});

test('every pattern that is written out in lib is linear', () => {
  const slow = globSync('lib/**/*.{ts,tsx}').flatMap((file) =>
    patternsIn(file).flatMap((pattern) => {
      const input = slowInputOf(pattern);
      return input ? `${file}: ${pattern} on ${JSON.stringify(input)}` : [];
    }),
  );
  // To mend one, bound the repeat, or let it start only where its run does: /(?<!\s)\s+$/.
  expect(slow).toEqual([]);
}, 120_000);

const clean = (text) => new StandIns('key').maskEmails(redact(text));

test.each(WORST_INPUTS)('redaction is linear in %j followed by %j over and over', (...pump) => {
  expect(isLinear(clean, pumped(pump), 1500)).toBe(true);
});

test('redaction is linear in any repeated mix of the pieces that its patterns look for', async () => {
  const pieces = fc.constantFrom(
    ...'password secrets token value name bearer curl mysql eyJ sk- ghp_ -u -p -- :// %40 aB3 a 1'.split(' '),
    ...'=:*-"\'\\{}<>/@.,|& \n',
  );
  const text = (minLength) => fc.array(pieces, { minLength, maxLength: 5 }).map((some) => some.join(''));
  const property = fc.property(text(0), text(1), text(0), (...pump) => isLinear(clean, pumped(pump), 600));
  await fc.assert(property, { seed: SEED, numRuns: 80 });
}, 120_000);

import { type JSONValue, register, search, TYPE_ANY } from '@jmespath-community/jmespath';
import type { CallArguments } from '../catalog/operation.ts';
import { clip, isEmpty } from '../catalog/results/fields.ts';
import { isJsonObject, type JsonObject } from '../domain/json.ts';

/** What a rule's expressions see: `path`, `query`, `body` and each read by its name. */
export type Facts = JsonObject;

const EXPRESSION = /\{\{((?:(?!\{\{).)+?)\}\}(?!\})/gs;
const ONE_EXPRESSION = /^\{\{((?:(?!\{\{).)+)\}\}$/s;
const VALUE_LENGTH = 160;

const DURATION = /^P(?:(\d+)Y)?(?:(\d+)D)?(?:T(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?)?$/;
const SECONDS_IN = [365 * 86_400, 86_400, 3600, 60, 1];

// Consoles give a limit as an ISO 8601 duration and the time taken in seconds, which JMESPath alone cannot compare.
register(
  'seconds',
  ([duration]) =>
    DURATION.exec(String(duration))
      ?.slice(1)
      .reduce((sum, part = '0', unit) => sum + Number(part) * (SECONDS_IN[unit] ?? 0), 0) ?? null,
  [{ types: [TYPE_ANY] }],
);

// Some consoles filter by seconds since 1970, and not by an ISO time.
register('epoch', ([time]) => (typeof time === 'string' ? Date.parse(time) / 1000 : null), [{ types: [TYPE_ANY] }]);

/** Consoles give a time as ISO text, or as seconds or milliseconds since 1970. */
export function millisecondsOf(time: unknown): number | undefined {
  const count = typeof time === 'number' || /^[\d.]+$/.test(String(time)) ? Number(time) : undefined;
  const milliseconds = count === undefined ? Date.parse(String(time)) : count < 1e11 ? count * 1000 : count;
  return milliseconds > 0 ? milliseconds : undefined;
}

function ageOf(time: unknown): number | null {
  const then = millisecondsOf(time);
  return then === undefined ? null : (Date.now() - then) / 1000;
}

function elapsedSince(time: unknown): string | null {
  const seconds = ageOf(time);
  if (seconds === null) return null;
  if (seconds < 120) return `${Math.max(0, Math.round(seconds))} s`;
  if (seconds < 7200) return `${Math.round(seconds / 60)} min`;
  return seconds < 172_800 ? `${Math.round(seconds / 3600)} h` : `${Math.round(seconds / 86_400)} days`;
}

// What is late or stuck is so by the clock: the seconds since a time, the same in words, and the time so many seconds ago.
register('age', ([time]) => ageOf(time), [{ types: [TYPE_ANY] }]);
register('elapsed', ([time]) => elapsedSince(time), [{ types: [TYPE_ANY] }]);
register('ago', ([seconds]) => new Date(Date.now() - Number(seconds) * 1000).toISOString(), [{ types: [TYPE_ANY] }]);

export function factsOf({ parameters, body }: CallArguments): Facts {
  return { path: parameters?.path ?? {}, query: parameters?.query ?? {}, body: body ?? {} };
}

export function evaluate(expression: string, facts: Facts | JSONValue): unknown {
  return search(facts as JSONValue, expression);
}

/** JMESPath's truth: zero is true, and anything empty is false. */
export function holds(condition: string | undefined, facts: Facts | JSONValue): boolean {
  const value = condition === undefined || evaluate(condition, facts);
  return value !== false && !isEmpty(value);
}

export function asText(value: unknown): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}

/** A sentence for a card. A value stays short and on its line, so that it cannot pass for the card's own words. */
export function fillSentence(template: string, facts: Facts): string {
  return template.replace(EXPRESSION, (_, expression: string) => {
    const value = evaluate(expression, facts);
    if (value === null) return '(unknown)';
    return clip([value].flat().map(asText).join(', ').replace(/\s+/g, ' '), VALUE_LENGTH);
  });
}

/** A string that is one expression keeps the type of its value. */
export function fillValue(template: unknown, facts: Facts): unknown {
  if (Array.isArray(template)) return template.map((item) => fillValue(item, facts));
  if (isJsonObject(template)) {
    return Object.fromEntries(Object.entries(template).map(([name, item]) => [name, fillValue(item, facts)]));
  }
  if (typeof template !== 'string') return template;
  const whole = ONE_EXPRESSION.exec(template)?.[1];
  if (whole !== undefined) return evaluate(whole, facts);
  return template.replace(EXPRESSION, (_, expression: string) => asText(evaluate(expression, facts) ?? ''));
}

import { choosesRows } from '../../catalog/arguments/place-arguments.ts';
import type { ArgumentOutline } from '../../catalog/operation.ts';
import { phraseOf, wordsOf } from '../../catalog/words.ts';
import { isJsonObject, type JsonObject } from '../../domain/json.ts';
import type { MenuItem } from './menu.ts';
import type { Turn } from './turn.ts';

const AN_ID = /(^| )(ids?|uuid|uid|guid)$/;
const A_TIME = /^\d{4}-\d\d-\d\d[T ]\d/;
const BORDER = '[\\p{L}\\p{N}_-]';
/** Enough of a word to know it in another form: "pause" and `is_paused`. */
const STEM_LENGTH = 5;

export const turnsPages = (name: string): boolean =>
  /^((page |per )?(limit|offset|page|size|cursor|token)|max results|(order|sort)( by)?)$/.test(phraseOf(name));

const isId = ({ name, place }: ArgumentOutline): boolean => place === 'path' || AN_ID.test(phraseOf(name));
const escaped = (text: string): string => text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&');
const holdsWhole = (text: string, value: string): boolean =>
  new RegExp(`(?<!${BORDER})${escaped(value)}(?!${BORDER})`, 'iu').test(text);
const stemsOf = (name: string): string[] =>
  wordsOf(name).flatMap((word) => (word.length > 2 ? word.replace(/s$/, '').slice(0, STEM_LENGTH) : []));

/** Whether the person's words name the argument, or one of its choices. */
export function isNamedIn(said: string, { name, values = [] }: ArgumentOutline): boolean {
  const stems = stemsOf(name);
  const isCalled = stems.length > 0 && stems.every((stem) => said.toLowerCase().includes(stem));
  return isCalled || values.some((value) => holdsWhole(said, String(value)));
}

/** The words of a message that can only be names, such as `oven_3`. */
export const namesIn = (said: string): string[] =>
  said
    .split(/[\s,;()"'`?!]+/)
    .map((word) => word.replace(/[.:]$/, ''))
    .filter((word) => /\p{L}_[\p{L}\p{N}]|\p{L}-\p{N}|\p{L}{3}-\p{L}{3}/u.test(word));

/** Asked for "the run", a small model opens the list of runs. So that list is left out until it has read something. */
export function screensFor({ said, steps }: Turn, screens: readonly string[]): string[] {
  const words = new Set(wordsOf(said));
  const idOf = (screen: string): string => screen.split('(', 1)[0] ?? '';
  return screens.filter((screen) => {
    const plural = wordsOf(idOf(screen)).at(-1) ?? '';
    const isList = screens.some((other) => `${idOf(other)}s` === idOf(screen));
    return steps.length > 0 || !isList || words.has(plural) || !words.has(plural.slice(0, -1));
  });
}

/** The same with no time in it, at any depth. A filter that held only times goes too. */
export function withoutTimes(given: JsonObject): JsonObject {
  return Object.fromEntries(
    Object.entries(given).flatMap(([name, value]) => {
      if (typeof value === 'string' && A_TIME.test(value)) return [];
      if (!isJsonObject(value) || Object.keys(value).length === 0) return [[name, value]];
      const inner = withoutTimes(value);
      return Object.keys(inner).length > 0 ? [[name, inner]] : [];
    }),
  );
}

/** What a call's arguments may rest on. A small model fills in whatever it is shown, and makes up ids. */
export class Grounds {
  readonly #turn: Turn;
  readonly #open: Record<string, string>;

  constructor(turn: Turn, open: Record<string, string>) {
    this.#turn = turn;
    this.#open = open;
  }

  /** The open run's id is not its deployment's. */
  #isOpen(item: MenuItem, name: string, value: string): boolean {
    const slot = phraseOf(`${item.route?.split(`{${name}}`)[0] ?? ''} ${name}`);
    return Object.entries(this.#open).some(
      ([own, id]) => id === value && (own === name || stemsOf(own).every((stem) => slot.includes(stem))),
    );
  }

  #isKnown(item: MenuItem, name: string, value: string): boolean {
    const { typed, read, steps } = this.#turn;
    if (value === name) return false;
    if (this.#isOpen(item, name, value) || holdsWhole(`${item.about ?? ''}\n${read}`, value)) return true;
    // What the person typed may be a name, which the console then does not take as an id.
    const hasFailed = steps.some(({ written, isMistake }) => isMistake && written.includes(JSON.stringify(value)));
    // A page opens whatever its address holds, so there a mere name would go unnoticed.
    return holdsWhole(typed, value) && !hasFailed && (item.role !== 'move' || /\d/.test(value));
  }

  /** The first id that neither the person, the screen nor the console has given. */
  madeUpId(item: MenuItem, given: JsonObject): ArgumentOutline | undefined {
    return item.takes?.find((one) => {
      const values = isId(one) && !one.values?.length ? [given[one.name] ?? []].flat() : [];
      return values.some((value) => typeof value !== 'object' && !this.#isKnown(item, one.name, String(value)));
    });
  }

  #isUnasked(item: MenuItem, one: ArgumentOutline, given: JsonObject): boolean {
    const value = given[one.name];
    const isGiven = [value].flat().every((part) => this.#isKnown(item, one.name, String(part)));
    if (item.role === 'read') {
      if (value === null || value === '' || value === one.name) return true;
      const isTyped = holdsWhole(`${this.#turn.typed} ${item.about ?? ''}`, String(value));
      return turnsPages(one.name) && !one.values?.length && !isTyped;
    }
    // Without a filter or an id, a write would reach further.
    if (one.place !== 'body' || isId(one) || choosesRows(`${item.route} ${one.name}`)) return false;
    const isAlone = !item.takes?.some((other) => other !== one && !isId(other) && other.name in given);
    const isNamed = isNamedIn(`${this.#turn.typed} ${item.about ?? ''}`, one);
    return (value === null || (typeof value === 'string' && !isGiven)) && !one.values?.length && !isAlone && !isNamed;
  }

  /** Without the optional arguments that nobody asked for. */
  tidied(item: MenuItem, given: JsonObject): JsonObject {
    const isKept = (name: string): boolean => {
      const one = item.takes?.find((other) => other.name === name);
      return !one || one.required || !this.#isUnasked(item, one, given);
    };
    return Object.fromEntries(Object.entries(given).filter(([name]) => isKept(name)));
  }
}

import type { ArgumentOutline } from '../../catalog/operation.ts';
import { phraseOf, wordsOf } from '../../catalog/words.ts';
import { isJsonObject, type JsonObject } from '../../domain/json.ts';
import type { MenuItem } from './menu.ts';
import type { Turn } from './turn.ts';

const AN_ID = /(^| )(ids?|uuid|uid|guid)$/;
const A_TIME = /^\d{4}-\d\d-\d\d[T ]\d/;
const PLACES_PAGE = /^((page )?(offset|cursor|token)|page|(order|sort)( by)?)$/;
const SIZES_PAGE = /^((page )?(limit|size)|per page|max results)$/;
const BORDER = '[\\p{L}\\p{N}_-]';
/** Enough of a word to know it in another form: "pause" and `is_paused`. */
const STEM_LENGTH = 5;

export const turnsPages = (name: string): boolean =>
  PLACES_PAGE.test(phraseOf(name)) || SIZES_PAGE.test(phraseOf(name));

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
    .split(/[^\p{sc=Latin}\d_.:+-]+/u)
    .map((word) => word.replace(/^_|[.:_]$/g, ''))
    .filter((word) => /\p{L}_[\p{L}\d]|\p{L}-\d|\p{L}{3}-\p{L}{4}/u.test(word));

/** Whether a diagnosis was asked of something by its number. What is open must not then stand in for it. */
export const namesByNumber = ({ said, steps: [first] }: Turn): boolean =>
  namesIn(said).some((name) => /\d/.test(name) && first?.written.includes(JSON.stringify(name)));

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
      // Once the list has been read, a PUT may make a thing under a new name.
      const isNew =
        item.route?.startsWith('PUT ') &&
        item.route.endsWith(`{${one.name}}`) &&
        this.#turn.steps.some(({ role }) => role === 'read');
      const values = isId(one) && !isNew && !one.values?.length ? [given[one.name] ?? []].flat() : [];
      return values.some((value) => typeof value !== 'object' && !this.#isKnown(item, one.name, String(value)));
    });
  }

  #isUnasked({ role, route, about = '' }: MenuItem, { name, values }: ArgumentOutline, value: unknown): boolean {
    // The person sees a write's arguments on its card, and any of them may be their own words put another way.
    if (role !== 'read') return false;
    if (value === null || value === '' || value === name) return true;
    const { typed, steps } = this.#turn;
    const isReadingOn = steps.some((step) => step.route === route && !step.isMistake);
    return (
      PLACES_PAGE.test(phraseOf(name)) &&
      !values?.length &&
      !isReadingOn &&
      !holdsWhole(`${typed} ${about}`, String(value))
    );
  }

  /** Without the optional arguments that nobody asked for, and in one order, so that a repeat is known. */
  tidied(item: MenuItem, given: JsonObject): JsonObject {
    const { takes = [] } = item;
    const kept = Object.entries(given).filter(([name, value]) => {
      const one = takes.find((other) => other.name === name);
      return !one || one.required || !this.#isUnasked(item, one, value);
    });
    const rank = (name: string): number => takes.findIndex((one) => one.name === name);
    return Object.fromEntries(kept.sort(([one], [other]) => rank(one) - rank(other)));
  }
}

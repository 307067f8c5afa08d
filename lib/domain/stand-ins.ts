import { mapStrings } from './json.ts';

/** Each stand-in, such as `person-3fa9c1d2e4b7`, with the name or email address that it stands for. */
export type People = Record<string, string>;

/** People who were first met together. */
export interface PeopleRow {
  conversationId: string;
  /** The connection whose result named them. Absent for files and messages. */
  source?: string;
  people: People;
}

/** Follows the stand-in of an email address, so that it still passes for one. */
export const MASKED_DOMAIN = 'masked.invalid';
const STAND_IN = /(person-[\da-f]{12})(?:(@|%40)masked\.invalid)?/g;
const WORD = /[^\s"]+/g;
const HOST = /\/\/|%2F%2F|\bwww\.|&#|\\/i;
const ADDRESS = /\/\/|%2F%2F|\bwww\.|\]\(|\bmailto:/i;

export function holdsStandIn(text: string): boolean {
  return text.includes('person-') && text.search(STAND_IN) >= 0;
}

export function standInsIn(data: unknown): string[] {
  return Array.from((JSON.stringify(data) ?? '').matchAll(STAND_IN), ([, standIn = '']) => standIn);
}

export interface Revealing {
  people: People;
  /** The one origin in whose addresses a real value may stand. */
  home?: string;
  /** For text in some format, in which a value has to stay text. */
  quote?(value: string): string;
}

/** Puts the real values back, except in an address: following a link must not hand them to its site. */
export function revealText(text: string, { people, home, quote = (value) => value }: Revealing): string {
  if (!holdsStandIn(text)) return text;
  // A name such as "Ops <ops@example.com>" was masked after its address was.
  const whole = (value: string): string => value.replace(STAND_IN, (found, inner: string) => people[inner] ?? found);
  return text.replace(WORD, (word) => {
    if (!word.includes('person-')) return word;
    const isHome = home !== undefined && word.startsWith(`${home}/`);
    const addressAt = word.slice(isHome ? home.length : 0).search(ADDRESS);
    const hasHost = HOST.test(word);
    if (isHome && addressAt >= 0) return word;
    return word.replace(STAND_IN, (found, standIn: string, at: string | undefined, index: number) => {
      const value = people[standIn];
      const isRecipient = at === '@' && word.endsWith('mailto:', index) && !hasHost;
      if (value === undefined || (addressAt >= 0 && addressAt < index && !isRecipient)) return found;
      return quote(isHome || at === '%40' ? encodeURIComponent(whole(value).toWellFormed()) : whole(value));
    });
  });
}

/** Keeps a real value from becoming a link or a tag in an export. */
export const inMarkdown = (value: string): string =>
  value.replace(/[\\`*[\]<>]|:(?=\/\/)/g, '\\$&').replace(/\s/g, ' ');

export function reveal<Data>(data: Data, revealing: Revealing): Data {
  return mapStrings(data, (text) => revealText(text, revealing));
}

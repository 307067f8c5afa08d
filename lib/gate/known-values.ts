import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';
import { type Fingerprint, type KnownSecrets, REDACTED } from '../domain/secrets.ts';

/** Anything shorter occurs everywhere by chance. */
const TAGGED_LENGTH = 4;
const TAG_BITS = 11;
/** A word or a small number, which is also found in names and sentences. */
const PLAIN = /^(?:[A-Z]?[a-z]{1,13}|[A-Z]{1,13}|\d{1,6}|.{1,5})$/s;
const JOINED_BEFORE = /(?:[\p{L}\p{N}_-]|\w[./])$/u;
const JOINED_AFTER = /^(?:[\p{L}\p{N}_-]|[./]\w)/u;
const SIGN_IN_BEFORE =
  /(?:\b(?:pass(?:word|wd|phrase|code)?|pwd?|pin|secret|token|key|credentials?|auth\w{0,12}|log(?:ging)? ?in|sign(?:ing)? ?in)\b[^\n]{0,40}|\w:)$/i;

function spellingsOf(value: string): string[] {
  if (PLAIN.test(value)) return [value];
  const base64 = btoa(Array.from(utf8ToBytes(value), (byte) => String.fromCharCode(byte)).join(''));
  const escaped = JSON.stringify(value).slice(1, -1);
  const encoded = encodeURIComponent(value.toWellFormed());
  return [...new Set([value, value.trim() || value, escaped, encoded, base64.replaceAll('=', '')])];
}

/** A few bits of a few characters: enough to skip nearly every place in a text, and too few to tell them. */
function tagAt(text: string, start: number): number {
  let tag = 0;
  for (let at = start; at < start + TAGGED_LENGTH; at++) tag = Math.imul(tag ^ text.charCodeAt(at), 0x9e3779b1);
  return tag >>> (32 - TAG_BITS);
}

const hashOf = (salt: string, text: string): string => bytesToHex(sha256(utf8ToBytes(salt + text)));

export function fingerprintsOf(value: string, salt: string): Fingerprint[] {
  return spellingsOf(value)
    .filter(({ length }) => length >= TAGGED_LENGTH)
    .map((text) => ({
      length: text.length,
      head: tagAt(text, 0),
      tail: tagAt(text, text.length - TAGGED_LENGTH),
      salt,
      hash: hashOf(salt, text),
      isPlain: PLAIN.test(text),
    }));
}

function standsAlone(text: string, start: number, end: number): boolean {
  return !JOINED_BEFORE.test(text.slice(Math.max(0, start - 2), start)) && !JOINED_AFTER.test(text.slice(end, end + 2));
}

/** Replaces `word` wherever it is not a part of a longer one. */
export function replaceAlone(text: string, word: string, replacement: string): string {
  return text.replaceAll(word, (_found, at: number) => (standsAlone(text, at, at + word.length) ? replacement : word));
}

function fingerprintRedactor(prints: readonly Fingerprint[]): (text: string) => string {
  const longestFirst = prints.toSorted((a, b) => b.length - a.length);
  const byHead = Map.groupBy(longestFirst, ({ head }) => head);

  function isAt(text: string, start: number, { length, tail, salt, hash, isPlain }: Fingerprint): boolean {
    const end = start + length;
    if (end > text.length || tagAt(text, end - TAGGED_LENGTH) !== tail) return false;
    // Otherwise a password such as "invoice" would take that word out of every conversation, and so give itself away.
    if (isPlain && !(standsAlone(text, start, end) && SIGN_IN_BEFORE.test(text.slice(Math.max(0, start - 60), start))))
      return false;
    return hashOf(salt, text.slice(start, end)) === hash;
  }

  return (text) => {
    let clean = '';
    let copied = 0;
    for (let at = 0; byHead.size > 0 && at + TAGGED_LENGTH <= text.length; at++) {
      const found = byHead.get(tagAt(text, at))?.find((print) => isAt(text, at, print));
      if (!found) continue;
      clean += text.slice(copied, at) + REDACTED;
      copied = at + found.length;
      at = copied - 1;
    }
    return clean + text.slice(copied);
  };
}

/** Redacts each known secret as it is, escaped or encoded. One that is a plain word stays where it is part of a name. */
export function valueRedactor({ values = [], fingerprints = [] }: KnownSecrets): (text: string) => string {
  const spellings = values.flatMap((value) => (value ? spellingsOf(value) : [])).sort((a, b) => b.length - a.length);
  const replacers = spellings.map((value) => {
    const isPlain = PLAIN.test(value);
    return (text: string): string => (isPlain ? replaceAlone(text, value, REDACTED) : text.replaceAll(value, REDACTED));
  });
  replacers.push(fingerprintRedactor(fingerprints));
  return (text) => replacers.reduce((rest, replace) => replace(rest), text);
}

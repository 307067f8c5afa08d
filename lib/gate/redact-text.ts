import {
  DESCRIBES_SECRET,
  GENERATED,
  holdsSecret,
  isHeldMark,
  JUDGED_LENGTH,
  type KnownSecrets,
  looksLikePassword,
  REDACTED,
  TYPED_ON_CARD,
  VALUE_FIELD,
} from '../domain/secrets.ts';
import { valueRedactor } from './known-values.ts';
import { redactRandom, redactShapes } from './secret-shapes.ts';

// Only a plain class of characters repeats without a bound: a group would overflow the engine's stack on a long line.
const COMMAND_PASSWORD =
  /(\bcurl\b[^\n]{0,200}? (?:-u ?|--user[ =])["']?[^\s:]{1,80}:|\bmysql\w{0,8} (?:[^\n]{0,200}? )?-p|\b(?:sshpass|(?:docker|podman|oc|az|registry) login) (?:[^\n]{0,200}? )??-p |\bredis-cli (?:[^\n]{0,200}? )?-a )\S+/g;
const QUOTED_PASSWORD = /(\b(?:password|identified by) (['"]))[^\s'",;)][^'"\n]{0,200}(?=\2)/gi;
/** "The password for db is x", or "set the token to x". What is merely sent "to" something names no value. */
const SAID =
  /\b(?:(pass(?:word|phrase))|token|secret|api key)(?: (?:for|of|on) \S{1,80})?(?: is| was|(?<=\b(?:set|reset|change|update|rotate)\b[^\n]{0,120}) to)? ["'`]?([^\s"'`]{6,200})/gi;
const NAMES_A_SECRET = /^[A-Z\d]{1,40}_[A-Z\d_]+$/;
const ELEMENT = /(<([\w:.-]{3,80})>)[^<]+(?=<\/)/g;
const COLOUR = /\p{Cc}\[[\d;]{0,40}[A-Za-z]/gu;
const SCHEME_TOKEN = /\b(bearer\s{1,4})(?=[a-z]{0,16}[\w.~+/-]{0,64}[\d._-]\w|[a-z]{20})[\w.~+/=-]{8}[\w.~+/=-]*/gi;
const NAMED = /(?<![\w.-])([\w.-]{2,80})(\\?["']?[ \t]{0,4}(?:=>|[:=]|%3D)[ \t]{0,4}|[ \t]+(?=[^\s-]))/g;
const QUOTE = /\\"|["']/y;
const BLOCK_START = /[|>][+-]?/y;
const BLOCK_LINE = /\r?\n[ \t]+[^\s:]+(?![^\r\n])/y;
const BARE_VALUE = /((?:bearer|basic|token) )?[^\s"'\\&,;{[][^\s"&]*/iy;
const NO_VALUE = /^(?:null|none|true|false|undefined|bearer|basic|token|\*)\W*$/i;
const FIRST_WORD = /^[\\"']{0,2}([^\s"'\\,;&]*)/;
const LABEL_BEFORE = /(?<=\b(?:name|key|variable)[\\"' ]{0,3}[:=][\\"' ]{0,4}([\w.-]{1,80})[\s\\"',]{1,80})/iy;
const LABEL_AFTER = /^\\?["'][^"'\n]*["'],[\s\\"']{0,80}(?:name|key|variable)[\\"' ]{0,3}[:=][\\"' ]{0,4}([\w.-]+)/i;
const SECRETS_IN_BRACES = /(?<=secrets\\?["']?[ \t]{0,4}(?:=>|[:=])[ \t]{0,4})\{/gi;
const SECRETS_IN_YAML = /:(?<=^( {0,40})\w{0,40}secrets:)(?=\r?\n)(?!\s{1,80}-)/gim;

/** Whether the name at `index` in `text` is given a secret. `ahead` is a bounded piece of what follows it. */
type Judge = (name: string, ahead: string, text: string, index: number) => boolean;

/** In `{name: "DB_PASSWORD", value: "x"}`, the value goes by the name beside it. */
const byName: Judge = (name, ahead, text, index) => {
  LABEL_BEFORE.lastIndex = index;
  const label = VALUE_FIELD.test(name) ? (LABEL_BEFORE.exec(text) ?? LABEL_AFTER.exec(ahead))?.[1] : undefined;
  return holdsSecret(label ?? name, FIRST_WORD.exec(ahead)?.[1]);
};

const inSecretsMap: Judge = (name, ahead) => !DESCRIBES_SECRET.test(name) && name !== 'file' && !ahead.startsWith('${');

function matchAt(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(text);
}

function closingQuote(text: string, start: number, quote: string): number {
  let at = start;
  while (at < text.length && text[at] !== '\n' && !text.startsWith(quote, at)) {
    at += quote === '"' && text[at] === '\\' ? 2 : 1;
  }
  return Math.min(at, text.length);
}

/** Where the value at `start` lies, inside its quotes or after its scheme. */
function valueSpan(text: string, start: number): [number, number] {
  const quote = matchAt(QUOTE, text, start)?.[0];
  if (quote) return [start + quote.length, closingQuote(text, start + quote.length, quote)];
  if (matchAt(BLOCK_START, text, start)) {
    let end = BLOCK_START.lastIndex;
    while (matchAt(BLOCK_LINE, text, end)) end = BLOCK_LINE.lastIndex;
    if (end > BLOCK_START.lastIndex) return [start, end];
  }
  const [value = '', scheme = ''] = matchAt(BARE_VALUE, text, start) ?? [];
  return [start + scheme.length, start + value.length];
}

/** `password=x`, `"api_key": "x"`, `--token x`. */
function redactNamedValues(text: string, isSecret: Judge): string {
  let clean = '';
  let copied = 0;
  for (const { 0: lead, 1: name = '', 2: separator = '', index } of text.matchAll(NAMED)) {
    const assigns = separator.trim() !== '' || name.startsWith('--');
    const start = index + lead.length;
    if (index < copied || !assigns || !isSecret(name, text.slice(start, start + JUDGED_LENGTH), text, index)) continue;
    const [from, to] = valueSpan(text, start);
    const value = text.slice(from, to);
    const isKept = !value || NO_VALUE.test(text.slice(start, to)) || value === TYPED_ON_CARD || isHeldMark(value);
    // A value that is kept is passed over too, or each name inside it would read it again.
    clean += isKept ? text.slice(copied, to) : text.slice(copied, from) + REDACTED;
    copied = to;
  }
  return clean + text.slice(copied);
}

function closingBrace(text: string, { index }: RegExpExecArray): number {
  let at = index + 1;
  for (let depth = 1; depth > 0 && at < text.length; at++) depth += Number(text[at] === '{') - Number(text[at] === '}');
  return at;
}

function endOfIndented(text: string, { index, 1: indent }: RegExpExecArray): number {
  let end = text.indexOf('\n', index);
  while (end >= 0 && text.startsWith(`\n${indent} `, end)) end = text.indexOf('\n', end + 1);
  return end < 0 ? text.length : end;
}

function redactMaps(text: string, opening: RegExp, endOf: typeof closingBrace): string {
  let clean = '';
  let copied = 0;
  for (const found of text.matchAll(opening)) {
    if (found.index < copied) continue;
    const end = endOf(text, found);
    clean += text.slice(copied, found.index) + redactNamedValues(text.slice(found.index, end), inSecretsMap);
    copied = end;
  }
  return clean + text.slice(copied);
}

function redactAssignments(text: string): string {
  if (!/pass|pw|secret|token|key|auth|cred|cookie|jwt|bearer|connection|_pat/i.test(text)) return text;
  const inBraces = redactMaps(redactNamedValues(text, byName), SECRETS_IN_BRACES, closingBrace);
  return redactMaps(inBraces, SECRETS_IN_YAML, endOfIndented);
}

function withoutSaidSecret(said: string, isPassword: string | undefined, word: string): string {
  const value = word.replace(/[.,;:)]$/, '');
  const isSecret = isPassword ? looksLikePassword(value) : GENERATED.test(value) && !/[/:=]/.test(value);
  if (!isSecret || NAMES_A_SECRET.test(value) || /^[[(]|=./.test(value)) return said;
  return said.slice(0, -word.length) + REDACTED + word.slice(value.length);
}

/** Redacts by value, by shape and by the name before a value. `field` is the name of the text as a whole. */
export function textRedactor(known: KnownSecrets = {}): (text: string, field?: string) => string {
  const redactValues = valueRedactor(known);
  function redactPlain(text: string, field?: string): string {
    const clean = redactShapes(redactValues(text))
      .replace(COMMAND_PASSWORD, `$1${REDACTED}`)
      .replace(QUOTED_PASSWORD, `$1${REDACTED}`)
      .replace(SAID, withoutSaidSecret)
      .replace(ELEMENT, (whole, tag: string, name: string) =>
        holdsSecret(name, whole.slice(tag.length)) ? tag + REDACTED : whole,
      );
    return redactRandom(redactAssignments(clean).replace(SCHEME_TOKEN, `$1${REDACTED}`), field);
  }
  return (text, field) => {
    // A coloured log puts escapes between a name and its value.
    const plain = text.replace(COLOUR, '');
    const clean = redactPlain(plain, field);
    return clean === plain ? text : clean;
  };
}

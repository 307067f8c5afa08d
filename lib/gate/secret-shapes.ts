import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import { namesAnId, REDACTED } from '../domain/secrets.ts';

/**
 * Shapes that secretlint lacks, or reports only when they are whole, as they seldom are in a log. Each starts at a
 * literal or a word's start, so a failed try is not repeated from the next character.
 */
const WHOLE_SECRETS = [
  /-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----[\s\S]*?(?:-----END [A-Z ]{1,50}-----|$)/,
  /(?<![\w-])eyJ[\w-]{8}[\w-]*\.[\w-]{8}[\w-]*\.[\w-]*/,
  /\b(?:AKIA|ASIA)[A-Z\d]{16}\b/,
  /\bAIza[\w-]{35}/,
  /\bya29\.[\w-]{20}[\w-]*/,
  /\b(?:gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|hf_|npm_|pn[ub]_|whsec_|[sr]k_(?:live|test)_)[\w-]{16}[\w-]*/,
  /(?<![\w-])sk-[\w-]{20}[\w-]*/,
  /(?<=\b[Cc]ookie: )[\w.-]{1,80}=[^\n"]+/,
  /(?<=hooks\.slack\.com\/services\/)[\w/]+/,
  /(?<=discord(?:app)?\.com\/api\/webhooks\/|\.webhook\.office\.com\/)[\w/@-]+/,
  /(?<=%3A%2F%2F[\w.-]{0,80}%3A)(?!\d{1,5}%2F)[\w.%!*~-]{1,256}?(?=%40)/,
  /(?<=\w:)[^\s:@"']{1,128}(?=@tcp\()/,
  /(?<=[?&](?:sig|signature|X-Amz-Signature|X-Goog-Signature)=)[\w%+/=-]+/,
  /(?<=https?:\/\/)[\w-]{24,256}(?=@)/,
];
const WHOLE_SECRET = new RegExp(WHOLE_SECRETS.map(({ source }) => source).join('|'), 'g');
/** The user may be an email address, and JSON may have escaped the slashes. */
const URL_PASSWORD = /(:\\?\/\\?\/[^\s:/?"']{0,256}:)(?!\d{1,5}(?:\\?\/|\?))(?:[^\s"']{1,256}|[^\s"'/]+)@/g;

/** The others read files, need more than one word, or let a comment in the text switch the scan off. */
const NOT_FOR_WORDS = /-(?:aws|gcp|basicauth|privatekey|database-connection-string|filter-comments)$/;
const LONG_WORD = /(?<![\w+/.-])[\w+/.-]{24}[\w+/.-]*={0,2}/g;
const MAX_TOKEN_LENGTH = 2000;
const ONLY_HEX = /^[\da-f-]+$/i;
/** Most long words in a log are paths and names, which have no such stretch. */
const UNBROKEN = /[A-Za-z\d]{12}/;

type Rule = (typeof rules)[number];
type Range = readonly [number, number];

let reported: Range[] = [];
// The rules are driven directly: secretlint's own engine is asynchronous, and builds a line index for each text.
const context = {
  createTranslator: () => () => undefined,
  report: ({ range }: { range: Range }) => reported.push(range),
} as unknown as Parameters<Rule['create']>[0];
const scanners = rules.filter(({ meta }) => !NOT_FOR_WORDS.test(meta.id)).map((rule) => rule.create(context, {}));

/** The rules see one word of bounded length at a time, so none of them can make the whole scan slower than linear. */
function withoutVendorToken(word: string): string {
  if (word.length > MAX_TOKEN_LENGTH || !UNBROKEN.test(word) || ONLY_HEX.test(word)) return word;
  reported = [];
  for (const { file } of scanners) void file?.({ content: word } as Parameters<NonNullable<typeof file>>[0]);
  if (reported.length === 0) return word;
  return word.slice(0, Math.min(...reported.flat())) + REDACTED + word.slice(Math.max(...reported.flat()));
}

/** Redacts what is a secret whatever stands around it. */
export function redactShapes(text: string): string {
  const clean = text.replace(WHOLE_SECRET, REDACTED).replace(LONG_WORD, withoutVendorToken);
  return clean.includes('@') ? clean.replace(URL_PASSWORD, `$1${REDACTED}@`) : clean;
}

/** Anything longer is a file. After a percent sign, it is part of an address. */
const BASE64 = /(?<![\w+/%-])[\w+/-]{32,512}(?![\w+/-])={0,2}/g;
const NAME_BEFORE = /(?<=(?<![\w-])([\w-]{1,80})([\\"']{0,2} {0,4}(?:=>|[:=])[ \\"'[]{0,6}|[ ,>]))/y;
/** After a dot, it is part of an address or a file's name, unless it is in a value such as `VENDOR=v1.…`. */
const NAME_BEFORE_PARTS = /(?<=(?<![\w-])([\w-]{1,80})([\\"']{0,2}(?:=|: ?)[\\"']{0,2})(?:[\w+-]{1,128}\.){1,3})/y;
const PATH_OR_DIGEST = /^(?:\/[a-z_-]{3,40}\/|\/?[a-z_-]{3,40}\/[a-z\d_-]{2,40}\/|sha\d{1,3}-)/;
const TELLS_OF_SECRET = /(?:key|token|secret|password|credentials?)$/i;
const READABLE = /[A-Z]?[a-z]{3,}|[A-Z][a-z]{2}|[\da-f]{8,}|(?<![A-Za-z\d])[A-Z\d]{2,}(?![A-Za-z\d])/g;
const UNSPEAKABLE = /^[^aeiouy\d]+$|[^aeiouy\d]{5}|q[^u]|[jvwxz]{2}/i;

function isEncodedText(word: string): boolean {
  const whole = word.slice(0, Math.floor(word.replaceAll('=', '').length / 4) * 4);
  const text = atob(whole.replaceAll('-', '+').replaceAll('_', '/'));
  return /[\s:{]/.test(text) && text.replace(/[\s -~]/g, '').length <= text.length / 10;
}

/** Generated text mixes both cases, and little of it reads as words, numbers or a hash. */
function looksRandom(word: string): boolean {
  const share = (pattern: RegExp): number => word.replace(pattern, '').length / word.length;
  const rarerCase = Math.min(share(/[^A-Z]/g), share(/[^a-z]/g));
  if (rarerCase < 0.07 || PATH_OR_DIGEST.test(word)) return false;
  const readable = (word.match(READABLE) ?? []).filter((part) => !UNSPEAKABLE.test(part)).join('');
  return readable.length < word.replace(/[/_-]/g, '').length * 0.65 && !isEncodedText(word);
}

/** Random characters are a secret unless they are called an id or a cursor. `field` names the text as a whole. */
export function redactRandom(text: string, field?: string): string {
  return text.replace(BASE64, (word: string, index: number) => {
    const isPart = text[index - 1] === '.';
    const before = isPart ? NAME_BEFORE_PARTS : NAME_BEFORE;
    before.lastIndex = index;
    const [, name, separator] = word === text ? [word, field, ':'] : (before.exec(text) ?? []);
    if (name === undefined ? isPart : namesAnId(name) || (isPart && word.includes('/'))) return word;
    // In a sentence, letters and digits alone are most often an id.
    const isClaimed =
      name !== undefined && (/[:=>]/.test(separator ?? '') || name.startsWith('--') || TELLS_OF_SECRET.test(name));
    return (isClaimed || word === text || /[+/=]/.test(word)) && looksRandom(word) ? REDACTED : word;
  });
}

import { DESCRIBES_SECRET, holdsSecret, JUDGED_LENGTH, VALUE_FIELD } from '../domain/secret-names.ts';
import { REDACTED } from '../domain/secrets.ts';

// Every pattern starts at a literal or a word's start and cannot backtrack far, so time is linear in the text.
const WHOLE_SECRETS = [
  /-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----[\s\S]*?(?:-----END [A-Z ]{1,50}-----|$)/,
  /(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/,
  /\b(?:AKIA|ASIA)[A-Z\d]{16}\b/,
  /\bAIza[\w-]{35}/,
  /\bya29\.[\w-]{20,}/,
  /\b(?:gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|hf_|npm_|pn[ub]_|whsec_|[sr]k_(?:live|test)_)[\w-]{16,}/,
  /(?<![\w-])sk-[\w-]{20,}/,
  /(?<=\b[Cc]ookie: )[\w.-]{1,80}=[^\n"]+/,
  /(?<=hooks\.slack\.com\/services\/)[\w/]+/,
  /(?<=[?&](?:sig|signature|X-Amz-Signature|X-Goog-Signature)=)[\w%+/=-]+/,
  /(?<=https?:\/\/)[\w-]{24,256}(?=@)/,
];
const WHOLE_SECRET = new RegExp(WHOLE_SECRETS.map(({ source }) => source).join('|'), 'g');
const URL_PASSWORD = /(:\/\/[^\s:/@"']{0,256}:)(?!\d+\/)[^\s"']{1,256}@/g;
const COMMAND_PASSWORD =
  /(\bcurl\b[^\n]{0,200}? (?:-u ?|--user[ =])["']?[^\s:]{1,80}:|\bmysql\w{0,8} (?:[^\n]{0,200}? )?-p)\S+/g;
const ELEMENT = /(<([\w:.-]{3,80})>)[^<]+(?=<\/)/g;
const COLOUR = /\p{Cc}\[[\d;]{0,40}[A-Za-z]/gu;
const SCHEME_TOKEN = /\b(bearer\s{1,4})(?=[a-z]{0,16}[\w.~+/-]{0,64}[\d._-]\w|[a-z]{20})[\w.~+/=-]{8,}/gi;
const NAMED = /(?<![\w.-])([\w.-]{2,80})(\\?["']?[ \t]{0,4}(?:=>|[:=])[ \t]{0,4}|[ \t]+(?=[^\s-]))/g;
const NAMED_VALUE =
  /(\\")(?:(?!\\").)+|(")(?:[^"\\\n]|\\.)+|(')[^'\n]+|[|>][+-]?(?:\r?\n[ \t]+[^\s:]+(?![^\r\n]))+|((?:bearer|basic|token) )?[^\s"'\\&,;{[][^\s"&]*/iy;
const NO_VALUE = /^(?:null|none|true|false|undefined|bearer|basic|token|\*+)\W*$/i;
const FIRST_WORD = /^[\\"']{0,2}([^\s"'\\,;&]*)/;
const LABEL_BEFORE = /(?<=\b(?:name|key|variable)[\\"' ]{0,3}[:=][\\"' ]{0,4}([\w.-]{1,80})[\s\\"',]{1,80})/iy;
const LABEL_AFTER = /^\\?["'][^"'\n]*["'],[\s\\"']{0,80}(?:name|key|variable)[\\"' ]{0,3}[:=][\\"' ]{0,4}([\w.-]+)/i;
/** In braces, or indented as in YAML. Neither needs its end, so neither is scanned twice. */
const SECRETS_MAPS = [
  /(?<=secrets\\?["']?[ \t]{0,4}(?:=>|[:=])[ \t]{0,4})\{(?:[^{}]+|\{[^{}]*\})*/gi,
  /:(?<=^( {0,40})\w{0,40}secrets:)(?!\s{1,80}-)(?:\r?\n\1 .*)+/gim,
];

/** Shorter values occur by chance, so they count only as a whole string. */
const MIN_EMBEDDED_LENGTH = 6;

/** Whether the name at `index` in `text` is given a secret. `ahead` is a bounded piece of what follows it. */
type Judge = (name: string, ahead: string, text: string, index: number) => boolean;

/** In `{name: "DB_PASSWORD", value: "x"}`, the value goes by the name beside it. */
const byName: Judge = (name, ahead, text, index) => {
  LABEL_BEFORE.lastIndex = index;
  const label = VALUE_FIELD.test(name) ? (LABEL_BEFORE.exec(text) ?? LABEL_AFTER.exec(ahead))?.[1] : undefined;
  return holdsSecret(label ?? name, FIRST_WORD.exec(ahead)?.[1]);
};

const inSecretsMap: Judge = (name, ahead) => !DESCRIBES_SECRET.test(name) && name !== 'file' && !ahead.startsWith('${');

/** `password=x`, `"api_key": "x"`, `--token x`. */
function redactNamedValues(text: string, isSecret: Judge): string {
  let clean = '';
  let copied = 0;
  for (const { 0: lead, 1: name = '', 2: separator = '', index } of text.matchAll(NAMED)) {
    const assigns = separator.trim() !== '' || name.startsWith('--');
    const start = index + lead.length;
    if (index < copied || !assigns || !isSecret(name, text.slice(start, start + JUDGED_LENGTH), text, index)) continue;
    NAMED_VALUE.lastIndex = start;
    const [value, ...openers] = NAMED_VALUE.exec(text) ?? [];
    if (value === undefined || NO_VALUE.test(value)) continue;
    clean += text.slice(copied, start) + openers.join('') + REDACTED;
    copied = NAMED_VALUE.lastIndex;
  }
  return clean + text.slice(copied);
}

function redactAssignments(text: string): string {
  if (!/pass|pw|secret|token|key|auth|cred|cookie|jwt|bearer|connection/i.test(text)) return text;
  const redactMap = (map: string): string => redactNamedValues(map, inSecretsMap);
  return SECRETS_MAPS.reduce((rest, map) => rest.replace(map, redactMap), redactNamedValues(text, byName));
}

function spellingsOf(value: string): string[] {
  const base64 = btoa(String.fromCharCode(...new TextEncoder().encode(value))).replace(/=+$/, '');
  return [value, JSON.stringify(value).slice(1, -1), encodeURIComponent(value.toWellFormed()), base64];
}

/** Redacts by pattern, and each of the known `values` wherever it stands. */
export function textRedactor(values: readonly string[]): (text: string) => string {
  const embedded = [...new Set(values.filter(({ length }) => length >= MIN_EMBEDDED_LENGTH).flatMap(spellingsOf))];
  embedded.sort((a, b) => b.length - a.length);
  function redactPlain(text: string): string {
    const clean = embedded
      .reduce((rest, value) => rest.replaceAll(value, REDACTED), text)
      .replace(WHOLE_SECRET, REDACTED)
      .replace(URL_PASSWORD, `$1${REDACTED}@`)
      .replace(COMMAND_PASSWORD, `$1${REDACTED}`)
      .replace(ELEMENT, (whole, tag: string, name: string) =>
        holdsSecret(name, whole.slice(tag.length)) ? tag + REDACTED : whole,
      );
    return redactAssignments(clean).replace(SCHEME_TOKEN, `$1${REDACTED}`);
  }
  return (text) => {
    if (text !== '' && values.includes(text)) return REDACTED;
    // A coloured log puts escapes between a name and its value.
    const plain = text.replace(COLOUR, '');
    const clean = redactPlain(plain);
    return clean === plain ? text : clean;
  };
}

import { isSecretName, REDACTED } from '../domain/secrets.ts';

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
const NAMED = /(?<![\w.-])([\w.-]{3,80})(\\?["']?[ \t]{0,4}(?:=>|[:=])[ \t]{0,4}|[ \t]+(?=[^\s-]))/g;
const NAMED_VALUE =
  /(\\")(?:(?!\\").)+|(")(?:[^"\\\n]|\\.)+|(')[^'\n]+|[|>][+-]?(?:\r?\n[ \t]+[^\s:]+(?![^\r\n]))+|((?:bearer|basic|token) )?[^\s"'\\&,;{[][^\s"&]*/iy;
const NO_VALUE = /^(?:null|none|true|false|undefined|bearer|basic|token|\*+)\W*$/i;

/** Shorter values occur by chance, so they count only as a whole string. */
const MIN_EMBEDDED_LENGTH = 6;

/** `password=x`, `"api_key": "x"`, `--token x`. */
function redactNamedValues(text: string): string {
  if (!/pass|pw|secret|token|key|auth|cred|cookie|jwt|bearer|connection/i.test(text)) return text;
  let clean = '';
  let copied = 0;
  for (const { 0: lead, 1: name = '', 2: separator = '', index } of text.matchAll(NAMED)) {
    const assigns = separator.trim() !== '' || name.startsWith('--');
    if (index < copied || !assigns || !isSecretName(name)) continue;
    NAMED_VALUE.lastIndex = index + lead.length;
    const [value, ...openers] = NAMED_VALUE.exec(text) ?? [];
    if (value === undefined || NO_VALUE.test(value)) continue;
    clean += text.slice(copied, index + lead.length) + openers.join('') + REDACTED;
    copied = NAMED_VALUE.lastIndex;
  }
  return clean + text.slice(copied);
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
      .replace(ELEMENT, (whole, tag: string, name: string) => (isSecretName(name) ? tag + REDACTED : whole));
    return redactNamedValues(clean).replace(SCHEME_TOKEN, `$1${REDACTED}`);
  }
  return (text) => {
    if (text !== '' && values.includes(text)) return REDACTED;
    // A coloured log puts escapes between a name and its value.
    const plain = text.replace(COLOUR, '');
    const clean = redactPlain(plain);
    return clean === plain ? text : clean;
  };
}

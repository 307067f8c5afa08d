import type { People } from './stand-ins.ts';

/** Stands for a secret in whatever comes back from a connection. */
export const REDACTED = '[redacted]';
/** Stands for a secret that code holds, and puts back into a parameter of the same name. */
export const HELD = /\[redacted-[a-z]{10}\]/;
export const isHeldMark = (text: string): boolean => HELD.exec(text)?.[0] === text;
/** Stands in a call for the value that the person types on the card. */
export const TYPED_ON_CARD = '[typed on the card]';

declare const sealed: unique symbol;
/** Has passed the outlet, which alone gives this type. Whatever sends something out asks for it. */
export type Sealed<Data> = Data & { readonly [sealed]: true };

export type Seal = <Data>(data: Data) => Promise<Data>;

/** Finds one spelling of a secret in a text, without holding it. `head` and `tail` are a few bits of each end. */
export interface Fingerprint {
  length: number;
  head: number;
  tail: number;
  salt: string;
  hash: string;
  isPlain: boolean;
}

export interface KnownSecrets {
  /** Names of fields that hold secrets, besides those that say so themselves. */
  fields?: readonly string[];
  values?: readonly string[];
  /** Of what has been typed on cards. */
  fingerprints?: readonly Fingerprint[];
}

/** What the outlet keeps: this browser's key and fingerprints, and one conversation's people. */
export interface Vault {
  readKey(): Promise<string>;
  readFingerprints(): Promise<Fingerprint[]>;
  addFingerprints(added: readonly Fingerprint[]): Promise<void>;
  readPeople(source?: string): Promise<People>;
  addPeople(people: People, source?: string): Promise<void>;
}

/** `apiKey`, `API_KEY` and `api-key` all give `api key`. */
function spaced(name: string): string {
  return name
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .replace(/[^a-z\d]+/g, ' ')
    .trim();
}

const SECRET_ENDINGS = [
  'password|^passwords|passwd|passphrase|passcode|secret|token',
  ' (?:pass|pw)',
  '\\b(?:pwd|credentials?|authorization|cookie|jwt|bearer)',
  '\\b(?:api|access|account|private|secret|signing|encryption|fernet|license|master|ssh|hmac|app|client|auth) ?key',
  '\\b(?:authorization header|auth string|connection string|keyfile dict)',
];
const SECRET_NAME = new RegExp(
  `(?:${SECRET_ENDINGS.join('|')})(?: (?:value|hash|b64|base64|base|pem|data|encrypted|\\d+))?$`,
);
const ONLY_LOOKS_SECRET =
  /\b(?:page|next|continuation|cursor|sync|idempotency|per|first|is|has) (?:token|secret)$|\b(?:proxy|\w*cgi|uwsgi|by|first|second|single|multi|tests?|checks?|num|n|total|must|should|did|to|on) pass$/;

/** Says which of several it is, as in `DB_PASSWORD_OLD`. */
const QUALIFIER = /(?: (?:prod|production|staging|stage|dev|test|live|old|new|backup|primary|secondary|v\d)){1,2}$/;

/** Only a name's ending counts, so `secret_name` and `max_tokens` are not secrets. */
export function isSecretName(name: string): boolean {
  const words = spaced(name).replace(QUALIFIER, '');
  return SECRET_NAME.test(words) && !ONLY_LOOKS_SECRET.test(words);
}

/** Whether a value holds our placeholder, or the asterisks with which consoles mask secrets themselves. */
export function holdsPlaceholder(value: unknown): boolean {
  return /(?:\[|%5B)redacted(?:\]|%5D)|"\*{3,64}\\*"|:\*{3,64}@/i.test(JSON.stringify(value) ?? '');
}

/** A key that finds or orders something, and opens nothing. */
const LOOKUP_KEY =
  /(?:^|[_.-])(?:partition|sort|range|hash|row|foreign|unique|composite|cache|task|dynamic|idempotency|dedupe?|lock|concurrency|group|shard|object|s3|asset|artifact|xcom|variable|project|issue|public|publishable)[_.-]?key$/i;
const KEY = /[\w.-][_.-](?:key|Key|KEY)$|[a-z\d]Key$/;
/** A primary or routing key is a secret at some vendors and a column or topic elsewhere, so its value decides. */
const ENVIRONMENT_NAME = /(?:(?<!PRIMARY|ROUTING)_KEY|_PASS|DBPASS|DBPWD)$/;
export const GENERATED = /(?=[a-z]{0,15}\d)(?=\d{0,15}[a-z])[a-z\d]{16}/i;
/** A number, a date, an address, a file or a reference to a variable. */
const PLAIN = /^(?:\d{1,10}$|\d{4}-\d\d-\d\d|https?:\/\/|[\w.~=-]*\/[\w./=-]*\.[a-z]{2,7}$|\$\{)/;

/** Names under which random characters find something. A token that is a secret has been told by its name before. */
const ID_NAME =
  /(?:^| )(?:(?:u|uu|gu|o)?ids?|cursor|token|page|next|prev|previous|after|before|start|marker|offset|bookmark|scroll|continue|continuation|evaluated key|sha\d*|md5|h1|hash|digest|checksum|e ?tag|fingerprint|integrity|base64|rsa|ed25519|nistp\d+|commit|revision|version|ref|tag|name|slug|path|file|url|href|request|trace|span|run|job|task)$/;

export const JUDGED_LENGTH = 200;
export const VALUE_FIELD = /^(?:val|value|plaintext)$/i;
export const SECRETS_FIELD = /secrets$/i;
/** Fields that tell of a secret without giving it away. */
export const DESCRIBES_SECRET = /^(?:id|names?|type|description|count|total|(?:created|updated)(?:_at|At))$/;

/** A secret's word that does not end its name, as in `TOKEN_GITHUB` or `api_keys`. */
const MENTIONS_SECRET = /(?:^|[_.-])(?:(password|passwd)|secret|token|api_?keys?|pat)(?:[_.-]|$)/i;

/** Letters with digits or signs, as few words have. */
export function looksLikePassword(value: string): boolean {
  return /^\S{6,200}$/.test(value) && /[a-z]/i.test(value) && /[\d!#$%^*+]/.test(value) && !PLAIN.test(value);
}

/** For a name that does not settle the matter, such as `STRIPE_KEY` or `stripeKey`. */
export function isLikelySecret(name: string, value: unknown): boolean {
  if (typeof value !== 'string') return false;
  const start = value.slice(0, JUDGED_LENGTH);
  const isEnvironment = ENVIRONMENT_NAME.test(name);
  if (isEnvironment || KEY.test(name)) {
    if (LOOKUP_KEY.test(name.replace(/([a-z\d])([A-Z])/g, '$1_$2'))) return false;
    return !PLAIN.test(start) && (isEnvironment || GENERATED.test(start));
  }
  const [mention, ofPassword] = MENTIONS_SECRET.exec(name) ?? [];
  if (!mention || namesAnId(name) || /(?:address|owner|user|by)$/i.test(name) || PLAIN.test(start)) return false;
  return GENERATED.test(start) || (Boolean(ofPassword) && name === name.toUpperCase() && looksLikePassword(start));
}

export function namesAnId(name: string): boolean {
  const words = spaced(name);
  return !isSecretName(name) && (ID_NAME.test(words) || LOOKUP_KEY.test(words.replaceAll(' ', '_')));
}

export function holdsSecret(name: string, value: unknown): boolean {
  return isSecretName(name) || isLikelySecret(name, value);
}

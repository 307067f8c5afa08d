import { isSecretName, spaced } from './secrets.ts';

/** A key that finds or orders something, and opens nothing. */
const LOOKUP_KEY =
  /(?:^|[_.-])(?:partition|sort|range|hash|row|foreign|unique|composite|cache|task|dynamic|idempotency|dedupe?|lock|concurrency|group|shard|object|s3|asset|artifact|xcom|variable|project|issue|public|publishable)[_.-]?key$/i;
const KEY = /[\w.-][_.-](?:key|Key|KEY)$|[a-z\d]Key$/;
/** A primary or routing key is a secret at some vendors and a column or topic elsewhere, so its value decides. */
const ENVIRONMENT_NAME = /(?:(?<!PRIMARY|ROUTING)_KEY|_PASS|DBPASS|DBPWD)$/;
const GENERATED = /(?=[a-z]{0,15}\d)(?=\d{0,15}[a-z])[a-z\d]{16}/i;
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

/** For a name that does not settle the matter, such as `STRIPE_KEY` or `stripeKey`. */
export function isLikelySecret(name: string, value: unknown): boolean {
  const isEnvironment = ENVIRONMENT_NAME.test(name);
  if (typeof value !== 'string' || !(isEnvironment || KEY.test(name))) return false;
  if (LOOKUP_KEY.test(name.replace(/([a-z\d])([A-Z])/g, '$1_$2'))) return false;
  const start = value.slice(0, JUDGED_LENGTH);
  return !PLAIN.test(start) && (isEnvironment || GENERATED.test(start));
}

export function namesAnId(name: string): boolean {
  const words = spaced(name);
  return !isSecretName(name) && (ID_NAME.test(words) || LOOKUP_KEY.test(words.replaceAll(' ', '_')));
}

export function holdsSecret(name: string, value: unknown): boolean {
  return isSecretName(name) || isLikelySecret(name, value);
}

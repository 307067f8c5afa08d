import { type Field, payloadFields } from '../../catalog/schema/payload.ts';
import type { Wording } from '../../catalog/wording.ts';
import type { JsonObject } from '../../domain/json.ts';
import type { Unclassified } from '../operation.ts';

const KEY_KINDS = 'api|access|secret|private|unlock|recovery|master|encryption|license|client|edge|global';
/** A name for a secret itself. */
const SECRET = new RegExp(
  `\\b(token|secret|password|passphrase|jwt|kube ?config|(${KEY_KINDS}) ?key( data)?|(recovery|backup) (codes?|link)|join tokens|connection string)$`,
);
const NOT_SECRET =
  /^(has|is|use|include|require|allow)\b|\b(page|next|continuation|pagination|sync|file|csrf|task|conflict|masked|display|hashed) (\w+ )?(token|key)$/;
/** So plainly a way in that no console returns it in passing. */
const WAY_IN = /\b((join|access|refresh|bearer|root|registration) tokens?|(private|unlock) ?key|kube ?config)$/;
const CREDENTIALS = new RegExp(`\\b(tokens?|secrets?|credentials?|creds|(${KEY_KINDS}) ?keys?)$|creds$`);
const SECRET_VALUE = /^((string |secret )?(data|value)|plaintext|credentials)$/;
const TOKENS = /\b(token|(api|access) ?key)s?$/;
const SAYS_IT_REVEALS =
  /^(reveal|decrypt)|^(get|read|fetch|download|generate)s?\b.*\b(private key|kube ?config)|^(create|generate|issue)s? (\w+ ){0,4}(token|(api|recovery) key)($| for)/;
const REVEALS =
  /\b(reveal|decrypt|unmask|unseal)\b|^(view|show) (\w+ )?key$|key ?gen$|^generate (\w+ )?key|^heap ?dump$/;
const FEW_FIELDS = 4;
const SMALL_THING = 12;

function isSecret({ name, shape }: Field): boolean {
  const couldBeText = !shape.types.some((type) => /boolean|integer|number/.test(type)) && !shape.keywords.enum;
  return couldBeText && ((SECRET.test(name) && !NOT_SECRET.test(name)) || shape.keywords.format === 'password');
}

function mintsSecret({ method, body }: Unclassified, { segments, last, endsInId }: Wording): boolean {
  if (endsInId || /^(revoke|delete|validate|verify|check)\b/.test(last)) return false;
  if (method === 'POST' && /^list (keys|secrets|credentials)$/.test(last)) return true;
  if (/^(rotate|regenerate|refresh|renew)\b/.test(last)) return segments.some((one) => CREDENTIALS.test(one));
  return (method === 'POST' && TOKENS.test(last)) || (SECRET.test(last) && !body);
}

/**
 * Whether the point of an operation is to hand over a secret. One that a larger thing holds in passing, such as a
 * connection's password, is left to redaction.
 */
export function revealsSecret(operation: Unclassified, wording: Wording, document: JsonObject): boolean {
  const { method, response, body } = operation;
  const { segments, last, endsInId, sentence } = wording;
  if (method === 'DELETE' || method === 'HEAD') return false;
  if (REVEALS.test(last) || SAYS_IT_REVEALS.test(sentence)) return true;
  const returned = payloadFields(document, response?.schema).filter(({ shape }) => shape.keywords.writeOnly !== true);
  const sent = new Set(payloadFields(document, body?.schema).map(({ name }) => name));
  const fresh = returned.filter(({ name }) => !sent.has(name));
  const secrets = fresh.filter(isSecret);
  const isSmall = returned.length <= SMALL_THING;
  // Among tokens a `key` is the token itself; among secrets it is a name.
  const returnsKey = fresh.some(({ name }) => name === 'key') && segments.slice(-2).some((one) => TOKENS.test(one));
  if (returnsKey || (secrets.length > 0 && CREDENTIALS.test(last))) return true;
  if (method !== 'GET') {
    const returnsNewKey = /\bkeys?$/.test(last) && fresh.some(({ name }) => name === 'key');
    return (secrets.length > 0 && isSmall) || returnsNewKey || mintsSecret(operation, wording);
  }
  return (
    (SECRET.test(last) && !endsInId && (isSmall || !last.endsWith('password'))) ||
    (CREDENTIALS.test(last) && returned.some(({ name }) => SECRET_VALUE.test(name))) ||
    secrets.some(({ name }) => (WAY_IN.test(name) && isSmall) || returned.length <= FEW_FIELDS)
  );
}

export function writesSecret({ body }: Unclassified, { segments }: Wording, document: JsonObject): boolean {
  return (
    segments.slice(-2).some((segment) => CREDENTIALS.test(segment)) ||
    payloadFields(document, body?.schema).some(isSecret)
  );
}

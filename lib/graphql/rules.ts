// The general rules, as they apply to the names and types of a GraphQL schema.
import {
  type GraphQLField,
  type GraphQLNamedType,
  getNamedType,
  isInputObjectType,
  isInterfaceType,
  isObjectType,
  isScalarType,
} from 'graphql';
import { BILLING, CHANGING, DESTROYING, holding, SIGN_IN, WEIGHTY } from '../catalog/wording.ts';
import { phraseOf } from '../catalog/words.ts';
import type { Access } from '../domain/effect.ts';
import { isSecretName } from '../domain/secrets.ts';

export type Field = GraphQLField<unknown, unknown>;
export type Kind = 'query' | 'mutation';

const LAUNCHING = 'launch re_execute re_execution backfill';
const leading = (verbs: string): RegExp => new RegExp(`^${holding(verbs).source}`);
const CONFIRMS = holding(`${DESTROYING} ${WEIGHTY} ${LAUNCHING}`);
const LEADS_DESTROYING = leading(DESTROYING);
const LEADS_CHANGING = leading(`${DESTROYING} ${WEIGHTY} ${CHANGING}`);
/** A name that only starts like an act: `startTime`, `cancelReason`. */
const DESCRIBES = / (time|timestamp|at|date|count|ids?|status|state|reason|policy|type|url|requested|permissions?)$/;
const SIGNS_IN = holding(`${SIGN_IN} sudo token_auth`);
const SETS_PASSWORD = /\bpass(word|wd|phrase)\b(?! (polic|expiry|rule))/;
const REVEALS = holding('reveal decrypt decrypted unmask unmasked unseal plaintext');
const MINTS = /\b(create|generate|regenerate|issue|rotate|refresh|renew|exchange)\b/;
const WAY_IN = /\b(tokens?|jwt|(api|access|private) keys?)\b/;
const HOLDS_SECRETS = /\b(secrets?|credentials?|tokens?|(api|access|private) keys?)\b/;
const SECRET_VALUE = /^((string |secret )?(data|value)|content)$/;
const ERROR_TYPE = /(Error|Exception|Failure|Failed|Invalid|Conflict|NotFound|Unauthorized|Forbidden|Denied)$/;
const NOT_TEXT = ['Boolean', 'Int', 'Float'];

export const fieldsIn = (type: GraphQLNamedType | undefined): Field[] =>
  isObjectType(type) || isInterfaceType(type) ? Object.values(type.getFields()) : [];

const mayBeText = (type: GraphQLNamedType): boolean => isScalarType(type) && !NOT_TEXT.includes(type.name);

/** Whether a type or an operation is about secrets, so that its `value` is one. */
export const isAboutSecrets = (name: string): boolean => HOLDS_SECRETS.test(phraseOf(name));

/** Whether a field gives a secret away. `holder` names the type, and the field, that it is reached by. */
export function revealsSecret(holder: string, { name, type }: Field): boolean {
  const words = phraseOf(name);
  const named = getNamedType(type);
  if (REVEALS.test(words) && named.name !== 'Boolean') return true;
  if (!mayBeText(named)) return false;
  const isValue = SECRET_VALUE.test(words) || (words === 'key' && WAY_IN.test(phraseOf(holder)));
  return isSecretName(name.replace(/s$/, '')) || isSecretName(name) || (isValue && isAboutSecrets(holder));
}

/** Whether a field's name is an order, as in a schema that groups its mutations under one root field. */
export function soundsLikeAct(name: string): boolean {
  const words = phraseOf(name);
  return LEADS_CHANGING.test(words) && !DESCRIBES.test(words);
}

export const soundsDestructive = (name: string): boolean =>
  LEADS_DESTROYING.test(phraseOf(name)) && soundsLikeAct(name);

/** Many schemas answer a refusal as a member of a union, with no `errors`. */
export function isErrorType(type: GraphQLNamedType): boolean {
  const interfaces = isObjectType(type) ? type.getInterfaces() : [];
  return namesError(type.name) || interfaces.some(({ name }) => name.endsWith('Error'));
}

export const namesError = (typeName: string): boolean => ERROR_TYPE.test(typeName);

/** A root field's access by its name alone. When unsure, it asks. */
export function accessByName(kind: Kind, name: string): Access {
  const words = phraseOf(name);
  if (REVEALS.test(words)) return 'hidden';
  if (kind === 'query') {
    const signsIn = words.replace(SIGNS_IN, '').trim() === '';
    return signsIn ? 'hidden' : soundsDestructive(name) ? 'confirm' : 'read';
  }
  const isPersonal = [SIGNS_IN, SETS_PASSWORD, BILLING].some((pattern) => pattern.test(words));
  const publishesDraft = /\bpublish\b/.test(words) && /\bdrafts?\b/.test(words);
  if (isPersonal || publishesDraft || (MINTS.test(words) && WAY_IN.test(words))) return 'hidden';
  return CONFIRMS.test(words) || HOLDS_SECRETS.test(words) ? 'confirm' : 'write';
}

function takesFile({ args }: Field): boolean {
  const types = args.map(({ type }) => getNamedType(type));
  const inner = types.filter(isInputObjectType).flatMap((type) => Object.values(type.getFields()));
  const required = inner.filter(({ type }) => String(type).endsWith('!')).map(({ type }) => getNamedType(type));
  return [...types, ...required].some(({ name }) => name === 'Upload');
}

export function accessOf(kind: Kind, field: Field): Access {
  return takesFile(field) || revealsSecret('', field) ? 'hidden' : accessByName(kind, field.name);
}

/** An address whose last part says that it is a GraphQL endpoint. */
export const namesGraphql = (path: string): boolean => /(^|[/_.-])(graphql|gql)(\/v\d+)?\/?$/i.test(path);

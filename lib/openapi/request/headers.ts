import { shapeOf } from '../../catalog/schema.ts';
import { phraseOf } from '../../catalog/words.ts';
import { Failure } from '../../domain/failure.ts';
import { type JsonObject, listAt, objectAt, ownField } from '../../domain/json.ts';
import { isSecretName } from '../../domain/secrets.ts';
import type { Operation, Parameter } from '../operation.ts';
import { pathText, textOf } from './styles.ts';

export const TELLS_OF_IMPERSONATION =
  /impersonat|on behalf|\bas (?:an?|another|this|that|the) (?:\w+ )?user|\b(?:act|run)s? as\b/i;

const CREDENTIAL =
  /\b(auth\w*|credentials?|[cx]srf\w*|session\w*|signature|jwt|otp|totp|mfa|assertion|cert|registry config)\b|(?<!idempotency |partition |dedup |dedupe )key$/;
const IDENTITY =
  /\b(sudo|impersonat\w*|behalf|(act|acting|run) ?as|caller ?(object ?)?id|principal|actor|user(?! agent)|user(id|name)|uid|login|email|roles?|groups|admin)\b/;
/** Proxies and frameworks let these stand in for the method, the path or the sender. */
const ROUTING = /\b(method|forwarded|original|rewrite|override|real ip|client ip|envoy|middleware)\b/;
/** `fetch` drops these without a word, and OpenAPI gives `Accept` and `Content-Type` to the media types. */
const BROWSERS_OWN =
  /^(accept(-charset|-encoding)?|access-control-.*|connection|content-(length|type|encoding)|date|dnt|expect|host|keep-alive|origin|proxy-.*|referer|sec-.*|te|trailer|transfer-encoding|upgrade|user-agent|via)$/i;
const TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;

export type Withheld = 'credential' | 'impersonation' | 'browser';

/** Why a header or a cookie is no argument, if it is none. */
export function whyWithheld(
  document: JsonObject,
  { name, in: place, description = '' }: Parameter,
): Withheld | undefined {
  if (place === 'cookie') return 'credential';
  if (place !== 'header') return undefined;
  if (BROWSERS_OWN.test(name) || !TOKEN.test(name)) return 'browser';
  const words = phraseOf(name);
  const schemes = Object.values(objectAt(objectAt(document.components).securitySchemes)).map(objectAt);
  const signsIn = schemes.some((one) => one.in === 'header' && String(one.name).toLowerCase() === name.toLowerCase());
  if (IDENTITY.test(words) || ROUTING.test(words) || TELLS_OF_IMPERSONATION.test(description)) return 'impersonation';
  return signsIn || isSecretName(name) || CREDENTIAL.test(words) ? 'credential' : undefined;
}

export function settableHeaders(document: JsonObject, { parameters }: Operation): Parameter[] {
  return parameters.filter((one) => one.in === 'header' && !whyWithheld(document, one));
}

/** What a required header is sent with when the call gives none: its default, its only choice, or the first version. */
export function presetOf(document: JsonObject, { name, in: place, required, schema }: Parameter): unknown {
  if (place !== 'header' || !required) return undefined;
  const { keywords } = shapeOf(document, schema);
  const choices = listAt(keywords.enum);
  return keywords.default ?? (choices.length === 1 || /version$/i.test(name) ? choices[0] : undefined);
}

export function buildHeaders(document: JsonObject, operation: Operation, values: JsonObject): Record<string, string> {
  const entries = settableHeaders(document, operation).flatMap((parameter) => {
    const { name } = parameter;
    const value = ownField(values, name) ?? presetOf(document, parameter);
    if (value === undefined || value === null) return [];
    const text = pathText(name, value, parameter, textOf);
    if (/^[\x20-\x7e]*$/.test(text)) return [[name.toLowerCase(), text]];
    throw new Failure('bad_input', `parameters.header.${name} must be one line of plain ASCII.`);
  });
  return Object.fromEntries(entries);
}

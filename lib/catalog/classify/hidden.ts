import type { JsonObject } from '../../domain/json.ts';
import { isJsonType, MULTIPART_TYPE } from '../media-type.ts';
import { type Shape, shapeOf } from '../schema.ts';
import { payloadFields } from './payload.ts';
import { holding, startingWith, type Unclassified, type Wording } from './wording.ts';

const STREAM_TYPE = /event-stream|[.-]stream$|grpc/;
const STREAM_SEGMENT = /^(watch|stream|streaming|ws|websockets?|sse|follow|tail|wait|portforward)$/;
const STREAM_SENTENCE = /^(stream|watch|follow|subscribe|wait)s?\b|\b(websocket|server sent|long poll)/;
const FILE_TYPE = /octet-stream|tar|zip|pdf|^(image|audio|video)\//;
const SIGN_IN = 'log_in log_out log_off sign_in sign_out sign_up authenticate impersonate impersonation';
const SIGN_IN_SEGMENT = new RegExp(`^(${holding(SIGN_IN).source}( all| \\w+ sessions?)?|acs|slo|sudo)$`);
const SIGN_IN_POST = /^(auth|session|authorize|callback|recovery)$/;
const SIGN_IN_SENTENCE = startingWith(SIGN_IN);
const PASSWORD = /\bpass(word|wd|phrase)\b(?! (polic|expiry|rule))/;
const BILLING = holding('billing payment_methods? checkout_sessions? credit_cards?');
const DRAFT = /\bdrafts?\b/i;

export function streams(operation: Unclassified, wording: Wording): boolean {
  const { method, path, description, produces = [], upgrades, parameters } = operation;
  const types = produces.filter((type) => !type.includes('octet-stream'));
  if (upgrades || (types.some((type) => STREAM_TYPE.test(type)) && !types.some(isJsonType))) return true;
  if (parameters.some(({ name, schema }) => /^(stream|follow|watch)$/.test(name) && schema.default === true)) {
    return true;
  }
  // A write named "watch" or "attach" subscribes to a thing or joins two.
  if (method !== 'GET') return method === 'POST' && /^(wait|stream|portforward)$/.test(wording.last);
  return (
    wording.segments.some((segment) => STREAM_SEGMENT.test(segment)) ||
    /\/(attach|exec)$/.test(path) ||
    /\b(stream|follow)$|^follow\b/.test(wording.last) ||
    STREAM_SENTENCE.test(wording.sentence) ||
    /^\s*streams?\b/i.test(description)
  );
}

function isFile(document: JsonObject, { types, keywords }: Shape): boolean {
  if (types.includes('array')) return shapeOf(document, Object(keywords.items)).keywords.format === 'binary';
  return types.includes('file') || keywords.format === 'binary' || keywords.contentMediaType !== undefined;
}

export function uploads({ method, body }: Unclassified, { last, sentence }: Wording, document: JsonObject): boolean {
  if (!/^P/.test(method)) return false;
  const saysUpload = /\bupload\b/.test(last) || /^uploads?\b/.test(sentence);
  if (/\bupload url\b/.test(sentence)) return true;
  if (!body) return saysUpload;
  if (FILE_TYPE.test(body.mediaType)) return true;
  if (isFile(document, shapeOf(document, body.schema)))
    return body.required || saysUpload || isJsonType(body.mediaType);
  if (!body.mediaType.startsWith(MULTIPART_TYPE)) return saysUpload && !isJsonType(body.mediaType);
  const fields = payloadFields(document, body.schema);
  const files = fields.filter(({ shape }) => isFile(document, shape));
  // A form whose file is one option among many can be sent without it.
  return (
    saysUpload || files.some(({ required }) => required) || (files.length > 0 && files.length * 2 >= fields.length)
  );
}

/** Signs in or out, changes a password or billing, or publishes a draft: acts that the person does themselves. */
export function isPersonal(
  { method, summary, description }: Unclassified,
  { segments, last, sentence, endsInId }: Wording,
): boolean {
  const isNamedSignIn = (SIGN_IN_SEGMENT.test(last) && !endsInId) || /^log ?out$/.test(segments[0] ?? '');
  if (method === 'GET' || method === 'HEAD') {
    return (isNamedSignIn && !/^(get|list|retrieve)\b/.test(sentence)) || /^(callback|authorize|slo)$/.test(last);
  }
  return (
    isNamedSignIn ||
    (SIGN_IN_POST.test(last) && !endsInId) ||
    SIGN_IN_SENTENCE.test(sentence) ||
    (PASSWORD.test(last) && !endsInId && !segments.some((segment) => segment.startsWith('polic'))) ||
    /^(change|set|reset|update)s? (\w+ ){0,3}password$/.test(sentence) ||
    BILLING.test(segments.join(' ')) ||
    (/\bpublish/.test(`${last} ${sentence}`) && DRAFT.test(`${segments.join(' ')} ${summary} ${description}`))
  );
}

import { actionsIn, payloadFields } from '../catalog/schema/payload.ts';
import { type Shape, shapeOf } from '../catalog/schema.ts';
import {
  BILLING,
  CHANGING,
  DESTROYING,
  holding,
  SIGN_IN,
  startingWith,
  WEIGHTY,
  type Wording,
} from '../catalog/wording.ts';
import type { Access } from '../domain/effect.ts';
import type { JsonObject } from '../domain/json.ts';
import { revealsSecret, writesSecret } from './classify/secrets.ts';
import { isJsonType, MULTIPART_TYPE } from './media-type.ts';
import { type Unclassified, wordingOfPath } from './operation.ts';

const READING = `get list read fetch retrieve return show view find search filter count paginate lookup look_up browse
  describe inspect render preview validate lint compare calculate autocomplete`;

const DESTROYS = holding(DESTROYING);
const CONFIRMS = holding(`${DESTROYING} ${WEIGHTY}`);
const CHANGES = holding(`${DESTROYING} ${WEIGHTY} ${CHANGING}`);
const LEADS_DESTROYING = startingWith(DESTROYING);
const LEADS_CONFIRMING = startingWith(`${DESTROYING} ${WEIGHTY}`);
const LEADS_CHANGING = startingWith(`${DESTROYING} ${WEIGHTY} ${CHANGING} run request`);
const LEADS_READING = startingWith(READING);
const LEADS_LOOKING = startingWith(`${READING} check download export query whether`);
const READ_SEGMENT =
  /^(filter|search|count|list|paginate|lookup|find|validate|preview|autocomplete)\b|\b(search|count|history|diff|preview)$/;
const DRY_RUN = /\bdry ?run$/;
const LAUNCHED = /\b(backfills?|evals?|evaluations?|trainings?|fine ?tun\w+|rollouts?)( (\w+ )?(runs?|jobs?))?$/;
const SAYS_IT_LAUNCHES = /^(launch|start|run|trigger)\w* (\w+ ){0,3}(eval|train|backfill|fine ?tun)/;
/** Fetching work for a worker usually claims it. */
const HANDS_OUT_WORK = /\b(poll\w*|lease|dequeue|workers?|runners?|agents?|queue)\b/i;
const AND_DESTROYS = new RegExp(`\\b(and|or|then) ${DESTROYS.source}`);
const AND_CHANGES = new RegExp(`\\b(and|or|then) ${CHANGES.source}`);

/** For a GET: whether its wording shows that it destroys or changes something all the same. */
function effectOfGet({ last, sentence, name, endsInId }: Wording): 'confirm' | 'write' | undefined {
  const [firstWord = '', lastWord = firstWord] = [last.split(' ')[0], last.split(' ').at(-1)];
  const saysRead = LEADS_LOOKING.test(sentence) || (!sentence && LEADS_LOOKING.test(name));
  if (DESTROYS.test(lastWord) || LEADS_DESTROYING.test(sentence)) return 'confirm';
  // What stands behind a proxy is not in the document.
  if (last === 'proxy') return 'write';
  if (saysRead) return AND_CHANGES.test(sentence) ? 'write' : undefined;
  if (DESTROYS.test(firstWord) || LEADS_DESTROYING.test(name)) return 'confirm';
  // A generated name such as "run_list" starts with its resource, which may look like a verb.
  if (/\b(get|list|retrieve|read|inspect)$/.test(name) && !LEADS_CHANGING.test(sentence)) return undefined;
  if (CONFIRMS.test(lastWord) || LEADS_CONFIRMING.test(sentence)) return 'confirm';
  const mayLaunch = !sentence && !endsInId && /^(run|build|now)$/.test(last);
  return mayLaunch || CHANGES.test(lastWord) || LEADS_CHANGING.test(sentence) ? 'write' : undefined;
}

/** For any other method: whether its path or its words say that it only reads, and nothing says otherwise. */
function onlyReads({ method, description, response }: Unclassified, wording: Wording): boolean {
  const { segments, last, sentence, name, endsInId } = wording;
  if (method !== 'DELETE' && DRY_RUN.test(last) && !endsInId) return true;
  if (method !== 'POST') return false;
  const isContradicted =
    CHANGES.test(last) ||
    LEADS_CHANGING.test(sentence) ||
    CHANGES.test(name) ||
    AND_CHANGES.test(sentence) ||
    DESTROYS.test(segments.join(' '));
  if (isContradicted) return false;
  // "POST /messages/{id}/read" marks as read, and a free query may be SQL.
  if (/\b(read|sql|graphql|proxy)$/.test(last)) return false;
  if (READ_SEGMENT.test(last)) return true;
  // Summaries get copied between operations, so they count only where something comes back.
  if (!response || HANDS_OUT_WORK.test(description)) return false;
  return LEADS_READING.test(sentence) || /^\s*(query (for|the)|get)\b/i.test(description);
}

/** For a write: whether it destroys, launches something costly or is otherwise hard to take back. */
function isWeighty({ method, body }: Unclassified, wording: Wording, document: JsonObject): boolean {
  const { segments, last, sentence, name, endsInId } = wording;
  return (
    CONFIRMS.test(last) ||
    LEADS_CONFIRMING.test(sentence) ||
    DESTROYS.test(`${segments.join(' ')} ${name}`) ||
    AND_DESTROYS.test(sentence) ||
    /^(state|status)$/.test(last) ||
    segments.includes('proxy') ||
    (method === 'POST' && !endsInId && LAUNCHED.test(segments.slice(-2).join(' '))) ||
    [sentence, name].some((words) => SAYS_IT_LAUNCHES.test(words)) ||
    actionsIn(document, body?.schema).some((action) => CONFIRMS.test(action))
  );
}

const STREAM_TYPE = /event-stream|[.-]stream$|grpc/;
const STREAM_SEGMENT = /^(watch|stream|streaming|ws|websockets?|sse|follow|tail|wait|portforward)$/;
const STREAM_SENTENCE = /^(stream|watch|follow|subscribe|wait)s?\b|\b(websocket|server sent|long poll)/;
const FILE_TYPE = /octet-stream|tar|zip|pdf|^(image|audio|video)\//;
const SIGN_IN_SEGMENT = new RegExp(`^(${holding(SIGN_IN).source}( all| \\w+ sessions?)?|acs|slo|sudo)$`);
const SIGN_IN_POST = /^(auth|session|authorize|callback|recovery)$/;
const SIGN_IN_SENTENCE = startingWith(SIGN_IN);
const PASSWORD = /\bpass(word|wd|phrase)\b(?! (polic|expiry|rule))/;
const DRAFT = /\bdrafts?\b/i;

function streams(operation: Unclassified, wording: Wording): boolean {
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

function uploads({ method, body }: Unclassified, { last, sentence }: Wording, document: JsonObject): boolean {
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
function isPersonal(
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

const SAFE_METHODS = ['GET', 'HEAD', 'OPTIONS'];

/** An operation's access by general rules alone, from its method, path, wording and schemas. When unsure, it asks. */
export function classify(operation: Unclassified, document: JsonObject): Access {
  const wording = wordingOfPath(operation);
  if ([streams, uploads, isPersonal, revealsSecret].some((hides) => hides(operation, wording, document))) {
    return 'hidden';
  }
  if (SAFE_METHODS.includes(operation.method)) return effectOfGet(wording) ?? 'read';
  if (onlyReads(operation, wording)) return 'read';
  const alwaysAsks =
    operation.method === 'DELETE' || [isWeighty, writesSecret].some((weighs) => weighs(operation, wording, document));
  return alwaysAsks ? 'confirm' : 'write';
}

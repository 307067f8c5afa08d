import { isEmpty } from '../../../../catalog/results/fields.ts';
import { wordsOf } from '../../../../catalog/words.ts';
import type { Evidence, Finding, Inverse } from '../../../../domain/effect.ts';
import { isJsonObject, leavesOf, objectAt } from '../../../../domain/json.ts';
import { complaintOf } from '../../../../domain/receipt.ts';
import { sleep } from '../../../../domain/retry.ts';
import { placeholdersOf } from '../../../../openapi/path-template.ts';
import { resolveLocation } from '../../../../openapi/resolve-route.ts';
import { withEnds } from '../../../../profiles/ends.ts';
import { type OperationRule, ruleFor } from '../../../../profiles/rules.ts';
import { type Facts, factsOf, fillSentence, holds } from '../../../../profiles/template.ts';
import { bulkOf } from '../preview/bulk.ts';
import type { Listed } from '../preview/items.ts';
import { type Call, callFrom, lookUp, type Subject } from '../preview/subject.ts';
import { basisOf, itemRoute, readAt, targetRead } from '../preview/target.ts';
import {
  ALREADY_SO,
  actIn,
  asInverse,
  compareAct,
  compareFields,
  compareRemoval,
  isSame,
  meets,
  type Reading,
  saysQueued,
  unwrapped,
  valuesBefore,
} from './compare.ts';
import { readItemsBack } from './items.ts';

/** What the preview read, just before the write left. */
export interface Baseline {
  facts: Facts;
  /** No read failed and no secret is written, so the state before is known well enough to go back to. */
  isUndoable: boolean;
  /** The things that a bulk call touches. */
  listed?: Listed;
}

/** One read, and what its answer says of the write. `after` is null when the console has no such thing. */
interface Check {
  read: Call;
  isOfNewThing?: boolean;
  judge(after: unknown): Reading;
}

const FOLLOW_WAITS_MS = [250, 750, 2000];
const ACCEPTED_FOR_LATER = 202;
export const NOTHING_TO_READ = 'It was accepted. There is nothing to read back that would show the result.';

/** What the answer to a write says of it: that it is yet to be done, that it has been done, or neither. */
type Claim = 'queued' | 'taken' | undefined;

/**
 * Looks again a few times while a change is under way. So is one that does not show yet although the console has
 * queued it, or has answered with it and may be reading from a copy that lags.
 */
export async function follow<Found extends Finding>(
  look: () => Promise<Found>,
  claim: Claim,
  isWatched = false,
): Promise<Found> {
  for (let looks = 0; ; looks++) {
    const found = await look();
    const isAwaited = found.outcome === 'unchanged' ? claim : found.outcome === 'partly' && claim === 'queued';
    if (found.outcome !== 'under_way' && !isAwaited) return found;
    const wait = isWatched ? undefined : FOLLOW_WAITS_MS[looks];
    if (wait === undefined) return claim === 'queued' ? { ...found, outcome: 'under_way' } : found;
    await sleep(wait);
  }
}

function claimOf({ rule }: Subject, facts: Facts, httpStatus?: number, check?: Check): Claim {
  if (httpStatus === ACCEPTED_FOR_LATER) return 'queued';
  const answer = unwrapped(facts.result);
  // A profile's own conditions say what under way looks like.
  if (rule.readBack || rule.items || !isJsonObject(answer) || isEmpty(answer)) return undefined;
  if (check?.judge(answer).outcome === 'done') return 'taken';
  // A new thing's status is its own.
  return !check?.isOfNewThing && saysQueued(answer, unwrapped(facts.target)) ? 'queued' : undefined;
}

function refusalIn({ rule: { refusal } }: Subject, facts: Facts): string | undefined {
  return refusal && holds(refusal.if, facts) ? fillSentence(refusal.reason, facts) : undefined;
}

/** A success whose body says otherwise. Such a field can also be a record's own, so the state is believed first. */
function complaintIn(data: unknown): string | undefined {
  const { ok, success, error, id } = objectAt(data);
  const complains = id === undefined && (ok === false || success === false || (!!error && !ok && !success));
  return complains ? complaintOf({ status: 'failed', data }) : undefined;
}

const isSameRead = (one: Call | undefined, other: Call): boolean =>
  one?.operation.route === other.operation.route &&
  String(Object.values(one.call.parameters?.path ?? {})) === String(Object.values(other.call.parameters?.path ?? {}));

/** The GET of what a POST to a collection made. Only an id that goes by the name of the GET's parameter is trusted. */
function createdRead(subject: Subject, facts: Facts): Call | undefined {
  const item = subject.operation.method === 'POST' ? itemRoute(subject, subject.operation.path, 'GET') : undefined;
  if (!item) return undefined;
  const last = wordsOf(item.parameter).at(-1) ?? '';
  const names = [item.parameter, last === 'index' ? 'number' : last];
  const id = [unwrapped(facts.result), facts.body]
    .flatMap((source) => names.map((name) => objectAt(source)[name]))
    .find((value) => typeof value === 'string' || typeof value === 'number');
  if (id !== undefined) return item.callFor(id);
  const { catalog, installation } = subject.reach.session;
  const located = resolveLocation(catalog, installation.apiBase ?? installation.id, String(facts.location));
  // A Location that is not of a member, such as a task's to follow, does not show what was made.
  const isMember = located?.operation === item.callFor('').operation;
  return located && isMember ? { operation: located.operation, call: located.inRoute } : undefined;
}

/** An update that sets the field by which a thing is addressed moves it. */
function renamed({ operation, call }: Call, { body, target }: Facts): Call {
  const name = placeholdersOf(operation.path).at(-1) ?? '';
  const id = call.parameters?.path?.[name];
  const field = [name, 'id', 'slug', 'key', 'name'].find((one) => objectAt(unwrapped(target))[one] === id);
  const next = field && objectAt(body)[field];
  if (typeof next !== 'string' || !operation.path.replace(/\/$/, '').endsWith('}')) return { operation, call };
  return {
    operation,
    call: { ...call, parameters: { ...call.parameters, path: { ...call.parameters?.path, [name]: next } } },
  };
}

function generalCheck(subject: Subject, facts: Facts): Check | undefined {
  const { method, path } = subject.operation;
  const before = unwrapped(facts.target);
  const gone: Reading = { outcome: 'sent', detail: 'It was accepted, but the console no longer shows the thing.' };
  const created = createdRead(subject, facts);
  if (created) {
    return {
      read: created,
      isOfNewThing: true,
      judge(after) {
        if (after === null) return { outcome: 'unchanged', detail: 'The console does not have it.' };
        // In a new thing, an empty field asks for the default.
        const set = leavesOf(facts.body).filter(([, value]) => !isEmpty(value));
        const reading = compareFields(Object.fromEntries(set), null, unwrapped(after));
        return reading.outcome === 'partly' ? reading : { outcome: 'done' };
      },
    };
  }
  if (method === 'DELETE') {
    const own = readAt(subject, path);
    const isKnown = own && isSameRead(targetRead(subject, facts), own);
    return own && { read: own, judge: (after) => compareRemoval(isKnown ? before : null, unwrapped(after)) };
  }
  const target = targetRead(subject, facts);
  if (!target) return undefined;
  const act = actIn(path);
  // Starting a job may make a run, and leave the job as it was.
  const [own, made] = [before, unwrapped(facts.result)].map((thing) => objectAt(thing).id);
  const madeAnother = own !== undefined && made !== undefined && own !== made;
  if (madeAnother && !target.isUpdated && /\/start\/?$/.test(path)) return undefined;
  if (act)
    return { read: target, judge: (after) => (after === null ? gone : compareAct(act, before, unwrapped(after))) };
  // The body of a comment or a copy is not about the thing in the path. That of `/scale` or `/rename` is.
  if (!target.isUpdated && !/\/(scale|resize|rename|set[\w-]*|update[\w-]*)\/?$/i.test(path)) return undefined;
  const read = renamed(target, facts);
  return {
    read,
    judge(after) {
      if (after !== null) return compareFields(unwrapped(facts.body), before, unwrapped(after));
      return isSameRead(read, target) ? gone : { outcome: 'sent', detail: 'It was not found under its new name.' };
    },
  };
}

/** What a rule's own conditions make of `after`. `isTarget` tells that it was read as the target was before. */
export function judgedBy(
  expected: NonNullable<OperationRule['readBack']>,
  facts: Facts,
  after: unknown,
  isTarget: boolean,
): Reading {
  const known = { ...facts, after };
  const met = meets(expected, known);
  const outcome = met === 'unchanged' && expected.partly && holds(expected.partly, known) ? 'partly' : met;
  if (outcome !== 'done') {
    return { outcome, detail: expected.state && after !== null ? fillSentence(expected.state, known) : undefined };
  }
  return facts.target && isTarget && isSame(facts.target, after) ? ALREADY_SO : { outcome };
}

function checkOf(subject: Subject, facts: Facts): Check | undefined {
  const { readBack: expected, matches, items } = subject.rule;
  // One thing's state says nothing of a bulk call whose things could not be listed.
  const isBulk = matches || items || bulkOf(subject);
  if (!expected || !holds(expected.if, facts)) return isBulk ? undefined : generalCheck(subject, facts);
  const target = targetRead(subject, facts);
  const read = expected.read ? callFrom(subject, expected.read, facts) : (createdRead(subject, facts) ?? target);
  if (!read || Object.values(read.call.parameters?.path ?? {}).includes(null)) return undefined;
  return { read, judge: (after) => judgedBy(expected, facts, after, isSameRead(target, read)) };
}

function inverseCall(subject: Subject, facts: Facts, check: Check | undefined, after: unknown): Call | undefined {
  const { rule, operation, call } = subject;
  if (rule.undo) return holds(rule.undo.if, facts) ? callFrom(subject, rule.undo.call, facts) : undefined;
  const target = operation.method === 'PATCH' ? targetRead(subject, facts) : undefined;
  const body = check && target?.isUpdated && valuesBefore(call.body, facts.target, after);
  return body ? renamed({ operation, call: { ...call, body } }, facts) : undefined;
}

/** Undo notices a later change by the target as this write left it. It shares the read-back's one read for that. */
async function inverseOf(subject: Subject, facts: Facts, check?: Check, after?: unknown): Promise<Inverse | undefined> {
  const call = inverseCall(subject, facts, check, after);
  const inverse = call && asInverse(subject, call);
  if (!call || !inverse) return undefined;
  const undoing = { ...subject, ...call, rule: ruleFor(subject.reach.session.profile, call.operation) };
  const target = targetRead(undoing, factsOf(call.call));
  if (!target || (check && !isSameRead(target, check.read))) return inverse;
  return { ...inverse, basis: await basisOf(check ? after : (await lookUp(subject, target))?.data) };
}

/** What became of a write that the console accepted, by reading what it should have changed. */
export async function readCallBack(
  subject: Subject,
  { baseline, httpStatus, data, location, isWatched }: Evidence,
): Promise<Finding> {
  const { listed, isUndoable, ...before } = baseline as Baseline;
  const facts = { location: location ?? null, ...before.facts, result: data ?? null };
  const refusal = refusalIn(subject, facts);
  if (listed) {
    const found = await follow(
      () => readItemsBack(subject, facts, listed, refusal),
      claimOf(subject, facts, httpStatus),
      isWatched,
    );
    const items = listed.items.map(({ row }) => row);
    return withEnds(isUndoable ? found : { ...found, inverse: undefined }, subject.rule, { ...facts, items });
  }
  if (refusal !== undefined) return { outcome: 'refused', detail: refusal };

  const check = checkOf(subject, facts);
  const look = async (): Promise<Reading & { after?: unknown }> => {
    if (!check) return { outcome: 'sent', detail: NOTHING_TO_READ };
    const after = (await lookUp(subject, check.read))?.data ?? null;
    return { ...check.judge(after), after };
  };
  const { after, ...seen } = await follow(look, claimOf(subject, facts, httpStatus, check), isWatched);
  const reading = withEnds(seen, subject.rule, facts);
  const complaint = ['unchanged', 'sent'].includes(reading.outcome) && complaintIn(data);
  if (complaint) return { outcome: 'refused', detail: complaint };
  if (!isUndoable || isWatched || reading.outcome === 'unchanged') return reading;
  // An Undo that cannot be worked out takes nothing from the outcome.
  return { ...reading, inverse: await inverseOf(subject, facts, check, after).catch(() => undefined) };
}

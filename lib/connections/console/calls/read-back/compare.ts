import { clip, isEmpty, listNames, valueAt } from '../../../../catalog/results/fields.ts';
import { phraseOf, wordsOf } from '../../../../catalog/words.ts';
import type { Inverse, ReceiptOutcome } from '../../../../domain/effect.ts';
import { Failure } from '../../../../domain/failure.ts';
import { isJsonObject, type JsonObject, leavesOf, objectAt } from '../../../../domain/json.ts';
import { holdsPlaceholder, TYPED_ON_CARD } from '../../../../domain/secrets.ts';
import type { Expectation } from '../../../../profiles/schema/rule.ts';
import { asText, type Facts, holds } from '../../../../profiles/template.ts';
import { type Call, effectBeside, type Subject } from '../preview/subject.ts';
import { steadyFields } from '../preview/target.ts';

/** What one thing's state says of a write. It is `sent` when the state does not tell. */
export interface Reading {
  outcome: Exclude<ReceiptOutcome, 'unknown' | 'rejected'>;
  detail?: string;
}

const BOOKKEEPING = /\b(updated|modified|changed|edited|version|revision|etag|generation)\b/;
const STATE_FIELDS = ['state_name', 'status', 'state', 'phase', 'status.phase', 'state.name', 'state.type'];
const STATE_FLAG = /^(is )?(paused|enabled|disabled|active|archived|suspended|locked)$/;
const NAMING_FIELD = /^(id|uuid|pk|key|name|login|username|slug|title|value)$/i;
const WRAPPERS = ['data', 'result', 'item'];
const INSTANT = /^\d{4}-\d\d-\d\d([T ]\d\d:\d\d[\d:.]*(Z|[+-]\d\d:?\d\d)?)?$/;
const ZONELESS = /^.{11}[\d:.]+$/;
const QUEUED = /^(accepted|queued|enqueued|pending|submitted|processing|in progress)$/;
const VALUE_LENGTH = 80;

interface Act {
  participle: string;
  /** States that show it done, and under way. */
  done: RegExp;
  going?: RegExp;
  /** Boolean fields that show it, each with the value that it gives them. */
  flags?: Record<string, boolean>;
}

const STARTED: Omit<Act, 'participle'> = {
  done: /^(running|started|active|resumed|enabled)$/,
  going: /^(starting|resuming)$/,
  flags: { paused: false, suspended: false },
};
/** Acts whose name says what state they leave. A restart, say, leaves the state that it found. */
const ACTS: Record<string, Act> = {
  pause: { participle: 'paused', done: /^paused$/, going: /^pausing$/, flags: { paused: true } },
  suspend: { participle: 'suspended', done: /^suspended$/, going: /^suspending$/, flags: { suspended: true } },
  unpause: { ...STARTED, participle: 'unpaused' },
  resume: { ...STARTED, participle: 'resumed' },
  start: { ...STARTED, participle: 'started', flags: { running: true, stopped: false } },
  stop: {
    participle: 'stopped',
    done: /^(stopped|exited)$/,
    going: /^stopping$/,
    flags: { running: false, stopped: true },
  },
  cancel: {
    participle: 'cancelled',
    done: /^cancell?ed$/,
    going: /^cancell?ing$/,
    flags: { cancelled: true, canceled: true },
  },
  terminate: { participle: 'terminated', done: /^terminated$/, going: /^terminating$/ },
  enable: {
    participle: 'enabled',
    done: /^(enabled|active)$/,
    flags: { enabled: true, disabled: false, active: true },
  },
  disable: {
    participle: 'disabled',
    done: /^(disabled|inactive)$/,
    flags: { enabled: false, disabled: true, active: false },
  },
  archive: { participle: 'archived', done: /^archived$/, going: /^archiving$/, flags: { archived: true } },
  close: { participle: 'closed', done: /^closed$/, going: /^closing$/, flags: { closed: true } },
  approve: { participle: 'approved', done: /^approved$/, flags: { approved: true } },
  reject: { participle: 'rejected', done: /^rejected$/, flags: { rejected: true } },
  revoke: { participle: 'revoked', done: /^revoked$/, flags: { revoked: true } },
};
const REMOVED: Act = {
  participle: 'deleted',
  done: /^(deleted|removed|archived|trashed|cancell?ed|revoked|terminated)$/,
  going: /^(deleting|removing|terminating|cancell?ing|pending deletion)$/,
  flags: { deleted: true },
};

const shown = (value: unknown): string =>
  isEmpty(value) ? 'empty' : clip(asText(value).replace(/\s+/g, ' '), VALUE_LENGTH);

/** The thing itself, where an answer holds it under a name such as `data`. */
export function unwrapped(answer: unknown): unknown {
  const names = Object.keys(objectAt(answer));
  const wrapper = names.some((name) => NAMING_FIELD.test(name))
    ? undefined
    : names.find((one) => WRAPPERS.includes(one));
  const inner = wrapper && objectAt(answer)[wrapper];
  return isJsonObject(inner) ? inner : answer;
}

function statusOf(thing: unknown): string | undefined {
  return STATE_FIELDS.map((field) => valueAt(thing, field)).find((value) => typeof value === 'string');
}

/** Whether the answer to a write says that the work is still to be done, as a 202 does. A thing can be `pending` itself. */
export function saysQueued(answer: unknown, before: unknown): boolean {
  const status = statusOf(answer);
  return QUEUED.test(phraseOf(status ?? '')) && status !== statusOf(before);
}

/** A thing's present state in a few words: the `fields` that a write sets, or else its status and its switches. */
export function stateOf(thing: unknown, fields: readonly string[] = []): string | undefined {
  const set = fields.filter((field) => valueAt(thing, field) !== undefined);
  if (set.length > 0) return set.map((field) => `${field} ${shown(valueAt(thing, field))}`).join(', ');
  const flags = Object.entries(objectAt(thing))
    .filter(([name, value]) => typeof value === 'boolean' && STATE_FLAG.test(phraseOf(name)))
    .map(([name, value]) => `${value ? '' : 'not '}${phraseOf(name).replace(/^is /, '')}`);
  return [statusOf(thing), ...flags].filter(Boolean).map(shown).join(', ') || undefined;
}

/** A value without what consoles tidy: case, space at the ends, line ends, a final slash, a time's zone and spelling. */
function tidied(value: unknown): string {
  const text = String(value).trim();
  if (INSTANT.test(text)) return String(Date.parse(ZONELESS.test(text) ? `${text}Z` : text));
  if (/^-?\d+\.\d+$/.test(text)) return String(Number(text));
  return text
    .toLowerCase()
    .replaceAll('\r\n', '\n')
    .replace(/(?<=.)\/$/, '');
}

/** Whether what is stored is what was asked. Lists may come back sorted, and an id as the whole thing that it names. */
function amountsTo(asked: unknown, stored: unknown): boolean {
  if (isEmpty(asked) || isEmpty(stored)) return isEmpty(asked) && isEmpty(stored);
  if (Array.isArray(asked) && Array.isArray(stored)) {
    return (
      asked.every((one) => stored.some((other) => amountsTo(one, other))) &&
      stored.every((other) => asked.some((one) => amountsTo(one, other)))
    );
  }
  if (isJsonObject(asked)) {
    const shown = Object.entries(asked).filter(([name]) => Object.hasOwn(objectAt(stored), name));
    return shown.length > 0 && shown.every(([name, value]) => amountsTo(value, objectAt(stored)[name]));
  }
  if (isJsonObject(stored)) {
    return Object.entries(stored).some(([name, value]) => NAMING_FIELD.test(name) && amountsTo(asked, value));
  }
  return tidied(asked) === tidied(stored);
}

type FieldResult = 'took' | 'was_so' | 'ignored' | 'altered' | 'hidden' | 'absent' | 'unordered';

function compareField(field: string, asked: unknown, before: unknown, after: unknown): FieldResult {
  const [was, is] = [valueAt(before, field), valueAt(after, field)];
  if (asText(asked).includes(TYPED_ON_CARD) || holdsPlaceholder(is)) return 'hidden';
  const hasMoved = JSON.stringify(was) !== JSON.stringify(is);
  if (is === undefined) return hasMoved && isEmpty(asked) ? 'took' : 'absent';
  if (JSON.stringify(asked) === JSON.stringify(is)) return hasMoved ? 'took' : 'was_so';
  if (hasMoved) return amountsTo(asked, is) || (!asked && isEmpty(is)) ? 'took' : 'altered';
  if (!amountsTo(asked, is)) return 'ignored';
  // Nothing moved, and only case or order differs. That may be tidying, or just what the write was for.
  if (Array.isArray(asked) && Array.isArray(is)) {
    return asked.every((one, index) => amountsTo(one, is[index])) ? 'was_so' : 'unordered';
  }
  const isSpelling = typeof asked === 'string' && typeof is === 'string' && !INSTANT.test(asked);
  return isSpelling ? 'ignored' : 'was_so';
}

/** Compares the fields that a write set with the thing as it is now. `before` is null for a thing that it created. */
export function compareFields(body: unknown, before: unknown, after: unknown): Reading {
  const results = leavesOf(body)
    .map(([field, asked]) => ({ field, asked, result: compareField(field, asked, before, after) }))
    // A write may name the revision that it builds on, and the console then counts it up.
    .filter(({ field, result }) => result !== 'altered' || !BOOKKEEPING.test(phraseOf(field)));
  const having = (...kinds: FieldResult[]) => results.filter(({ result }) => kinds.includes(result));
  const wrong = having('ignored', 'altered').map(({ field, asked, result }) => {
    const tense = result === 'ignored' ? 'is still' : 'is now';
    return `${field} ${tense} ${shown(valueAt(after, field))}, not ${shown(asked)}.`;
  });
  const caveat = (words: string, ...kinds: FieldResult[]): string[] => {
    const fields = having(...kinds).map(({ field }) => field);
    return fields.length > 0 ? [`${words}: ${listNames(fields)}.`] : [];
  };
  const doubts = [
    ...caveat('Not compared, since it cannot be read', 'hidden', 'absent'),
    ...caveat('The console kept its own order', 'unordered'),
  ];
  const detail = [...wrong, ...doubts].join('\n') || undefined;
  const hasMoved = having('took', 'altered').length > 0;
  if (wrong.length > 0) return { outcome: hasMoved || having('hidden').length > 0 ? 'partly' : 'unchanged', detail };
  if (hasMoved) return { outcome: 'done', detail };
  return doubts.length > 0 || results.length === 0 ? { outcome: 'sent', detail } : ALREADY_SO;
}

export const ALREADY_SO: Reading = { outcome: 'done', detail: 'It was already so.' };

/** The act that the end of a path names, where its name says what state it leaves. */
export function actIn(path: string): Act | undefined {
  const words = wordsOf(path.replace(/\/$/, '').replace(/^.*[/}]/, ''));
  const name = words.find((word) => Object.hasOwn(ACTS, word));
  return name === undefined ? undefined : ACTS[name];
}

function showsAct({ done, going, flags = {} }: Act, thing: unknown): Reading['outcome'] {
  const status = phraseOf(statusOf(thing) ?? '');
  if (going?.test(status)) return 'under_way';
  const switches = Object.entries(objectAt(thing)).flatMap(([name, value]) => {
    const wanted = flags[phraseOf(name).replace(/^is /, '')];
    return typeof value === 'boolean' && typeof wanted === 'boolean' ? value === wanted : [];
  });
  if (switches.length > 0) return switches.every(Boolean) ? 'done' : 'unchanged';
  if (done.test(status)) return 'done';
  return status ? 'unchanged' : 'sent';
}

export function isSame(before: unknown, after: unknown): boolean {
  const [was, is] = [before, after].map((thing) => JSON.stringify([...steadyFields({ thing })]));
  return was === is;
}

/** A thing that moved in some way that the act's name does not foretell may have done just what was meant. */
export function compareAct(act: Act, before: unknown, after: unknown): Reading {
  const outcome = showsAct(act, after);
  if (outcome === 'done') return showsAct(act, before) === 'done' ? ALREADY_SO : { outcome };
  const state = stateOf(after);
  const isIgnored = outcome === 'unchanged' && (isSame(before, after) || (!!state && state === stateOf(before)));
  if (isIgnored) return { outcome, detail: state && `It is still ${state}.` };
  return { outcome: outcome === 'under_way' ? outcome : 'sent', detail: state && `It is now ${state}.` };
}

/** `after` is null for a thing that is gone. Many consoles keep it, and mark it instead. */
export function compareRemoval(before: unknown, after: unknown): Reading {
  const marked = ['deleted_at', 'deletedAt'].some((field) => valueAt(after, field));
  if (isEmpty(after) || marked) return { outcome: 'done' };
  if (valueAt(after, 'metadata.deletionTimestamp')) return { outcome: 'under_way', detail: 'It is still there.' };
  const outcome = showsAct(REMOVED, after);
  const state = stateOf(after);
  const detail = `It is still there${state ? `, ${state}` : ''}.`;
  if (outcome === 'under_way') return { outcome, detail };
  if (isSame(before, after)) return { outcome: 'unchanged', detail };
  return { outcome: outcome === 'done' ? outcome : 'sent', detail };
}

/** What a profile's own conditions say. */
export function meets({ done, underWay, failed }: Expectation, facts: Facts): Reading['outcome'] {
  if (holds(done, facts)) return 'done';
  if (failed !== undefined && holds(failed, facts)) return 'failed';
  return underWay !== undefined && holds(underWay, facts) ? 'under_way' : 'unchanged';
}

/** The old values of the fields that a write set, provided that it did nothing which they would leave behind. */
export function valuesBefore(body: unknown, before: unknown, after: unknown): JsonObject | undefined {
  if (!isJsonObject(body) || !isJsonObject(before) || !isJsonObject(after)) return undefined;
  const names = Object.keys(body);
  if (!names.every((name) => Object.hasOwn(before, name))) return undefined;
  const [was, is] = [steadyFields(before), steadyFields(after)];
  const moved = [...new Set([...was.keys(), ...is.keys()])].filter((field) => was.get(field) !== is.get(field));
  // A console that merges objects would keep a key that the write added.
  const isRestored = (field: string): boolean => was.has(field) && names.includes(field.split('.')[0] ?? '');
  const isTrue =
    moved.some(isRestored) && moved.every((field) => isRestored(field) || BOOKKEEPING.test(phraseOf(field)));
  return isTrue ? Object.fromEntries(names.map((name) => [name, before[name]])) : undefined;
}

/** A call as an Undo. There is none where it would be refused, or would need a secret that we do not hold. */
export function asInverse(subject: Subject, { operation, call: given }: Call): Inverse | undefined {
  if (holdsPlaceholder(given)) return undefined;
  try {
    const { call, slots } = effectBeside(subject, { operation, call: given }).request;
    if (slots.some(({ required }) => required)) return undefined;
    return { tool: 'call_write_operation', arguments: JSON.stringify({ operationId: operation.route, ...call }) };
  } catch (error) {
    if (error instanceof Failure) return undefined;
    throw error;
  }
}

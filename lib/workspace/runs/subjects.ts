import type { GivenCall } from '../../catalog/operation.ts';
import { valueAt } from '../../catalog/results/fields.ts';
import { findList, isEmptyAnswer } from '../../catalog/results/find-list.ts';
import { phraseOf, wordsOf } from '../../catalog/words.ts';
import type { Subject } from '../../domain/diagnosis.ts';
import { Failure, isSwitchedOff, needsSignIn, toProblem } from '../../domain/failure.ts';
import { isJsonObject, objectAt } from '../../domain/json.ts';
import type { Profile } from '../../profiles/schema/profile.ts';
import type { Listing, RunRead, RunsProfile, SubjectRules } from '../../profiles/schema/runs.ts';
import { asText, evaluate, type Facts, holds, millisecondsOf } from '../../profiles/template.ts';
import { type Fetch, fillRead, nameRun, type Reach } from './console-runs.ts';

/** What a profile says of diagnosis, with what `runs` and its parent already say filled in. */
export function kindsOf(profile: Pick<Profile, 'runs' | 'diagnosis'> | undefined): SubjectRules[] {
  const runs = profile?.runs;
  if (!runs) return profile?.diagnosis ?? [];
  const { parent, diagnosis, byVersion: _, ...own } = runs;
  const inherited: SubjectRules[] = [
    { ...own, kind: 'run', noun: parent ? 'step' : 'run', failed: parent ? [] : [own.failed] },
  ];
  if (parent) {
    const causes = parent.causes.map((cause) => ({ ...cause, otherwise: true }));
    inherited.push({ ...parent, kind: 'parent', noun: 'run', failed: [parent.failed], causes });
  }
  const listed = (diagnosis ?? []).map((kind) => ({ ...inherited.find((one) => one.kind === kind.kind), ...kind }));
  return [
    ...listed,
    ...inherited.filter((one) => !listed.some(({ kind }) => kind === one.kind)).map((one) => unlisted(one, runs)),
  ];
}

/** A profile that says nothing of diagnosis still has `one`, which finds the failed run in a parent. */
function unlisted(kind: SubjectRules, { ids, one, parent }: RunsProfile): SubjectRules {
  if (kind.kind === 'parent') return { ...kind, steps: [{ ...one, kind: 'run' }] };
  const own = Object.keys(ids).filter((name) => !parent?.ids[name]);
  return { ...kind, needs: parent ? own.slice(0, 1) : own.slice(-1), within: parent && 'parent' };
}

export interface Read {
  call: GivenCall;
  data?: unknown;
  /** Why there is no data. */
  problem?: string;
}

/** One thing as the console gave it. */
export interface Found {
  kind: SubjectRules;
  row: unknown;
  read: Read;
}

/** The reads of one diagnosis. None is made twice, and one that fails is noted and stops nothing. */
export class Inquiry {
  readonly reach: Reach;
  readonly kinds: readonly SubjectRules[];
  readonly now: string;
  readonly unchecked: { what: string; read: Read }[] = [];
  readonly #fetch: Fetch;
  readonly #answers = new Map<string, Promise<unknown>>();
  readonly #turns = new Map<string, { order: string; before?: Promise<unknown>; ended: Promise<unknown> }>();

  constructor(reach: Reach, kinds: readonly SubjectRules[], fetch: Fetch, now: number) {
    this.reach = reach;
    this.kinds = kinds;
    this.#fetch = fetch;
    this.now = new Date(now).toISOString();
  }

  kind(name: string | undefined): SubjectRules | undefined {
    return this.kinds.find(({ kind }) => kind === name);
  }

  /** Airflow 3.1 keeps one sort order for all the requests that a route is serving, so other orders take turns. */
  #inTurn(call: GivenCall, rows?: number): Promise<unknown> {
    const query = Object.entries(objectAt(objectAt(call.parameters).query));
    const order = JSON.stringify(query.filter(([name]) => /order|sort/i.test(name)));
    const last = this.#turns.get(call.operationId);
    const before = last?.order === order ? last.before : last?.ended;
    const answer = before ? before.then(() => this.#fetch(call, rows)) : this.#fetch(call, rows);
    this.#turns.set(call.operationId, { order, before, ended: Promise.allSettled([last?.ended, answer]) });
    return answer;
  }

  /** Nothing where there is nothing to read. With no `what`, a failure is the caller's to report. */
  async read(
    what: string | undefined,
    template: RunRead | undefined,
    facts: Facts,
    maxRows?: number,
  ): Promise<Read | undefined> {
    if (!template) return undefined;
    let call: GivenCall = { operationId: template.route };
    const fetch: Fetch = (given, rows) => {
      call = given;
      const key = JSON.stringify([given, rows]);
      const answer = this.#answers.get(key) ?? this.#inTurn(given, rows);
      this.#answers.set(key, answer);
      return answer;
    };
    try {
      const given = await fillRead(template, { now: this.now, ...facts }, fetch);
      return given && { call: given, data: await fetch(given, maxRows) };
    } catch (error) {
      const problem = toProblem(error);
      if (needsSignIn(problem) || isSwitchedOff(problem) || (error as Error).name === 'AbortError') throw error;
      const read = { call, problem: problem.message };
      if (what) this.unchecked.push({ what, read });
      return read;
    }
  }

  async list(
    what: string | undefined,
    kind: SubjectRules,
    listing: Listing | undefined,
    facts: Facts,
    maxRows?: number,
  ): Promise<{ found: Found[]; read?: Read }> {
    const read = await this.read(what, listing, facts, listing?.list ? undefined : maxRows);
    return {
      read,
      found:
        listing && read && !read.problem ? itemsOf(kind, listing, read, read.data, { now: this.now, ...facts }) : [],
    };
  }
}

/** A console may answer in a shape that its profile does not expect, which JMESPath's functions refuse. */
export function tryValue(expression: string | undefined, facts: Facts): unknown {
  try {
    return expression ? evaluate(expression, facts) : null;
  } catch {
    return null;
  }
}

export const isTrue = (expression: string | undefined, facts: Facts): boolean =>
  !expression || holds('value', { value: tryValue(expression, facts) });

export function itemsOf(
  kind: SubjectRules,
  { list, where }: Pick<Listing, 'list' | 'where'>,
  read: Read,
  answer: unknown,
  facts: Facts,
): Found[] {
  const rows = list
    ? tryValue(list, { ...facts, answer })
    : isEmptyAnswer(answer)
      ? []
      : (findList(answer)?.items ?? answer);
  return [rows]
    .flat()
    .filter((item) => isJsonObject(item) && isTrue(where, { ...facts, item }))
    .map((row) => ({ kind, row, read }));
}

const USUAL_STATE = 'run.state.type || run.state || run.conclusion || run.status || run.info.status';
const USUAL_START =
  'run.start_time || run.start_date || run.startTime || run.started_at || run.info.start_time || run.created_at || run.createdAt';
const USUAL_END =
  'run.end_time || run.end_date || run.endTime || run.closeTime || run.completed_at || run.info.end_time';

export type Phase = 'failed' | 'blocked' | 'waiting' | 'running' | 'succeeded' | 'cancelled' | 'unknown';
/** `blocked` failed only because another did. */
const PHASES: [Phase, RegExp][] = [
  ['blocked', /\b(upstream|not ready|skipped)\b/],
  [
    'waiting',
    /\b(queued|scheduled|pending|late|paused|suspended|deferred|waiting|awaiting|retry|reschedule|not started|blocked)\b/,
  ],
  ['failed', /\b(fail|crash|error|timed ?out|timeout|killed)/],
  ['cancelled', /\b(cancel|terminated|aborted|stopped)/],
  ['succeeded', /\b(succe|complete|finished|passed|done|cached)/],
  ['running', /\b(running|start|progress|active|retrying)/],
];

export function stateOf({ kind, row }: Found): string | undefined {
  const state = tryValue(kind.state ?? USUAL_STATE, { run: row });
  return typeof state === 'string' ? state : undefined;
}

export function phaseOf(found: Found): Phase {
  const state = phraseOf(stateOf(found) ?? '');
  return PHASES.find(([, pattern]) => pattern.test(state))?.[0] ?? 'unknown';
}

export function timeOf({ kind, row }: Found, edge: 'started' | 'ended'): number | undefined {
  return millisecondsOf(tryValue(kind[edge] ?? (edge === 'started' ? USUAL_START : USUAL_END), { run: row }));
}

export const lastTimeOf = (found: Found): number | undefined => timeOf(found, 'ended') ?? timeOf(found, 'started');

export function subjectOf(reach: Reach, found: Found): Subject {
  const { name, ids, url } = nameRun(reach, found.row, found.kind);
  const time = found.kind.runs ? undefined : lastTimeOf(found);
  return {
    noun: found.kind.noun,
    name,
    ids,
    url,
    state: stateOf(found),
    at: time ? new Date(time).toISOString() : undefined,
  };
}

const needsOf = ({ needs, ids = {} }: SubjectRules): string[] => needs ?? Object.keys(ids);

/** A list may leave out what a thing's own read has. */
export async function whole(inquiry: Inquiry, found: Found): Promise<Found> {
  const { ids } = nameRun(inquiry.reach, found.row, found.kind);
  const listed = await inquiry.list(undefined, found.kind, found.kind.one, { open: ids });
  return (
    listed.found.find(
      ({ row }) => JSON.stringify(nameRun(inquiry.reach, row, found.kind).ids) === JSON.stringify(ids),
    ) ?? found
  );
}

/** The run that a step belongs to. */
export async function holderOf(inquiry: Inquiry, { kind, row }: Found): Promise<Found | undefined> {
  const holder = inquiry.kind(kind.within);
  const fields = Object.entries(kind.withinIds ?? holder?.ids ?? {});
  const open = Object.fromEntries(fields.map(([name, field]) => [name, valueAt(row, field)]));
  if (!holder || !needsOf(holder).every((name) => open[name])) return undefined;
  return (await inquiry.list(`its ${holder.noun}`, holder, holder.one, { open })).found[0];
}

const MAX_FAILURES = 200;

/** The newest first. */
export async function listFailures(
  inquiry: Inquiry,
  since: string,
  maxRows?: number,
  open: Facts = {},
  before?: number,
): Promise<Found[]> {
  // A console's clock may be ahead of the browser's.
  const until = new Date(before ?? Date.parse(inquiry.now) + 3_600_000).toISOString();
  const lists = await Promise.all(
    inquiry.kinds.flatMap((kind) =>
      (kind.failed ?? []).map((listing) => inquiry.list(undefined, kind, listing, { since, until, open }, maxRows)),
    ),
  );
  const problem = lists.find(({ read }) => read?.problem)?.read?.problem;
  if (problem) throw new Failure('unexpected', `The failed runs could not be listed: ${problem}`);
  const found = lists.flatMap((list) => list.found);
  const distinct = new Map(found.map((one) => [JSON.stringify(nameRun(inquiry.reach, one.row, one.kind).ids), one]));
  return [...distinct.values()]
    .sort((one, other) => (lastTimeOf(other) ?? 0) - (lastTimeOf(one) ?? 0))
    .slice(0, Math.max(MAX_FAILURES, maxRows ?? 0));
}

/** What a model writes where it has no id. */
export const PLACEHOLDER =
  /^(|[{<].*[}>]|(the )?(this|current|open|latest|last)( run| one)?|null|none|undefined|unknown|string|n\/a)$/i;
const NAMES_A_THING =
  /(^| )(id|ids|name|run|dag|flow|deployment|repo|repository|workflow|job|task|agent|pipeline|query|target)$/;
/** A model may describe what is open where it could have named something else. */
const DESCRIBING = new Set(
  'the this that my it current open latest last most recent failed failing failure run flow dag task job instance one why did fail what is'.split(
    ' ',
  ),
);
const describes = (name: string): boolean => !/\d/.test(name) && wordsOf(name).every((word) => DESCRIBING.has(word));
const MAX_GIVEN = 6;

function* leavesOf(value: unknown, key: string, depth = 0): Generator<[string, string]> {
  if (typeof value === 'string' || typeof value === 'number') yield [key, asText(value).trim()];
  else if (typeof value === 'object' && value && depth < 4) {
    for (const [inner, one] of Object.entries(value))
      yield* leavesOf(one, Array.isArray(value) ? key : inner, depth + 1);
  }
}

/** The ids that were given under the console's own names, in any spelling and at any depth, and all other names. */
function sortGiven(kinds: readonly SubjectRules[], given: unknown): { ids: Record<string, string>; names: string[] } {
  const known = kinds.flatMap(({ ids = {} }) => Object.keys(ids));
  const [ids, names]: [Record<string, string>, string[]] = [{}, []];
  for (const [key, value] of [...leavesOf(given, 'id')].slice(0, MAX_GIVEN)) {
    const name = known.find((one) => phraseOf(one) === phraseOf(key));
    if (PLACEHOLDER.test(value) || value === key) continue;
    if (name) ids[name] = value;
    else if (NAMES_A_THING.test(phraseOf(key)) && phraseOf(key) !== 'project id') names.push(value.replace(/^@/, ''));
  }
  return { ids, names };
}

async function byName(inquiry: Inquiry, name: string, open: Record<string, string>): Promise<Found | undefined> {
  const tries = inquiry.kinds.flatMap((kind) => {
    const needs = needsOf(kind);
    const own = needs.at(-1) ?? '';
    const around = Object.fromEntries(needs.slice(0, -1).map((id) => [id, open[id]]));
    const asId = Object.values(around).every(Boolean) ? kind.one : undefined;
    return [
      inquiry.list(undefined, kind, asId, { open: { ...around, [own]: name } }),
      inquiry.list(undefined, kind, kind.named, { name, open }),
    ];
  });
  return (await Promise.all(tries)).flatMap(({ found }) => found)[0];
}

/** What was named, or else what is open. Nothing where neither names a thing that can be diagnosed. */
export async function findSubject(
  inquiry: Inquiry,
  given: unknown,
  onScreen: Record<string, string>,
): Promise<Found | undefined> {
  const { kinds } = inquiry;
  const { ids, names: allNames } = sortGiven(kinds, given);
  const isOnScreen = Object.entries(ids).every(([name, value]) => onScreen[name] === value);
  // The screen still says which Dag a run is of, say, but nothing of what lies within the thing that was named.
  const order =
    kinds
      .map((kind) => Object.keys(kind.ids ?? {}))
      .find((all) => Object.keys(ids).every((name) => all.includes(name))) ?? [];
  const above = order.slice(
    0,
    Math.max(
      0,
      order.findIndex((name) => name in ids && ids[name] !== onScreen[name]),
    ),
  );
  const open = isOnScreen
    ? onScreen
    : { ...Object.fromEntries(above.flatMap((name) => (onScreen[name] ? [[name, onScreen[name]]] : []))), ...ids };
  const names = allNames.filter((name) => !Object.values(open).includes(name));

  const candidates = kinds.filter((kind) => kind.one && needsOf(kind).every((name) => open[name]));
  const isUsed = (name: string): boolean => name in (candidates[0]?.ids ?? {});
  const stray = isOnScreen ? [] : Object.keys(ids).filter((name) => !isUsed(name));
  names.push(...stray.flatMap((name) => ids[name] ?? []));
  const named = (await Promise.all(names.map((name) => byName(inquiry, name, open)))).filter(
    (one) => one !== undefined,
  );
  const [narrowest] = named.sort((one, other) => kinds.indexOf(one.kind) - kinds.indexOf(other.kind));
  const [first] = candidates;
  // A run's id says more than its flow's name beside it.
  const isOutranked =
    first && narrowest && Object.keys(ids).length > 0 && kinds.indexOf(first) < kinds.indexOf(narrowest.kind);
  if (narrowest && !isOutranked) return narrowest;
  if (!names.every(describes) && !narrowest && (Object.keys(ids).length === 0 || !first || stray.length > 0))
    throw notFound(names.join('", "'));

  const ownId = (kind: SubjectRules): string => open[needsOf(kind).at(-1) ?? ''] ?? '';
  for (const kind of candidates) {
    const { found, read } = await inquiry.list(undefined, kind, kind.one, { open });
    // One id may stand for several, such as the instances of a mapped task.
    if (found[0]) return found.find((one) => phaseOf(one) === 'failed') ?? found[0];
    if (!read?.problem) continue;
    const other = await byName(inquiry, ownId(kind), open);
    if (other) return other;
    throw notFound(ownId(kind), read.problem);
  }
  if (first) throw notFound(`${first.noun} ${ownId(first)}`);
  return undefined;
}

function notFound(name: string, problem?: string): Failure {
  const reason = problem ? `"${name}" could not be read: ${problem}` : `Nothing called "${name}" was found.`;
  return new Failure(
    'bad_input',
    `${reason}\nGive a run's ids or its exact name, or no arguments for what is open.`,
    reason,
  );
}

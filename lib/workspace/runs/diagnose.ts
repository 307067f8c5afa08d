import { diffLines } from 'diff';
import { clip } from '../../catalog/results/fields.ts';
import { findList } from '../../catalog/results/find-list.ts';
import { toLogLines } from '../../catalog/results/log-lines.ts';
import { shrink } from '../../catalog/results/shrink.ts';
import type { Diagnosis, Fact, Subject } from '../../domain/diagnosis.ts';
import { isJsonObject } from '../../domain/json.ts';
import type { CauseRule, SubjectRules } from '../../profiles/schema/runs.ts';
import { type Facts, fillSentence, fillValue } from '../../profiles/template.ts';
import { type CauseLine, causeIn, errorLineOf, repeats, wasKilled } from './cause-lines.ts';
import { diffValues } from './comparison.ts';
import { type Fetch, fillCall, linesOf, messagesIn, nameRun, type Reach, rerunCalls } from './console-runs.ts';
import { signatureOf } from './signature.ts';
import {
  type Found,
  findSubject,
  holderOf,
  Inquiry,
  isTrue,
  itemsOf,
  kindsOf,
  lastTimeOf,
  listFailures,
  phaseOf,
  type Read,
  subjectOf,
  timeOf,
  tryValue,
  whole,
} from './subjects.ts';

const MAX_DEPTH = 5;
const MAX_STEPS = 500;
/** Of the steps that failed or wait, so many are looked into. */
const EXAMINED_STEPS = 4;
const MAX_CAUSES = 3;
const MAX_DIFFERENCES = 8;
const MAX_DIFF_LINES = 30;
const STREAK_PAGE = 50;
const RESULT_TOKENS = 900;
const LINES_AROUND = 8;
const LINE_LENGTH = 300;
const EVER = '2000-01-01T00:00:00.000Z';
const EXCEPTION = /^[\w.]+(Error|Exception): /;
const KILLED = 'The process was killed from outside (SIGKILL), most often because it ran out of memory.';

/** A fact with the read itself, until the reads are numbered. */
export interface Finding {
  text: string;
  url?: string;
  from?: Read;
  /** It holds up every run. */
  isGeneral?: boolean;
  /** Where it is a line of a log. */
  place?: { lines: readonly string[]; at: number };
}
type Role = Diagnosis['context'][number]['role'];

export interface Explanation {
  /** The innermost step that is to blame. */
  step?: Found;
  attempt?: number;
  cause: Finding[];
  context: (Finding & { role: Role })[];
  /** The cause only says that something failed, or is no fault. */
  isWeak: boolean;
  /** The cause is the log's best lead, and may be wrong. */
  isGuess?: boolean;
}

const nameOf = ({ reach }: Inquiry, found: Found): string => `${found.kind.noun} ${subjectOf(reach, found).name}`;

async function inLog(
  inquiry: Inquiry,
  found: Found,
  attempt: number | undefined,
  message?: string,
): Promise<Explanation> {
  const { kind, row } = found;
  const read = await inquiry.read(
    `the log of ${nameOf(inquiry, found)}`,
    kind.log,
    { run: row, attempt },
    kind.logRows,
  );
  const rows = kind.logWhere && findList(read?.data)?.items.filter((item) => isTrue(kind.logWhere, { item, run: row }));
  const lines = read && !read.problem ? linesOf(inquiry.reach, read.call.operationId, rows || read.data) : [];
  const cause = causeIn(lines, message);
  const cite = ({ at, text }: CauseLine): Finding =>
    at < lines.length ? { text, from: read, place: { lines, at } } : { text, from: found.read };
  return {
    cause: cause?.lines.map(cite) ?? [],
    context: (['before', 'after'] as const).flatMap((role) => (cause?.[role] ? { ...cite(cause[role]), role } : [])),
    isWeak: cause?.isVague ?? true,
    isGuess: cause?.isGuess,
  };
}

/** The last attempt is the one that counts, unless it left no reason. */
async function ownFailure(inquiry: Inquiry, found: Found): Promise<Explanation> {
  const { kind, row } = found;
  const said = tryValue(kind.message, { run: row });
  const attempt = Number(tryValue(kind.attempt, { run: row })) || undefined;
  const logAt = (number: number): string =>
    JSON.stringify(kind.log && fillCall(kind.log, { run: row, attempt: number }));
  const isRetried = attempt !== undefined && attempt > 1 && logAt(attempt) !== logAt(attempt - 1);
  const [last, first] = await Promise.all([
    inLog(inquiry, found, attempt, typeof said === 'string' ? said : undefined),
    isRetried && inLog(inquiry, found, attempt - 1),
  ]);
  const guessed = !kind.message && last.cause.length === 0 && errorLineOf(messagesIn(row));
  if (guessed) return { ...last, cause: [{ text: guessed, from: found.read }], isWeak: false };
  if (!first || !attempt) return { ...last, attempt: attempt === 1 ? undefined : attempt };
  const [earlier] = first.isWeak ? [] : first.cause;
  if (earlier && last.cause.length === 0) return { ...first, attempt: attempt - 1 };
  const differs = earlier && signatureOf(earlier.text) !== signatureOf(last.cause[0]?.text ?? '');
  return {
    ...last,
    attempt,
    context: [...last.context, ...(differs ? [{ ...earlier, role: 'earlier_attempt' as const }] : [])],
  };
}

/** The profile's causes that hold. One that rests on a read that failed is not judged. */
async function byRules(inquiry: Inquiry, found: Found): Promise<Explanation> {
  const { kind, row } = found;
  const reads = await Promise.all(
    Object.entries(kind.reads ?? {}).map(
      async ([name, read]) =>
        [name, await inquiry.read(`the ${name.replaceAll('_', ' ')}`, read, { run: row })] as const,
    ),
  );
  const facts: Facts = {
    run: row,
    now: inquiry.now,
    ...Object.fromEntries(reads.map(([name, read]) => [name, read?.data ?? null])),
  };
  const held: [CauseRule, Read][] = [];
  for (const rule of kind.causes ?? []) {
    const words: string[] = rule.if.replace(/'[^']*'/g, '').match(/[\w.]+/g) ?? [];
    const used = reads.filter(([name]) => words.some((word) => word.split('.')[0] === name)).map(([, read]) => read);
    if (used.some((read) => read?.problem) || (rule.otherwise && held.length > 0) || !isTrue(rule.if, facts)) continue;
    held.push([rule, used.find(Boolean) ?? found.read]);
  }
  const cause = held.slice(0, MAX_CAUSES).map(([{ text, lines, links, general }, from]) => {
    const trace = toLogLines(tryValue(lines, facts));
    const reason = errorLineOf(trace) ?? trace.at(-1)?.slice(0, LINE_LENGTH);
    const ids = Object.fromEntries(Object.keys(links ?? {}).map((name) => [name, name]));
    const { url } = nameRun(inquiry.reach, fillValue(links, facts), { ids });
    return { text: [fillSentence(text, facts), reason].filter(Boolean).join(' '), url, from, isGeneral: general };
  });
  return { cause, context: [], isWeak: held.every(([{ harmless }]) => harmless) };
}

async function stepsOf(inquiry: Inquiry, found: Found): Promise<Found[]> {
  const facts = { run: found.row, open: nameRun(inquiry.reach, found.row, found.kind).ids };
  const lists = (found.kind.steps ?? []).map(async ({ kind: name, route, ...listing }) => {
    const kind = inquiry.kind(name);
    if (!kind) return [];
    if (!route) return itemsOf(kind, listing, found.read, found.row, facts);
    return (await inquiry.list(`the steps of ${nameOf(inquiry, found)}`, kind, { route, ...listing }, facts)).found;
  });
  const steps = (await Promise.all(lists)).flat().slice(0, MAX_STEPS);
  const distinct = new Map(steps.map((step) => [JSON.stringify(subjectOf(inquiry.reach, step)), step]));
  const time = (step: Found): number => lastTimeOf(step) ?? Number.MAX_SAFE_INTEGER;
  return [...distinct.values()].sort((one, other) => time(one) - time(other));
}

const within = (step: Found, inner: Explanation): Explanation => ({ ...inner, step: inner.step ?? step });
const textsOf = ({ cause, context }: Explanation): string[] =>
  [...cause, ...context.filter(({ role }) => role === 'after')].map(({ text }) => text);

function alsoFailed(inquiry: Inquiry, { step, cause: [line] }: Explanation): Explanation['context'] {
  if (!step) return [];
  const text = [nameOf(inquiry, step), line?.text].filter(Boolean).join(': ');
  return [
    { ...line, role: 'also_failed', text, url: subjectOf(inquiry.reach, step).url, from: line?.from ?? step.read },
  ];
}

type StepTest = (step: Found) => boolean;

/** Tells the steps that a blocked one follows, where the profile knows their order. */
async function upstreamOf(inquiry: Inquiry, { kind: { graph }, row }: Found): Promise<StepTest | undefined> {
  const read = await inquiry.read('the order of the steps', graph, { run: row });
  const edges = isJsonObject(read?.data) && tryValue(graph?.edges, read.data);
  if (!Array.isArray(edges)) return undefined;
  const links = edges.flatMap(([from, next]) => [next].flat().map((to) => ({ from, to })));
  const leadingTo = Map.groupBy(links, ({ to }) => to);
  const nodes = new Set([tryValue(graph?.node, { run: row })]);
  for (const node of nodes) for (const { from } of leadingTo.get(node) ?? []) nodes.add(from);
  return (step) => nodes.has(tryValue(graph?.node, { run: step.row }));
}

/** With `matters`, only the failed steps that pass it are to blame, if there are any. */
export async function explainFailure(
  inquiry: Inquiry,
  found: Found,
  depth = 0,
  matters?: StepTest,
): Promise<Explanation> {
  const [own, steps] = await Promise.all([
    ownFailure(inquiry, found),
    depth < MAX_DEPTH ? stepsOf(inquiry, found) : [],
  ]);
  const allFailed = steps.filter((step) => phaseOf(step) === 'failed');
  const failed = matters && allFailed.some(matters) ? allFailed.filter(matters) : allFailed;
  // The last may be the one that ended a run which had survived the others.
  const examined =
    failed.length > EXAMINED_STEPS ? [...failed.slice(0, EXAMINED_STEPS - 1), ...failed.slice(-1)] : failed;
  const inner = await Promise.all(
    examined.map(async (step) => within(step, await explainFailure(inquiry, step, depth + 1))),
  );
  const isReported = (one: Explanation): boolean =>
    textsOf(one).some((text) => textsOf(own).some((said) => repeats(said, text)));
  const wasSurvived = (step: Found): boolean =>
    !own.isWeak &&
    steps.some(
      (other) => phaseOf(other) === 'succeeded' && (timeOf(other, 'started') ?? 0) > (lastTimeOf(step) ?? Infinity),
    );
  const blamed = inner.find((one, at) => isReported(one) || !wasSurvived(examined[at] as Found));
  const others = inner.flatMap((one, at) => {
    if (one === blamed) return [];
    // A clean-up's own error comes after the one that it was handling.
    const isSameRoot = one.cause[0]?.text === blamed?.cause[0]?.text;
    const facts = alsoFailed(inquiry, isSameRoot ? { ...one, cause: one.cause.slice(-1) } : one);
    const isHarmless = !isReported(one) && wasSurvived(examined[at] as Found);
    return isHarmless ? facts.map((fact) => ({ ...fact, role: 'survived' as const })) : facts;
  });
  const ownContext = own.context.filter(({ text }) => !others.some((other) => other.text.endsWith(text)));
  const left = failed.length - examined.length;
  if (left > 0) others.push({ role: 'also_failed', text: `${left} more`, from: failed[0]?.read });

  if (blamed?.isWeak && !own.isWeak) return { ...own, step: blamed.step, context: [...ownContext, ...others] };
  if (blamed) {
    const ending =
      own.isWeak || isReported(blamed)
        ? []
        : own.cause.slice(0, 1).map((line) => ({ ...line, role: 'after' as const }));
    // The run may have caught the step's failure, and then raised for a reason of its own.
    const isGuess = blamed.isGuess || ending.some(({ text }) => EXCEPTION.test(text));
    return { ...blamed, isGuess, context: [...blamed.context, ...ending, ...others] };
  }
  const ruled = own.isWeak ? await byRules(inquiry, found) : undefined;
  const best = ruled?.cause.length ? { ...ruled, cause: [...ruled.cause, ...own.cause] } : own;
  // A run that is killed or times out leaves the step that it was in unfinished.
  const step = steps.find((one) => phaseOf(one) === 'running');
  return { ...best, step, context: [...ownContext, ...others] };
}

/** All that is at fault, the most particular first. */
function holdsUp(all: readonly Explanation[]): Explanation | undefined {
  const faults = all.filter(({ isWeak }) => !isWeak);
  const first = faults.find(({ cause }) => !cause[0]?.isGeneral) ?? faults[0];
  const distinct = new Map(faults.flatMap(({ cause }) => cause.map((one) => [one.text, one] as const)));
  const cause = [...distinct.values()].sort((one, other) => Number(one.isGeneral ?? 0) - Number(other.isGeneral ?? 0));
  return first && { ...first, cause: cause.slice(0, MAX_CAUSES) };
}

/** Why a run that has not ended is where it is. A step of it may have failed already. */
async function explainWait(inquiry: Inquiry, found: Found, depth = 0): Promise<Explanation> {
  const [own, steps] = await Promise.all([byRules(inquiry, found), depth < MAX_DEPTH ? stepsOf(inquiry, found) : []]);
  const open = ['waiting', 'running']
    .flatMap((phase) => steps.filter((step) => phaseOf(step) === phase))
    .slice(0, EXAMINED_STEPS);
  const failed = steps.find((step) => phaseOf(step) === 'failed');
  const isRetrying = /retry/i.test(subjectOf(inquiry.reach, found).state ?? '');
  const [inner, failure, lastTry] = await Promise.all([
    Promise.all(open.map(async (step) => within(step, await explainWait(inquiry, step, depth + 1)))),
    failed && explainFailure(inquiry, failed, depth + 1).then((one) => within(failed, one)),
    isRetrying && ownFailure(inquiry, found),
  ]);
  const all = [own, ...inner];
  const best = holdsUp(all) ?? all.find(({ cause }) => cause.length > 0) ?? inner[0] ?? own;
  const tried = lastTry ? lastTry.cause.slice(0, 1).map((line) => ({ ...line, role: 'earlier_attempt' as const })) : [];
  return { ...best, context: [...best.context, ...tried, ...(failure ? alsoFailed(inquiry, failure) : [])] };
}

interface History {
  lastGood?: Found | null;
  since?: { first: Found; count: number; isAtLeast: boolean };
  differences: Finding[];
  sourceDiff?: Finding;
}

function changedLines(good: unknown, bad: unknown): string | undefined {
  if (typeof good !== 'string' || typeof bad !== 'string' || good === bad) return undefined;
  const lines = diffLines(good, bad, { maxEditLength: 2000, ignoreNewlineAtEof: true })?.flatMap(
    ({ added, removed, value }) =>
      added || removed
        ? value.split('\n').flatMap((line) => (line.trim() ? `${added ? '+' : '-'} ${clip(line, LINE_LENGTH)}` : []))
        : [],
  );
  if (!lines) return 'Too much has changed to list.';
  const left = lines.length - MAX_DIFF_LINES;
  return [...lines.slice(0, MAX_DIFF_LINES), ...(left > 0 ? [`and ${left} more lines`] : [])].join('\n') || undefined;
}

async function historyOf(inquiry: Inquiry, failed: Found): Promise<History> {
  const { kind, row: run } = failed;
  const listed = await inquiry.list('the last good run', kind, kind.lastGood, { run });
  if (!listed.read || listed.read.problem) return { differences: [] };
  const [first] = listed.found;
  const sourceOf = (row: unknown) => inquiry.read('the source', kind.source, { run: row });
  const [good, streak, before, after] = await Promise.all([
    first && whole(inquiry, first),
    inquiry.list('when the failures began', kind, kind.streak, { run, good: first?.row ?? null }),
    first && sourceOf(first.row),
    first && sourceOf(run),
  ]);
  const oldest = streak.found.toSorted((one, other) => (lastTimeOf(one) ?? 0) - (lastTimeOf(other) ?? 0))[0];
  const total = kind.streak?.where ? undefined : findList(streak.read?.data)?.total;
  const count = total ?? streak.found.length;
  const since = oldest && { first: oldest, count, isAtLeast: total === undefined && count >= STREAK_PAGE };
  if (!good) return { lastGood: null, since, differences: [] };

  const compared = (row: unknown): unknown => (kind.compared ? tryValue(kind.compared, { run: row }) : row);
  const differences = diffValues(compared(good.row), compared(run))
    .filter(({ topic }) => topic === 'Parameters' || topic === 'Version' || (kind.compared && topic === 'Other fields'))
    .slice(0, MAX_DIFFERENCES)
    .map(({ text }) => ({ text, from: good.read }));
  const [was, is] = [before, after].map((read) =>
    tryValue(kind.source?.value, isJsonObject(read?.data) ? read.data : {}),
  );
  const text = changedLines(was, is);
  return { lastGood: good, since, differences, sourceDiff: text ? { text, from: after } : undefined };
}

export interface Findings extends Explanation, Partial<History> {
  verdict: Diagnosis['verdict'];
  definition?: Found;
  run?: Found;
  rerun?: string[];
}

const NOTHING: Explanation = { cause: [], context: [], isWeak: true };

function rerunOf({ reach }: Inquiry, candidates: (Found | undefined)[]): string[] {
  if (reach.session.installation.writeMode === 'read_only') return [];
  const calls = candidates.map((one) => (one ? rerunCalls(one.kind.rerun, [one.row]) : []));
  return calls.find(({ length }) => length > 0) ?? [];
}

async function examineRun(inquiry: Inquiry, asked: Found): Promise<Findings> {
  const holder = await holderOf(inquiry, asked);
  // A step that failed because of another is explained by its run.
  const isBlocked = holder && phaseOf(asked) === 'blocked';
  const subject = isBlocked ? holder : asked;
  const run = holder ?? asked;
  const asStep = (inner: Explanation): Explanation => (subject === run ? inner : within(subject, inner));
  const matters = isBlocked ? await upstreamOf(inquiry, asked) : undefined;
  // The other branches of its run may still be going.
  const isBlockedByFailure =
    isBlocked && (await stepsOf(inquiry, run)).some((step) => phaseOf(step) === 'failed' && (matters?.(step) ?? true));
  const phase = isBlockedByFailure ? 'failed' : phaseOf(subject);
  if (phase === 'waiting' || phase === 'running') {
    const [own, outer] = await Promise.all([explainWait(inquiry, subject), subject !== run && byRules(inquiry, run)]);
    const wait = asStep(holdsUp(outer ? [own, outer] : [own]) ?? own);
    return { ...wait, run, verdict: wait.isWeak ? phase : 'stuck' };
  }
  if (phase === 'succeeded' || phase === 'blocked') {
    const inner = subject !== run && phaseOf(run) === 'failed' ? run : undefined;
    const failed = (await stepsOf(inquiry, inner ?? subject)).find((step) => phaseOf(step) === 'failed');
    const context = failed ? alsoFailed(inquiry, within(failed, await explainFailure(inquiry, failed))) : [];
    return { ...asStep({ ...NOTHING, context }), run, verdict: phase === 'blocked' ? 'cancelled' : phase };
  }
  const [failure, history] = await Promise.all([
    explainFailure(inquiry, subject, 0, matters).then(asStep),
    phase === 'failed' ? historyOf(inquiry, run) : {},
  ]);
  const rerun = phase === 'failed' ? rerunOf(inquiry, failure.step?.kind.within ? [failure.step, run] : [run]) : [];
  return { ...failure, ...history, run, rerun, verdict: phase };
}

async function examineDefinition(inquiry: Inquiry, definition: Found): Promise<Findings> {
  const { runs } = definition.kind;
  const kind = inquiry.kind(runs?.kind) ?? definition.kind;
  const facts = { run: definition.row };
  const [own, latest, failed] = await Promise.all([
    byRules(inquiry, definition),
    inquiry.list('its runs', kind, runs?.latest, facts),
    inquiry.list('its failed runs', kind, runs?.failed, facts),
  ]);
  const [[run], [lastFailed]] = [latest.found, failed.found];
  if (!run) return { ...own, definition, verdict: !own.isWeak ? 'stuck' : latest.read?.problem ? 'unknown' : 'no_run' };
  const [findings, earlier] = await Promise.all([
    whole(inquiry, run).then((one) => examineRun(inquiry, one)),
    lastFailed && phaseOf(run) !== 'failed' && whole(inquiry, lastFailed).then((one) => explainFailure(inquiry, one)),
  ]);
  const context = [...findings.context];
  if (earlier)
    context.push(
      ...alsoFailed(inquiry, { ...earlier, step: lastFailed }).map((one) => ({
        ...one,
        role: 'latest_failure' as const,
      })),
    );
  if (!own.isWeak && findings.verdict !== 'failed' && findings.verdict !== 'stuck')
    return { ...findings, cause: own.cause, context, definition, verdict: 'stuck' };
  // That it has no schedule, say, matters only where the question may be why it has not run again.
  const isTelling = !own.isWeak || findings.verdict === 'succeeded';
  const notes = isTelling ? own.cause.filter(({ text }) => !findings.cause.some((one) => one.text === text)) : [];
  return { ...findings, definition, context: [...context, ...notes.map((one) => ({ ...one, role: 'note' as const }))] };
}

/** A log is cut to the lines around those that are quoted. */
function resultOf(read: Read, places: NonNullable<Finding['place']>[]): string {
  const lines = places[0]?.lines;
  if (read.problem || !lines)
    return read.problem ?? JSON.stringify(JSON.parse(shrink(read.data ?? null, RESULT_TOKENS).json), null, 1);
  const isShown = (index: number): boolean => places.some(({ at }) => Math.abs(at - index) <= LINES_AROUND);
  return lines
    .flatMap((line, index) =>
      isShown(index) ? clip(line, 2 * LINE_LENGTH) : index === 0 || isShown(index - 1) ? '…' : [],
    )
    .join('\n');
}

/** Numbers the reads that facts rest on, and keeps no other. */
export class Citations {
  readonly #cited = new Map<Read, NonNullable<Finding['place']>[]>();

  cite(from: Read | undefined, place?: Finding['place']): number | undefined {
    if (!from) return undefined;
    this.#cited.set(from, [...(this.#cited.get(from) ?? []), ...(place ? [place] : [])]);
    return [...this.#cited.keys()].indexOf(from);
  }

  readonly fact = ({ text, url, from, place }: Finding): Fact => ({ text, url, read: this.cite(from, place) });

  reads(): Diagnosis['reads'] {
    return [...this.#cited].map(([read, places]) => {
      const { operationId, ...request } = read.call;
      return { route: operationId, request: JSON.stringify(request, null, 1), result: resultOf(read, places) };
    });
  }
}

export function written(inquiry: Inquiry, findings: Findings): Diagnosis {
  const citations = new Citations();
  const { fact } = citations;
  const subject = (found: Found): Subject => ({ ...subjectOf(inquiry.reach, found), read: citations.cite(found.read) });
  const { verdict, definition, run, step, attempt, cause, since, lastGood, sourceDiff } = findings;
  const own = [run, step].flatMap((one) => (one ? Object.values(subjectOf(inquiry.reach, one).ids) : []));
  const notes = cause.some(({ text }) => wasKilled(text)) ? [{ role: 'note' as const, text: KILLED }] : [];
  const unchecked = new Map(inquiry.unchecked.map(({ what, read }) => [what, read]));
  const facts = {
    verdict,
    definition: definition && subject(definition),
    run: run && subject(run),
    step: step && subject(step),
    attempt,
    cause: cause.map(fact),
    ...(findings.isGuess && { isGuess: true }),
    signature: signatureOf(cause[0]?.text ?? '', run ? [subjectOf(inquiry.reach, run).name, ...own] : []),
    context: [...notes, ...findings.context].map((one) => ({ ...fact(one), role: one.role })),
    since: since && { ...since, first: subject(since.first) },
    lastGood: lastGood && subject(lastGood),
    differences: (findings.differences ?? []).map(fact),
    sourceDiff: sourceDiff && fact(sourceDiff),
    rerun: findings.rerun ?? [],
    unchecked: [...unchecked].map(([text, from]) =>
      fact({ text: `${text} (${clip(from.problem?.replace(`${from.call.operationId} `, '') ?? '', 100)})`, from }),
    ),
  };
  return { ...facts, reads: citations.reads() };
}

export interface DiagnoseOptions {
  /** The screen's ids. They count where nothing is given, and fill in what the given ids leave out. */
  onScreen?: Record<string, string>;
  /** Stands in for the profile's, on a console that has none. */
  kinds?: readonly SubjectRules[];
  now?: number;
}

const inquiryOf = (reach: Reach, fetch: Fetch, { kinds, now }: DiagnoseOptions): Inquiry =>
  new Inquiry(reach, kinds ?? kindsOf(reach.session.profile), fetch, now ?? Date.now());

/**
 * Diagnoses what `given` names by its ids or its name, or else what is on the screen, or else the latest failure.
 * Throws only where that thing cannot be found, or the person must sign in.
 */
export async function diagnoseRun(
  reach: Reach,
  given: unknown,
  fetch: Fetch,
  options: DiagnoseOptions = {},
): Promise<Diagnosis> {
  const inquiry = inquiryOf(reach, fetch, options);
  const named = await findSubject(inquiry, given, options.onScreen ?? {});
  const [latest] = named ? [] : await listFailures(inquiry, EVER);
  const subject = named ?? (latest && (await whole(inquiry, latest)));
  if (!subject) return written(inquiry, { ...NOTHING, verdict: 'no_run' });
  const isRun =
    !subject.kind.runs && (subject.kind.log || subject.kind.steps || subject.kind.within || !subject.kind.causes);
  const findings = await (isRun ? examineRun : examineDefinition)(inquiry, subject);
  return { ...written(inquiry, findings), ...(!named && { isLatestFailure: true }) };
}

const MAX_LISTED = 200;

/** The runs that have failed since an ISO time, the newest first. `diagnoseRun` takes the `ids` of each. */
export async function failedSince(
  reach: Reach,
  since: string,
  fetch: Fetch,
  { until, most = MAX_LISTED, ...options }: DiagnoseOptions & { until?: number; most?: number } = {},
): Promise<Subject[]> {
  return (await listFailures(inquiryOf(reach, fetch, options), since, most, {}, until)).map((found) =>
    subjectOf(reach, found),
  );
}

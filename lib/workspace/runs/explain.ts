import { findList } from '../../catalog/results/find-list.ts';
import { toLogLines } from '../../catalog/results/log-lines.ts';
import type { Diagnosis } from '../../domain/diagnosis.ts';
import { isJsonObject } from '../../domain/json.ts';
import type { CauseRule } from '../../profiles/schema/runs.ts';
import { type Facts, fillSentence, fillValue } from '../../profiles/template.ts';
import { type CauseLine, causeIn, errorLineOf, repeats } from './cause-lines.ts';
import { fillCall, linesOf, messagesIn, nameRun } from './console-runs.ts';
import { signatureOf } from './signature.ts';
import {
  type Found,
  type Inquiry,
  isTrue,
  itemsOf,
  lastTimeOf,
  phaseOf,
  type Read,
  subjectOf,
  timeOf,
  tryValue,
} from './subjects.ts';

const MAX_DEPTH = 5;
const MAX_STEPS = 500;
/** Of the steps that failed or wait, so many are looked into. */
const EXAMINED_STEPS = 4;
const MAX_CAUSES = 3;
export const LINE_LENGTH = 300;
const EXCEPTION = /^[\w.]+(Error|Exception): /;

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
export async function byRules(inquiry: Inquiry, found: Found): Promise<Explanation> {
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

export async function stepsOf(inquiry: Inquiry, found: Found): Promise<Found[]> {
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

export const within = (step: Found, inner: Explanation): Explanation => ({ ...inner, step: inner.step ?? step });
const textsOf = ({ cause, context }: Explanation): string[] =>
  [...cause, ...context.filter(({ role }) => role === 'after')].map(({ text }) => text);

export function alsoFailed(inquiry: Inquiry, { step, cause: [line] }: Explanation): Explanation['context'] {
  if (!step) return [];
  const text = [nameOf(inquiry, step), line?.text].filter(Boolean).join(': ');
  return [
    { ...line, role: 'also_failed', text, url: subjectOf(inquiry.reach, step).url, from: line?.from ?? step.read },
  ];
}

type StepTest = (step: Found) => boolean;

/** Tells the steps that a blocked one follows, where the profile knows their order. */
export async function upstreamOf(inquiry: Inquiry, { kind: { graph }, row }: Found): Promise<StepTest | undefined> {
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
export function holdsUp(all: readonly Explanation[]): Explanation | undefined {
  const faults = all.filter(({ isWeak }) => !isWeak);
  const first = faults.find(({ cause }) => !cause[0]?.isGeneral) ?? faults[0];
  const distinct = new Map(faults.flatMap(({ cause }) => cause.map((one) => [one.text, one] as const)));
  const cause = [...distinct.values()].sort((one, other) => Number(one.isGeneral ?? 0) - Number(other.isGeneral ?? 0));
  return first && { ...first, cause: cause.slice(0, MAX_CAUSES) };
}

/** Why a run that has not ended is where it is. A step of it may have failed already. */
export async function explainWait(inquiry: Inquiry, found: Found, depth = 0): Promise<Explanation> {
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

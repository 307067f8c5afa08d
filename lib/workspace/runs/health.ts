import { clip } from '../../catalog/results/fields.ts';
import { findList, isEmptyAnswer } from '../../catalog/results/find-list.ts';
import { toLogLines } from '../../catalog/results/log-lines.ts';
import { causeLineOf } from '../../domain/diagnosis-wording.ts';
import { Failure, isSwitchedOff, needsSignIn, toProblem } from '../../domain/failure.ts';
import { counted } from '../../domain/files/file.ts';
import type { Health } from '../../domain/health.ts';
import { estimateTokens } from '../../domain/tokens.ts';
import type { HealthCheck } from '../../profiles/schema/health.ts';
import { idNames, isId, screenPath } from '../../profiles/screens.ts';
import { asText, evaluate, type Facts, fillSentence, fillValue, holds } from '../../profiles/template.ts';
import { errorLineOf } from './cause-lines.ts';
import { type Fetch, fillCall, type Reach } from './console-runs.ts';
import { explainFailure, type Finding } from './explain.ts';
import { signatureOf } from './signature.ts';
import { type Found, Inquiry, kindsOf, listFailures, type Read, subjectOf } from './subjects.ts';
import { groupByCause, mapThrottled } from './triage.ts';
import { Citations } from './write-up.ts';

const MAX_ROWS = 500;
const MAX_DETAILS = 12;
const MAX_FAILURES = 1000;
const EXAMINED_FAILURES = 20;
const KEPT_FACTS = 10;
const REASON_LENGTH = 140;
const DAY_MS = 86_400_000;
const FAILURES = 'Failures in the last 24 h';

/** A check whose items code finds, where no profile says how. */
export type Check = HealthCheck & { itemsIn?(answer: unknown): unknown[] };

interface Checked {
  name: string;
  problems: Finding[];
  unchecked: Finding[];
  from?: Read;
  /** How many items were judged and found well. */
  well?: number;
}

function reasonOf({ call, problem = '' }: Read): string {
  return clip(problem.replace(`${call.operationId} `, '').replace(/\s+/g, ' '), REASON_LENGTH);
}

function unmade(name: string, reason: string, from?: Read): Checked {
  return { name, problems: [], unchecked: [{ text: `${name}: ${reason}`, from }] };
}

function linkOf({ session, project }: Reach, check: Check, facts: Facts): string | undefined {
  const { profile, installation } = session;
  const screen = profile?.screens.find(({ id }) => id === check.screen);
  const own = Object.entries(check.ids ?? {}).map(([name, id]) => [name, asText(fillValue(id, facts) ?? '')]);
  const open = { ...(profile?.project && { [profile.project.id]: project }), ...Object.fromEntries(own) };
  const isUsable = (name: string): boolean => isId(open[name] ?? '') && !/^\.+$/.test(open[name]);
  return screen && idNames(screen).every(isUsable) ? installation.id + screenPath({ screen, open }) : undefined;
}

function itemsOf({ list, itemsIn }: Check, answer: unknown): unknown {
  if (itemsIn) return itemsIn(answer);
  if (list) return evaluate(list, (answer ?? null) as Facts);
  return isEmptyAnswer(answer) ? [] : findList(answer)?.items;
}

/** Items that need the same further read share it. Those beyond the limit get none. */
function detailsOf(inquiry: Inquiry, { detail }: Check, items: unknown[]): Promise<(Read | undefined)[]> {
  const reads = new Map<string, Promise<Read | undefined>>();
  return Promise.all(
    items.map((item) => {
      const key = detail && JSON.stringify(fillCall(detail, { item }));
      if (key && !reads.has(key) && reads.size < MAX_DETAILS) reads.set(key, inquiry.read(undefined, detail, { item }));
      return reads.get(key ?? '');
    }),
  );
}

async function judge(inquiry: Inquiry, check: Check, read: Read, items: unknown[]): Promise<Checked> {
  const { name } = check;
  const checked: Checked = { name, problems: [], unchecked: [], from: read };
  const details = await detailsOf(inquiry, check, items);
  const passedOver: (Read | undefined)[] = [];
  for (const [index, item] of items.entries()) {
    const detail = details[index];
    const facts = { item, detail: detail?.data ?? null };
    const found = check.cases.find((one) => holds(one.if, facts));
    if (!found && check.detail && (!detail || detail.problem)) passedOver.push(detail);
    else if (!found) checked.well = (checked.well ?? 0) + 1;
    if (!found) continue;
    const trace = found.log ? toLogLines(evaluate(found.log, facts)) : [];
    const cause = errorLineOf(trace) ?? trace.at(-1);
    const row = check.list || check.itemsIn ? read : { call: read.call, data: item };
    checked[found.unknown ? 'unchecked' : 'problems'].push({
      text: [fillSentence(found.text, facts), cause && clip(cause, 2 * REASON_LENGTH)].filter(Boolean).join(': '),
      url: linkOf(inquiry.reach, check, facts),
      from: detail && !detail.problem && /\bdetail\b/.test(found.if ?? '') ? detail : row,
    });
  }
  if (items.length >= MAX_ROWS)
    checked.unchecked.push({ text: `${name}: only the first ${items.length} were looked at`, from: read });
  if (passedOver.length > 0) {
    const refused = passedOver.find(Boolean);
    const text = `${name}: ${passedOver.length} of ${items.length} were not looked into`;
    checked.unchecked.push({ text: refused ? `${text} (${reasonOf(refused)})` : text, from: refused ?? read });
  }
  return checked;
}

/** What stops the whole step, and not one check. */
function rethrowIfFinal(error: unknown): void {
  const problem = toProblem(error);
  if (needsSignIn(problem) || isSwitchedOff(problem) || (error as Error).name === 'AbortError') throw error;
}

async function runCheck(inquiry: Inquiry, check: Check, open: Record<string, string>): Promise<Checked> {
  const { name } = check;
  const read = await inquiry.read(undefined, check.read, { open }, check.list || check.itemsIn ? undefined : MAX_ROWS);
  if (!read || read.problem) return unmade(name, read ? reasonOf(read) : 'there is nothing to read', read);
  try {
    const items = itemsOf(check, read.data);
    if (Array.isArray(items)) return await judge(inquiry, check, read, items);
  } catch (error) {
    // JMESPath's functions refuse an answer of another shape.
    rethrowIfFinal(error);
  }
  return unmade(name, 'the answer was not of the expected form', read);
}

/** One thing that fails every minute must not hide another that failed once. */
function spreadOver(reach: Reach, failures: Found[]): Found[] {
  const kinOf = (found: Found): string => {
    const { name, ids } = subjectOf(reach, found);
    return Object.values(ids).slice(0, -1).join(' ') || signatureOf(name);
  };
  const ranked = [...Map.groupBy(failures, kinOf).values()].flatMap((kin) =>
    kin.map((found, rank) => ({ found, rank })),
  );
  return ranked.sort((one, other) => one.rank - other.rank).map(({ found }) => found);
}

async function recentFailures(inquiry: Inquiry, open: Facts): Promise<Checked> {
  const { reach } = inquiry;
  const since = new Date(Date.parse(inquiry.now) - DAY_MS).toISOString();
  const failures = await listFailures(inquiry, since, MAX_FAILURES, open).catch((error): string => {
    rethrowIfFinal(error);
    return toProblem(error).message;
  });
  if (typeof failures === 'string') return unmade(FAILURES, clip(failures, 2 * REASON_LENGTH));
  const runs = await mapThrottled(spreadOver(reach, failures).slice(0, EXAMINED_FAILURES), async (found) => {
    const explanation = await explainFailure(inquiry, found);
    const [cause] = explanation.cause;
    const { name, ids, url } = subjectOf(reach, found);
    const error = causeLineOf(explanation) ?? 'no cause was found';
    return { name, url, found, cause, error, own: [name, ...Object.values(ids)] };
  });
  const problems = groupByCause(runs).flatMap(([first, ...others]): Finding[] => {
    if (!first) return [];
    const who = others.length > 0 ? `${others.length + 1} runs, such as ${first.name}` : first.name;
    return [{ from: first.found.read, ...first.cause, text: `${who}: ${first.error}`, url: first.url }];
  });
  const unchecked: Finding[] = inquiry.unchecked
    .slice(0, 1)
    .map(({ what, read }) => ({ text: `${FAILURES}: ${what} (${reasonOf(read)})`, from: read }));
  const isAtLeast = failures.length >= MAX_FAILURES ? 'at least ' : '';
  const left = failures.length - runs.length;
  if (left > 0) unchecked.push({ text: `The causes of ${isAtLeast}${left} more failed runs`, from: failures[0]?.read });
  const name = failures.length > 0 ? `${isAtLeast}${counted(failures.length, 'failed run')} in 24 h` : FAILURES;
  return { name: name.charAt(0).toUpperCase() + name.slice(1), problems, unchecked };
}

/** The catalog's own message advises a model on other routes, which is of no use here. */
function plainly(fetch: Fetch): Fetch {
  return (call, maxRows) =>
    fetch(call, maxRows).catch((error) => {
      if (toProblem(error).cause !== 'no_operation') throw error;
      throw new Failure('no_operation', 'this console has no such route');
    });
}

export const listsFailures = (session: Reach['session']): boolean =>
  kindsOf(session.profile).some(({ failed = [] }) => failed.length > 0);

/** Makes the checks side by side, and groups the last day's failures by cause. `open` holds the screen's ids. */
export async function checkHealth(
  reach: Reach,
  checks: readonly Check[],
  fetch: Fetch,
  { open, now }: { open: Record<string, string>; now: number },
): Promise<Health> {
  const inquiry = new Inquiry(reach, kindsOf(reach.session.profile), plainly(fetch), now);
  const all = await Promise.all([
    ...checks.filter((check) => holds(check.if, { open })).map((check) => runCheck(inquiry, check, open)),
    ...(reach.session.profile?.health ? [] : [unmade('Stuck runs and workers', 'no profile says where to look')]),
    listsFailures(reach.session)
      ? recentFailures(inquiry, open)
      : unmade('Recent failures', 'no profile says how to list them'),
  ]);
  const citations = new Citations();
  const facts = (findings: Finding[]) => findings.slice(0, KEPT_FACTS).map((one) => citations.fact(one));
  return {
    problems: all
      .filter(({ problems }) => problems.length > 0)
      .map(({ name, problems }) => ({ name, facts: facts(problems), more: Math.max(0, problems.length - KEPT_FACTS) })),
    unchecked: all.flatMap(({ unchecked }) => facts(unchecked)),
    fine: all
      .filter(({ problems, unchecked, well }) => problems.length === 0 && (unchecked.length === 0 || well))
      .map(({ name, from, unchecked }) =>
        citations.fact({ text: unchecked.length > 0 ? `${name} (the rest)` : name, from }),
      ),
    reads: citations.reads(),
  };
}

/** The verdict as a sentence, with no full stop. It never says that all is well while something went unchecked. */
export function healthHeadline({ problems, unchecked, fine }: Health): string {
  const count = problems.reduce((sum, { facts, more }) => sum + facts.length + more, 0);
  if (count > 0) return `${counted(count, 'problem')} found`;
  if (unchecked.length === 0) return 'Nothing is wrong';
  return fine.length > 0 ? 'No problem found, but not everything could be checked' : 'Health could not be checked';
}

const TEXT_TOKENS = 420;
const LINE_LENGTH = 220;
const TOLD_UNCHECKED = 5;

function textWith(health: Health, each: number): string {
  const { problems, unchecked, fine } = health;
  const listed = (facts: Health['fine'], most: number, more = 0): string[] => {
    const left = more + Math.max(0, facts.length - most);
    return [
      ...facts.slice(0, most).map(({ text }) => `- ${clip(text, LINE_LENGTH)}`),
      ...(left > 0 ? [`- and ${left} more`] : []),
    ];
  };
  return [
    `${healthHeadline(health)}.`,
    ...problems.flatMap(({ name, facts, more }) => [`${name}:`, ...listed(facts, each, more)]),
    ...(unchecked.length > 0 ? ['Could not check:', ...listed(unchecked, TOLD_UNCHECKED)] : []),
    ...(fine.length > 0
      ? [`Checked, with nothing found: ${fine.map(({ text }) => text.toLowerCase()).join(', ')}.`]
      : []),
  ].join('\n');
}

/** What the model reads: every kind of problem, with as many examples of each as a small model can repeat. */
export function healthText(health: Health): string {
  const texts = [5, 4, 3, 2].map((each) => textWith(health, each));
  return texts.find((text) => estimateTokens(text) <= TEXT_TOKENS) ?? textWith(health, 1);
}

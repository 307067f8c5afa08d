import PQueue from 'p-queue';
import type { Call, GivenCall } from '../../catalog/operation.ts';
import { dataOf, followPages, type PageWalk } from '../../catalog/pages/follow-pages.ts';
import { findList, isEmptyAnswer } from '../../catalog/results/find-list.ts';
import { Failure } from '../../domain/failure.ts';
import { counted } from '../../domain/files/file.ts';
import { complaintOf } from '../../domain/receipt.ts';
import type { ToolResult } from '../../domain/tool.ts';
import type { RunKind } from '../../profiles/schema/runs.ts';
import { errorLineOf } from './cause-lines.ts';
import {
  explainParent,
  type Fetch,
  fetchThrough,
  linesOf,
  messagesIn,
  nameRun,
  type ParentFailure,
  type Reach,
  type RunName,
  rerunCalls,
} from './console-runs.ts';
import { signatureOf } from './signature.ts';

export interface FailedRun {
  /** What names the run in its own log. */
  own: string[];
  error: string;
}

/** So many values in one place of otherwise equal errors show that the place holds a name, and not the reason. */
const MIN_VARIANTS = 4;
const MIN_WORDS = 4;

/** Runs with the same error signature, the largest group first. */
export function groupByCause<Run extends FailedRun>(runs: readonly Run[]): Run[][] {
  // A run's name is taken out only where no other run's error holds it too, or equal errors would be parted.
  const spread = Map.groupBy(runs, ({ error }) => error);
  const signatures = runs.map(({ error, own }) => signatureOf(error, spread.get(error)?.length === 1 ? own : []));
  const variants = new Map<string, string[]>();
  for (const signature of new Set(signatures)) {
    const words = signature.split(' ');
    // The first word is the kind of error, and a bare number that is left is a status code.
    for (const [place, word] of words.entries()) {
      if (place === 0 || words.length < MIN_WORDS || /^\W*\d+\W*$/.test(word)) continue;
      const template = words.with(place, '<name>').join(' ');
      variants.set(template, [...(variants.get(template) ?? []), signature]);
    }
  }
  const merged = new Map<string, string>();
  for (const [template, members] of [...variants].sort(([, one], [, other]) => one.length - other.length)) {
    if (members.length >= MIN_VARIANTS) for (const member of members) merged.set(member, template);
  }
  const groups = Map.groupBy(runs, (_, index) => merged.get(signatures[index] ?? '') ?? signatures[index]);
  return [...groups.values()].sort((one, other) => other.length - one.length);
}

const AT_ONCE = 4;
const PER_SECOND = 20;

/** Does the work for each item, a few at a time and at a rate that a production console does not notice. */
export function mapThrottled<Item, Result>(
  items: readonly Item[],
  work: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const queue = new PQueue({ concurrency: AT_ONCE, interval: 1000 / PER_SECOND, intervalCap: 1 });
  // When one fails, nothing more is started.
  return queue.addAll(items.map((item) => () => work(item))).finally(() => queue.clear());
}

const MAX_RUNS = 500;
const DESCRIBED_CAUSES = 8;
const NAMED_RUNS = 3;
const NO_LOG = 'The run has no log';
const NO_ERROR = 'No error in the log';

export interface Triage extends Omit<PageWalk, 'take' | 'maxRows'> {
  reach: Reach;
  /** Nothing for a run that has no log. */
  logCallFor(run: unknown, fetch: Fetch): Promise<GivenCall | undefined>;
  check(given: GivenCall): Promise<Call>;
  /** Lists the failed parents, where the profile has such. */
  parents?: Call;
}

export interface TriagedRun extends FailedRun, RunName {
  row: unknown;
  kind?: RunKind;
}

const fetcherOf = ({ check, read }: Triage): Fetch => fetchThrough(check, read);

async function examine(row: unknown, job: Triage): Promise<TriagedRun> {
  const { reach, read, check, logCallFor } = job;
  const given = await logCallFor(row, fetcherOf(job)).catch((error) => {
    if (!(error instanceof Failure) || error.cause !== 'unexpected') throw error;
    return `The log could not be read (${error.message})`;
  });
  if (typeof given !== 'object') {
    return triaged(reach, row, given ?? errorLineOf(messagesIn(row)) ?? NO_LOG, reach.session.profile?.runs);
  }
  const call = await check(given);
  const outcome = await read(call.effect);
  const lines = () => linesOf(reach, call.effect.operation, outcome.data);
  const error =
    outcome.status === 'done'
      ? (errorLineOf(lines()) ?? errorLineOf(messagesIn(row)) ?? NO_ERROR)
      : `The log could not be read (${complaintOf(outcome)})`;
  return triaged(reach, row, error, reach.session.profile?.runs);
}

function triaged(reach: Reach, row: unknown, error: string, kind: RunKind | undefined): TriagedRun {
  const named = nameRun(reach, row, kind);
  return { ...named, row, error, kind, own: [named.name, ...Object.values(named.ids)] };
}

async function listFailed(walk: Omit<PageWalk, 'take' | 'maxRows'>): Promise<{ rows: unknown[]; gap?: string }> {
  if (isEmptyAnswer(dataOf(walk.first, walk.start))) return { rows: [] };
  if (!findList(dataOf(walk.first, walk.start)))
    throw new Failure('bad_input', `${walk.start.effect.operation} gave no list.`);
  const rows: unknown[] = [];
  const gap = await followPages({
    ...walk,
    maxRows: MAX_RUNS,
    take: (_, page) => void rows.push(...page.slice(0, MAX_RUNS + 1)),
  });
  return { rows: rows.slice(0, MAX_RUNS), gap: rows.length > MAX_RUNS ? `only the first ${MAX_RUNS} were read` : gap };
}

/** The failed parents that none of the listed runs accounts for. */
async function triageParents(job: Triage, listed: TriagedRun[]): Promise<{ runs: TriagedRun[]; gap?: string }> {
  const { reach, read, parents } = job;
  const { one, parent } = reach.session.profile?.runs ?? {};
  if (!parents || !one || !parent) return { runs: [] };
  const { rows, gap } = await listFailed({ ...job, start: parents, first: await read(parents.effect) });
  const keyOf = ({ ids }: RunName): string => JSON.stringify(Object.keys(parent.ids).map((name) => ids[name]));
  const accounted = new Set(listed.map(keyOf));
  const left = rows.filter((row) => !accounted.has(keyOf(nameRun(reach, row, parent))));
  const fetch = fetcherOf(job);
  const runs = await mapThrottled(left, async (row) => {
    const failure = await explainParent(reach, { one, parent }, row, fetch).catch((error): ParentFailure => {
      // One parent whose details are gone must not cost the whole answer.
      if (!(error instanceof Failure) || error.cause !== 'unexpected') throw error;
      return { kind: 'own', cause: `The cause could not be read (${error.message})` };
    });
    if (!failure) return [];
    return failure.kind === 'run' ? examine(failure.run, job) : triaged(reach, row, failure.cause, parent);
  });
  return { runs: runs.flat(), gap };
}

export async function triage(job: Triage): Promise<{ causes: TriagedRun[][]; gap?: string }> {
  const { rows, gap } = await listFailed(job);
  let done = 0;
  const runs = await mapThrottled(rows, async (row) => {
    const run = await examine(row, job);
    job.onProgress(`${++done} of ${counted(rows.length, 'log')}`);
    return run;
  });
  // After a gap, each parent of a run that was not read would be looked into, one by one.
  const parents = gap ? { runs: [], gap } : await triageParents(job, runs);
  return { causes: groupByCause([...runs, ...parents.runs]), gap: parents.gap };
}

export function presentCauses({ session }: Reach, causes: TriagedRun[][], notes: string[]): ToolResult {
  const failures = causes.flat().length;
  if (failures === 0)
    return { status: 'done', title: 'Looked for failures', output: ['No run failed.', ...notes].join('\n') };
  const title = `${counted(failures, 'failure')}, ${counted(causes.length, 'cause')}`;
  const described = causes.slice(0, DESCRIBED_CAUSES);
  const lines = described.map((runs, index) => {
    const examples = runs
      .slice(0, NAMED_RUNS)
      .map(({ name, ids }) => [...new Set([name, ...Object.values(ids)])].join(' '));
    return `${index + 1}. ${counted(runs.length, 'run')}: ${runs[0]?.error}\n   such as ${examples.join('; ')}`;
  });
  if (causes.length > described.length)
    lines.push(`And ${counted(causes.length - described.length, 'smaller cause')}.`);
  const mayRerun = session.installation.writeMode !== 'read_only';
  const shown = causes.map((runs) => ({
    error: runs[0]?.error ?? '',
    runs: runs.map(({ name, url }) => ({ name, url })),
    rerun: [...Map.groupBy(mayRerun ? runs : [], ({ kind }) => kind)].flatMap(([kind, alike]) =>
      rerunCalls(
        kind?.rerun,
        alike.map(({ row }) => row),
      ),
    ),
  }));
  const button = shown.some((cause) => cause.rerun.length > 0) ? ', and a Rerun button where they can be rerun' : '';
  const linked = described.flatMap((runs) => runs.slice(0, NAMED_RUNS));
  return {
    status: 'done',
    title: 'Grouped the failures by cause',
    output: [`${title}.`, ...lines, ...notes, `The person sees each cause with all of its runs${button}.`].join('\n'),
    links: linksOf(linked),
    publication: { kind: 'causes', title, causes: shown },
  };
}

export function linksOf(runs: readonly RunName[]): Record<string, string> {
  return Object.fromEntries(runs.flatMap(({ id, url }) => (url ? [[id, url]] : [])));
}

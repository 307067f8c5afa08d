import { type Call, dataOf } from '../../catalog/pages/console-read.ts';
import { followPages, type PageWalk } from '../../catalog/pages/follow-pages.ts';
import { findList } from '../../catalog/results/find-list.ts';
import { toLogLines } from '../../catalog/results/log-lines.ts';
import type { Reach } from '../../connections/console/calls/boundaries.ts';
import { complaintOf } from '../../domain/complaint.ts';
import { Failure } from '../../domain/failure.ts';
import { counted } from '../../domain/files/file.ts';
import type { ToolResult } from '../../domain/tool.ts';
import type { RunKind } from '../../profiles/schema/runs.ts';
import { type FailedRun, groupByCause } from './causes.ts';
import {
  explainParent,
  type GivenCall,
  logOf,
  nameRun,
  type ParentFailure,
  type RunName,
  rerunCalls,
} from './console-runs.ts';
import { politely } from './politely.ts';
import { errorLineOf } from './signature.ts';

const MAX_RUNS = 500;
const DESCRIBED_CAUSES = 8;
const NAMED_RUNS = 3;
const NO_ERROR = 'No error in the log';

export interface Triage extends Omit<PageWalk, 'take' | 'maxRows'> {
  reach: Reach;
  logCallFor(run: unknown): Call;
  check(given: GivenCall): Call;
  /** Lists the failed parents, where the profile has such. */
  parents?: Call & Pick<PageWalk, 'paging'>;
}

export interface TriagedRun extends FailedRun, RunName {
  row: unknown;
  kind?: RunKind;
}

async function examine(row: unknown, { reach, read, logCallFor }: Triage): Promise<TriagedRun> {
  const call = logCallFor(row);
  const outcome = await read(call);
  const lines = () => logOf(reach, call, outcome.data) ?? toLogLines(findList(outcome.data)?.items ?? outcome.data);
  // A run that crashed may have no log, and say why in its own record.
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

function messagesIn(value: unknown): string[] {
  return Object.entries(typeof value === 'object' ? (value ?? {}) : {}).flatMap(([key, inner]) =>
    typeof inner === 'string' ? (/message|error|reason/i.test(key) ? `ERROR ${inner}` : []) : messagesIn(inner),
  );
}

async function listFailed(walk: Omit<PageWalk, 'take' | 'maxRows'>): Promise<{ rows: unknown[]; gap?: string }> {
  if (!findList(dataOf(walk.first, walk))) throw new Failure('bad_input', `${walk.operation.route} gave no list.`);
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
  const { reach, read, check, parents } = job;
  const { one, parent } = reach.session.profile?.runs ?? {};
  if (!parents || !one || !parent) return { runs: [] };
  const { rows, gap } = await listFailed({ ...job, ...parents, first: await read(parents) });
  const keyOf = ({ ids }: RunName): string => JSON.stringify(Object.keys(parent.ids).map((name) => ids[name]));
  const accounted = new Set(listed.map(keyOf));
  const left = rows.filter((row) => !accounted.has(keyOf(nameRun(reach, row, parent))));
  const fetch = async (given: GivenCall): Promise<unknown> => {
    const call = check(given);
    return dataOf(await read(call), call);
  };
  const runs = await politely(left, async (row) => {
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
  const runs = await politely(rows, async (row) => {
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

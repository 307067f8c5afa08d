import { type Call, dataOf } from '../../catalog/pages/console-read.ts';
import { followPages, type PageWalk } from '../../catalog/pages/follow-pages.ts';
import { findList } from '../../catalog/results/find-list.ts';
import { toLogLines } from '../../catalog/results/log-lines.ts';
import type { Reach } from '../../connections/console/calls/boundaries.ts';
import { complaintOf } from '../../domain/complaint.ts';
import { Failure } from '../../domain/failure.ts';
import { counted } from '../../domain/files/file.ts';
import type { ToolResult } from '../../domain/tool.ts';
import { type FailedRun, groupByCause } from './causes.ts';
import { logOf, nameRun, type RunName, rerunCalls } from './console-runs.ts';
import { politely } from './politely.ts';
import { errorLineOf } from './signature.ts';

const MAX_RUNS = 500;
const DESCRIBED_CAUSES = 8;
const NAMED_RUNS = 3;
const NO_ERROR = 'No error in the log';

export interface Triage extends Omit<PageWalk, 'take' | 'maxRows'> {
  reach: Reach;
  logCallFor(run: unknown): Call;
}

export interface TriagedRun extends FailedRun, RunName {
  row: unknown;
}

async function examine(row: unknown, { reach, read, logCallFor }: Triage): Promise<TriagedRun> {
  const named = nameRun(reach, row);
  const call = logCallFor(row);
  const outcome = await read(call);
  const lines = () => logOf(reach, call, outcome.data) ?? toLogLines(findList(outcome.data)?.items ?? outcome.data);
  // A run that crashed may have no log, and say why in its own record.
  const error =
    outcome.status === 'done'
      ? (errorLineOf(lines()) ?? errorLineOf(messagesIn(row)) ?? NO_ERROR)
      : `The log could not be read (${complaintOf(outcome)})`;
  return { ...named, row, error, own: [named.name, ...Object.values(named.ids)] };
}

function messagesIn(value: unknown): string[] {
  return Object.entries(typeof value === 'object' ? (value ?? {}) : {}).flatMap(([key, inner]) =>
    typeof inner === 'string' ? (/message|error|reason/i.test(key) ? `ERROR ${inner}` : []) : messagesIn(inner),
  );
}

export async function triage(job: Triage): Promise<{ causes: TriagedRun[][]; gap?: string }> {
  if (!findList(dataOf(job.first, job))) throw new Failure('bad_input', `${job.operation.route} gave no list.`);
  const rows: unknown[] = [];
  const gap = await followPages({
    ...job,
    maxRows: MAX_RUNS,
    take: (_, page) => void rows.push(...page.slice(0, MAX_RUNS + 1)),
  });
  const taken = rows.slice(0, MAX_RUNS);
  let done = 0;
  const runs = await politely(taken, async (row) => {
    const run = await examine(row, job);
    job.onProgress(`${++done} of ${counted(taken.length, 'log')}`);
    return run;
  });
  return { causes: groupByCause(runs), gap: rows.length > MAX_RUNS ? `only the first ${MAX_RUNS} were read` : gap };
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
  const rerun = session.installation.writeMode === 'read_only' ? undefined : session.profile?.runs?.rerun;
  const shown = causes.map((runs) => ({
    error: runs[0]?.error ?? '',
    runs: runs.map(({ name, url }) => ({ name, url })),
    rerun: rerunCalls(
      rerun,
      runs.map(({ row }) => row),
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
  return Object.fromEntries(runs.flatMap(({ ids, url }) => (url ? [[Object.values(ids).at(-1), url]] : [])));
}

import { type Call, type ConsoleRead, dataOf } from '../../catalog/pages/console-read.ts';
import { followPages } from '../../catalog/pages/follow-pages.ts';
import { findList } from '../../catalog/results/find-list.ts';
import { Failure } from '../../domain/failure.ts';
import type { PreparedEffect, ToolResult } from '../../domain/tool.ts';
import { z } from '../../domain/zod.ts';
import type { RunsProfile } from '../../profiles/schema/runs.ts';
import { describeComparison, type WholeRun } from '../../workspace/runs/comparison.ts';
import { fillCall, type GivenCall, logOf, nameRun } from '../../workspace/runs/console-runs.ts';
import { linksOf } from '../../workspace/runs/triage.ts';
import { defineTool, type ToolFactory } from '../define-tool.ts';
import { callInput, type Reads, readsFor } from './reads.ts';

const TITLE = 'Compared with the last good run';
const MAX_PART_ROWS = 2000;

const firstOf = (data: unknown): unknown => (findList(data) ? findList(data)?.items[0] : data);

async function readRows(reads: Reads, read: ConsoleRead, given: GivenCall): Promise<unknown> {
  const start = reads.firstPage(given);
  const first = await read(start);
  if (!findList(dataOf(first, start))) return first.data;
  const rows: unknown[][] = [];
  await followPages({
    ...start,
    first,
    read,
    maxRows: MAX_PART_ROWS,
    take: (_, page) => void rows.push(page),
    onProgress() {},
  });
  return rows.flat();
}

function withProfile(reads: Reads, runs: RunsProfile, open: Record<string, string>): PreparedEffect {
  const start = reads.check(fillCall(runs.one, { open }));
  return {
    effect: reads.effectOf(start),
    async present(outcome, gate): Promise<ToolResult> {
      const read = reads.through(gate);
      const data = async (call: Call) => dataOf(await read(call), call);
      const failed = firstOf(dataOf(outcome, start));
      if (!failed) throw new Failure('bad_input', 'There is no failed run here to compare.');
      const listed = firstOf(await data(reads.check(fillCall(runs.lastGood, { run: failed }))));
      if (!listed) return { status: 'done', title: TITLE, output: 'No earlier run of this succeeded.' };
      const [bad, good] = [nameRun(reads.reach, failed), nameRun(reads.reach, listed)];
      // A list may leave out what one run's own read has.
      const succeeded = findList(outcome.data)
        ? listed
        : await data(reads.check(fillCall(runs.one, { open: good.ids })));

      const notes: string[] = [];
      async function whole(run: unknown): Promise<WholeRun> {
        const { name, ids } = nameRun(reads.reach, run);
        const parts: WholeRun['parts'] = { '': run };
        for (const [part, call] of Object.entries(runs.parts ?? {}))
          parts[part] = await readRows(reads, read, fillCall(call, { run }));
        const call = reads.check(fillCall(runs.log, { run }));
        const log = await read(call);
        if (log.status !== 'done') notes.push(`The log of ${name} could not be read (HTTP ${log.httpStatus}).`);
        return {
          own: [name, ...Object.values(ids)],
          parts,
          log: (log.status === 'done' && logOf(reads.reach, call, log.data)) || [],
        };
      }
      const comparison = describeComparison(await whole(succeeded), await whole(failed));
      const heading = [
        `Failed: ${bad.name} ${JSON.stringify(bad.ids)}`,
        `Last good: ${good.name} ${JSON.stringify(good.ids)}`,
      ];
      return {
        status: 'done',
        title: TITLE,
        output: [...heading, ...notes, comparison].join('\n'),
        links: linksOf([bad, good]),
      };
    },
  };
}

function twoReads(reads: Reads, good: Call, failed: Call): PreparedEffect {
  const whole = (call: Call, data: unknown): WholeRun => {
    const log = logOf(reads.reach, call, data);
    return {
      own: Object.values(call.call.parameters?.path ?? {}).map(String),
      parts: log ? {} : { '': data },
      log: log ?? [],
    };
  };
  return {
    effect: reads.effectOf(failed),
    async present(outcome, gate) {
      const before = whole(good, dataOf(await reads.through(gate)(good), good));
      return {
        status: 'done',
        title: 'Compared two runs',
        output: describeComparison(before, whole(failed, dataOf(outcome, failed))),
      };
    },
  };
}

export const compareRuns: ToolFactory = (context) => {
  const { workspace, session, pointer } = context;
  if (!workspace) return undefined;
  const runs = session.profile?.runs;
  const reads = readsFor(context);
  if (!runs) {
    return defineTool({
      name: 'compare_runs',
      description: 'Diff two reads, such as a failed run and the last good one.',
      input: z.object({ failed: callInput('call_read_operation arguments'), good: callInput('The same') }),
      prepare: ({ failed, good }) => twoReads(reads, reads.check(good), reads.check(failed)),
    });
  }
  const names = Object.keys(runs.ids);
  return defineTool({
    name: 'compare_runs',
    description: 'Compare a failed run with the last good one. With no ids, the open run.',
    input: z.object(Object.fromEntries(names.map((name) => [name, z.string().optional()]))),
    prepare(input) {
      const given = names.flatMap((name) => (input[name] ? [[name, input[name]]] : []));
      const open: Record<string, string> = { ...pointer?.open, ...Object.fromEntries(given) };
      if (!names.some((name) => open[name]))
        throw new Failure('bad_input', `No run is open. Give ${names.join(', ')}.`);
      return withProfile(reads, runs, open);
    },
  });
};

import type { Call, GivenCall } from '../../catalog/operation.ts';
import { dataOf, patiently } from '../../catalog/pages/follow-pages.ts';
import { findList } from '../../catalog/results/find-list.ts';
import { Failure } from '../../domain/failure.ts';
import type { PreparedEffect, ToolResult } from '../../domain/tool.ts';
import { z } from '../../domain/zod.ts';
import type { RunKind, RunsProfile } from '../../profiles/schema/runs.ts';
import { describeComparison, type WholeRun } from '../../workspace/runs/comparison.ts';
import {
  explainParent,
  fetchRead,
  fetchThrough,
  fillCall,
  fillRead,
  firstOf,
  logOf,
  nameRun,
  type Reach,
} from '../../workspace/runs/console-runs.ts';
import { linksOf } from '../../workspace/runs/triage.ts';
import { callInput } from '../call-arguments.ts';
import { type ToolDefinition, withInput } from '../define-tool.ts';

const TITLE = 'Compared with the last good run';
const MAX_PART_ROWS = 2000;

/** The reads of one step. Each is checked like a call of the model's own. */
interface Reads {
  reach: Reach;
  check(given: GivenCall): Promise<Call>;
}

/** A failed run, or a parent that failed for a `cause` of its own. */
interface Failed {
  run: unknown;
  kind: RunKind;
  cause?: string;
}

async function findFailed(
  { reach }: Reads,
  runs: RunsProfile,
  open: Record<string, string>,
  run: unknown,
  fetch: (call: GivenCall) => Promise<unknown>,
): Promise<Failed | undefined> {
  const { one, parent } = runs;
  const asRun = run ? { run, kind: runs } : undefined;
  if (!parent) return asRun;
  const isParentOpen = Object.keys(parent.ids).every((name) => open[name]);
  const isRunNamed = Object.keys(runs.ids).some((name) => open[name] && !parent.ids[name]);
  // With neither open, the newest failure may be a parent's own.
  if (isParentOpen ? asRun : isRunNamed) return asRun;
  const row = firstOf(await fetch(fillCall(isParentOpen ? parent.one : parent.failed, { open })));
  const failure = row ? await explainParent(reach, { one, parent }, row, fetch) : undefined;
  if (!failure) return asRun;
  return failure.kind === 'run' ? { run: failure.run, kind: runs } : { run: row, kind: parent, cause: failure.cause };
}

async function withProfile(reads: Reads, runs: RunsProfile, open: Record<string, string>): Promise<PreparedEffect> {
  const start = await reads.check(fillCall(runs.one.lookup ?? runs.one, { open }));
  return {
    effect: start.effect,
    async present(outcome, gate): Promise<ToolResult> {
      const read = patiently(gate);
      const fetch = fetchThrough(reads.check, read);
      const first = dataOf(outcome, start);
      const one = runs.one.lookup ? await fetch(fillCall(runs.one, { open, found: first })) : first;
      const found = await findFailed(reads, runs, open, firstOf(one), fetch);
      if (!found) throw new Failure('bad_input', 'There is no failed run here to compare.');
      const { run: failed, kind, cause } = found;
      const notes = cause ? [`The cause: ${cause}`] : [];
      const listed = firstOf(await fetchRead(kind.lastGood, { run: failed }, fetch));
      if (!listed)
        return { status: 'done', title: TITLE, output: [...notes, 'No earlier run of this succeeded.'].join('\n') };
      const [bad, good] = [nameRun(reads.reach, failed, kind), nameRun(reads.reach, listed, kind)];
      // A list may leave out what one run's own read has.
      const succeeded = findList(one) ? listed : await fetchRead(kind.one, { open: good.ids }, fetch);

      async function logLines(run: unknown, name: string): Promise<string[]> {
        const given = await fillRead(runs.log, { run }, fetch);
        if (!given) return [];
        const call = await reads.check(given);
        const log = await read(call.effect);
        if (log.status !== 'done') notes.push(`The log of ${name} could not be read (HTTP ${log.httpStatus}).`);
        return (log.status === 'done' && logOf(reads.reach, call.effect.operation, log.data)) || [];
      }
      async function whole(run: unknown): Promise<WholeRun> {
        const { name, ids } = nameRun(reads.reach, run, kind);
        const parts: WholeRun['parts'] = { '': run };
        for (const [part, call] of Object.entries(kind.parts ?? {}))
          parts[part] = await fetch(fillCall(call, { run }), MAX_PART_ROWS);
        return { own: [name, ...Object.values(ids)], parts, log: kind === runs ? await logLines(run, name) : [] };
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
    const log = logOf(reads.reach, call.effect.operation, data);
    return {
      own: Object.values(call.arguments.parameters?.path ?? {}).map(String),
      parts: log ? {} : { '': data },
      log: log ?? [],
    };
  };
  return {
    effect: failed.effect,
    async present(outcome, gate) {
      const before = whole(good, dataOf(await patiently(gate)(good.effect), good));
      return {
        status: 'done',
        title: 'Compared two runs',
        output: describeComparison(before, whole(failed, dataOf(outcome, failed))),
      };
    },
  };
}

export const compareRuns: ToolDefinition = {
  name: 'compare_runs',
  traits: { running: 'Comparing runs', isEvidence: true, isPrivate: true },
  hints: { role: 'extra', isFolded: true },
  offer(context) {
    const { workspace, session, pointer } = context;
    if (!workspace) return undefined;
    const runs = session.profile?.runs;
    const reach = { session, project: context.run.owner.project };
    const readsOf = (signal: AbortSignal): Reads => ({
      reach,
      check: (given) => context.operations.prepare(given, 'read', signal),
    });
    if (!runs) {
      return withInput({
        description: 'Diff two reads, each given as call_read_operation arguments.',
        input: z.object({ failed: callInput('call_read_operation arguments'), good: callInput('The same') }),
        async prepare({ failed, good }, signal) {
          const reads = readsOf(signal);
          return twoReads(reads, await reads.check(good), await reads.check(failed));
        },
      });
    }
    const names = Object.keys(runs.ids);
    return withInput({
      description: 'Full diff with the last good run. Default: what is open.',
      input: z.object(Object.fromEntries(names.map((name) => [name, z.string().optional()]))),
      prepare(input, signal) {
        const given = names.flatMap((name) => (input[name] ? [[name, input[name]]] : []));
        const open: Record<string, string> = { ...pointer?.open, ...Object.fromEntries(given) };
        if (!names.some((name) => open[name]))
          throw new Failure('bad_input', `No run is open. Give ${names.join(', ')}.`);
        return withProfile(readsOf(signal), runs, open);
      },
    });
  },
};

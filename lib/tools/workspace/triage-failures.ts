import type { Call, GivenCall } from '../../catalog/operation.ts';
import { dataOf, firstPage, patiently } from '../../catalog/pages/follow-pages.ts';
import { Failure } from '../../domain/failure.ts';
import { isJsonObject } from '../../domain/json.ts';
import type { PreparedEffect } from '../../domain/tool.ts';
import { z } from '../../domain/zod.ts';
import { pastTime } from '../../long-work/shift-start.ts';
import { fillValue } from '../../profiles/template.ts';
import { dataFile } from '../../workspace/new-file.ts';
import { fillCall, fillRead } from '../../workspace/runs/console-runs.ts';
import { presentCauses, type Triage, triage } from '../../workspace/runs/triage.ts';
import { callInput } from '../call-arguments.ts';
import { type ToolDefinition, withInput } from '../define-tool.ts';

const DAY_MS = 86_400_000;
const FILE = 'failures.json';

/** A time with no offset is the person's own, which a console would read as UTC. */
function instant(text: string | undefined, now: number, otherwise = now): string {
  if (!text) return new Date(otherwise).toISOString();
  const time = /^\d{4}-/.test(text)
    ? Date.parse(/^[\d-]{10}$/.test(text) ? `${text}T00:00` : text)
    : (pastTime(text, now) ?? Number.NaN);
  if (Number.isNaN(time)) throw new Failure('bad_input', `"${text}" is not an ISO time.`);
  return new Date(time).toISOString();
}

interface Further {
  parents?: GivenCall;
  /** Where the first read only looks up what the list needs: the list, given its answer. */
  listAfter?(found: unknown): GivenCall;
}

export const triageFailures: ToolDefinition = {
  name: 'triage_failures',
  traits: { running: 'Grouping failures by cause', isEvidence: true, isPrivate: true },
  hints: {
    role: 'explain',
    brief: 'the causes of all the failures in a period',
    takes: ['since'],
    examples: [['sort all the recent breakdowns by reason', {}]],
  },
  offer(context) {
    const { workspace, session } = context;
    if (!workspace) return undefined;
    const runs = session.profile?.runs;
    const reach = { session, project: context.run.owner.project };

    const prepare = async (
      list: GivenCall,
      logCallFor: Triage['logCallFor'],
      signal: AbortSignal,
      callId: string,
      scope: string[],
      { parents, listAfter }: Further = {},
    ): Promise<PreparedEffect> => {
      const check = (given: GivenCall): Promise<Call> => context.operations.prepare(given, 'read', signal);
      const opening = listAfter ? await check(list) : firstPage(await check(list));
      return {
        effect: opening.effect,
        async present(outcome, gate) {
          const read = patiently(gate);
          const start = listAfter ? firstPage(await check(listAfter(dataOf(outcome, opening)))) : opening;
          const { causes, gap } = await triage({
            start,
            first: listAfter ? await read(start.effect) : outcome,
            reach,
            read,
            check,
            parents: parents && firstPage(await check(parents)),
            logCallFor,
            onProgress: workspace.progressOf(callId),
          });
          const rows = causes.flatMap((cause, at) =>
            cause.map(({ name, ids, error }) => ({ cause: at + 1, name, ...ids, error })),
          );
          const notes = [...scope, ...(gap ? [`INCOMPLETE: ${gap}.`] : [])];
          if (rows.length === 0) return presentCauses(reach, causes, notes);
          await workspace.write(dataFile(FILE, await (await workspace.mask())(rows)));
          return presentCauses(reach, causes, [...notes, `${FILE} lists every run.`]);
        },
      };
    };

    const description = 'Group failed runs by cause.';
    if (!runs) {
      return withInput({
        description,
        input: z.object({
          list: callInput('call_read_operation arguments that list them'),
          log: callInput("The same for one's log, with {{field}} from its row"),
        }),
        prepare: ({ list, log }, signal, { callId }) =>
          prepare(list, async (run) => fillValue(log, isJsonObject(run) ? run : {}) as GivenCall, signal, callId, []),
      });
    }
    return withInput({
      description,
      input: z.object({
        since: z.string().optional().describe('ISO; default 24 h ago'),
        until: z.string().optional(),
      }),
      prepare(input, signal, { callId, now }) {
        const [since, until] = [instant(input.since, now, now - DAY_MS), instant(input.until, now)];
        if (since > until) throw new Failure('bad_input', `The period would start (${since}) after it ends.`);
        const { lookup } = runs.failed;
        const listAfter = lookup && ((found: unknown) => fillCall(runs.failed, { since, until, found }));
        const parents = runs.parent && fillCall(runs.parent.failed, { since, until });
        return prepare(
          fillCall(lookup ?? runs.failed, { since, until }),
          (run, fetch) => fillRead(runs.log, { run }, fetch),
          signal,
          callId,
          [`From ${since} to ${until}.`],
          { parents, listAfter },
        );
      },
    });
  },
};

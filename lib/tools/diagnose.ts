import type { Call, GivenCall } from '../catalog/operation.ts';
import { patiently } from '../catalog/pages/follow-pages.ts';
import type { Diagnosis } from '../domain/diagnosis.ts';
import { headlineOf } from '../domain/diagnosis-wording.ts';
import type { Effect, GateRead } from '../domain/effect.ts';
import type { Prepared, ToolResult } from '../domain/tool.ts';
import { z } from '../domain/zod.ts';
import { fetchThrough } from '../workspace/runs/console-runs.ts';
import { diagnoseRun } from '../workspace/runs/diagnose.ts';
import { diagnosisText } from '../workspace/runs/diagnosis-text.ts';
import { canDiagnose, diagnoseUnprofiled } from '../workspace/runs/unprofiled.ts';
import { type ToolDefinition, withInput } from './define-tool.ts';

/**
 * A step that is made of reads alone, which `work` chooses as it goes. The gate wants an effect first, so `work` is
 * begun once only to learn its first read, and is then done in full with that read's answer.
 */
export function preparedReads(work: (read: GateRead) => Promise<ToolResult>): Promise<Prepared> {
  return new Promise((resolve, reject) => {
    const prepared = (first: Effect): Prepared => ({
      effect: first,
      present(outcome, gate) {
        let unused = true;
        return work(
          patiently(async (effect) => {
            if (!unused || JSON.stringify(effect) !== JSON.stringify(first)) return gate(effect);
            unused = false;
            return outcome;
          }),
        );
      },
    });
    work((effect) => new Promise(() => resolve(prepared(effect)))).then((result) => resolve({ result }), reject);
  });
}

function presented(diagnosis: Diagnosis, onScreen: Record<string, string>): ToolResult {
  const { definition, run, step, lastGood, since } = diagnosis;
  const links = [definition, since?.first, lastGood, run, step].flatMap((subject) => {
    const id = Object.values(subject?.ids ?? {}).at(-1);
    return subject?.url && id ? [[id, subject.url]] : [];
  });
  return {
    status: 'done',
    title: 'Looked for the cause',
    output: diagnosisText(diagnosis, Object.values(onScreen)),
    links: Object.fromEntries(links),
    publication: { kind: 'diagnosis', title: headlineOf(diagnosis), diagnosis },
  };
}

export const diagnose: ToolDefinition = {
  name: 'diagnose',
  yieldsName: true,
  traits: { running: 'Looking for the cause', isEvidence: true, isPrivate: true },
  offer(context) {
    if (!canDiagnose(context.session)) return undefined;
    const examine = context.session.profile?.runs ? diagnoseRun : diagnoseUnprofiled;
    const reach = { session: context.session, project: context.run.owner.project };
    return withInput({
      description: 'Find why a run failed, is stuck or never ran. Reads its logs. No arguments for what is open.',
      // Any other argument is taken too: the ids of a run, under the console's own names.
      input: z.looseObject({
        name: z.unknown().optional().meta({ type: 'string', description: 'Id or name of another' }),
      }),
      prepare(given, signal, { now }) {
        const check = (call: GivenCall): Promise<Call> => context.operations.prepare(call, 'read', signal);
        const onScreen = context.pointer?.open ?? {};
        return preparedReads(async (read) => {
          const diagnosis = await examine(reach, given, fetchThrough(check, read), { onScreen, now });
          signal.throwIfAborted();
          return presented(diagnosis, onScreen);
        });
      },
    });
  },
};

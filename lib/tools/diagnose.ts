import type { Call, GivenCall } from '../catalog/operation.ts';
import { patiently } from '../catalog/pages/follow-pages.ts';
import type { Diagnosis } from '../domain/diagnosis.ts';
import { headlineOf } from '../domain/diagnosis-wording.ts';
import type { Effect, GateRead } from '../domain/effect.ts';
import { Failure } from '../domain/failure.ts';
import type { Prepared, ToolResult } from '../domain/tool.ts';
import { z } from '../domain/zod.ts';
import { withEarlier } from '../long-work/memory/seen-before.ts';
import { idNames } from '../profiles/screens.ts';
import { fetchThrough } from '../workspace/runs/console-runs.ts';
import { diagnoseRun } from '../workspace/runs/diagnose.ts';
import { diagnosisText } from '../workspace/runs/diagnosis-text.ts';
import { kindsOf } from '../workspace/runs/subjects.ts';
import { canDiagnose, diagnoseUnprofiled } from '../workspace/runs/unprofiled.ts';
import { type ToolContext, type ToolDefinition, withInput } from './define-tool.ts';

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

/** Beside something that is no run, "this" does not mean the console's latest failure. */
function refuseOtherThing({ session: { profile }, pointer }: ToolContext): void {
  const screen = profile?.screens.find(({ id }) => id === pointer?.screen);
  if (!screen || idNames(screen).every((name) => name === profile?.project?.id)) return;
  const reason = `What is open (${screen.title}) cannot be diagnosed.`;
  throw new Failure('bad_input', `${reason} Read it with call_read_operation, or give the name of a run.`, reason);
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
    isInconclusive: diagnosis.cause.length === 0,
    publication: { kind: 'diagnosis', title: headlineOf(diagnosis), diagnosis },
  };
}

export const diagnose: ToolDefinition = {
  name: 'diagnose',
  yieldsName: true,
  traits: { running: 'Looking for the cause', isEvidence: true, isPrivate: true },
  hints: {
    role: 'explain',
    brief: 'why one thing failed, is stuck or missing, or how it differs from a good one',
    examples: [
      ['how come it cut out?', {}],
      ['what is the matter with oven_3?', { name: 'oven_3' }],
    ],
  },
  offer(context) {
    if (!canDiagnose(context.session)) return undefined;
    const examine = kindsOf(context.session.profile).length > 0 ? diagnoseRun : diagnoseUnprofiled;
    const reach = { session: context.session, project: context.run.owner.project };
    return withInput({
      description: 'Why a run failed, is stuck or never ran. Default: what is open.',
      // Any other argument is taken too: the ids of a run, under the console's own names.
      input: z.looseObject({
        name: z.unknown().optional().meta({ type: 'string' }),
      }),
      prepare(given, signal, { now }) {
        const check = (call: GivenCall): Promise<Call> => context.operations.prepare(call, 'read', signal);
        const onScreen = context.pointer?.open ?? {};
        return preparedReads(async (read) => {
          const diagnosis = await examine(reach, given, fetchThrough(check, read), { onScreen, now });
          signal.throwIfAborted();
          if (diagnosis.isLatestFailure) refuseOtherThing(context);
          return withEarlier(presented(diagnosis, onScreen), context.run.owner, context.member);
        });
      },
    });
  },
};

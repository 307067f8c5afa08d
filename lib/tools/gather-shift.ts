import type { Call, GivenCall } from '../catalog/operation.ts';
import { patiently } from '../catalog/pages/follow-pages.ts';
import type { Subject } from '../domain/diagnosis.ts';
import type { GateRead } from '../domain/effect.ts';
import { needsSignIn, toProblem } from '../domain/failure.ts';
import { z } from '../domain/zod.ts';
import { GATHER_SHIFT } from '../long-work/handover.ts';
import { gatherHandover } from '../long-work/shift-facts.ts';
import { shiftStart } from '../long-work/shift-start.ts';
import { fetchThrough } from '../workspace/runs/console-runs.ts';
import { failedSince } from '../workspace/runs/diagnose.ts';
import { type ToolDefinition, withInput } from './define-tool.ts';

const { name } = GATHER_SHIFT;
const title = 'Gathered the shift';

/** The first step of /handover. It is there only for that call, so no model is told of it. */
export const gatherShift: ToolDefinition = {
  ...GATHER_SHIFT,
  yieldsName: true,
  offer({ member, run: { owner }, session, operations }) {
    if (!member) return undefined;
    const { journal } = member;

    async function failures(since: number, read: GateRead, signal: AbortSignal): Promise<Subject[] | string> {
      if (!session.profile?.runs) return 'The copilot knows no list of failed runs on this console.';
      const check = (call: GivenCall): Promise<Call> => operations.prepare(call, 'read', signal);
      const reach = { session, project: owner.project };
      return failedSince(reach, new Date(since).toISOString(), fetchThrough(check, patiently(read))).catch((error) => {
        if (signal.aborted || needsSignIn(toProblem(error))) throw error;
        return toProblem(error).message;
      });
    }

    return withInput({
      description: 'Gather the facts of the shift.',
      isOffered: () =>
        journal.state.firstStep?.call.name === name && journal.state.openCalls.some(({ call }) => call.name === name),
      input: z.object({ words: z.string() }),
      prepare({ words }, signal, { now }) {
        const { conversationId = '', at = now } = journal.transcript.lastMessage ?? {};
        const since = shiftStart(words, at);
        return {
          effect: {
            kind: 'call',
            connectionId: name,
            operation: name,
            access: 'read',
            routine: false,
            title,
            request: words,
          },
          async present(_outcome, read) {
            const gathered = await gatherHandover({ owner, conversationId, since, now }, (from) =>
              failures(from, read, signal),
            );
            return { status: 'done', title, ...gathered };
          },
        };
      },
      // The step opens on the browser's own store, so that a console that fails cannot take the other facts with it.
      connection: {
        id: name,
        writeMode: async () => 'read_only',
        preview: async () => ({ kind: 'local', sentence: title }),
        send: async () => ({ status: 'done', data: null }),
      },
    });
  },
};

import { z } from '../domain/zod.ts';
import { type ToolDefinition, withInput } from './define-tool.ts';

const MINUTE_MS = 60_000;
const MINUTES_IN_A_DAY = 1440;

export const wait: ToolDefinition = {
  name: 'wait',
  traits: { running: 'Waiting', isEvidence: false, isPrivate: false },
  hints: { comesAndGoes: true },
  offer({ member }) {
    if (!member || member.assignment) return undefined;
    return withInput({
      description: 'Sleep, then look again.',
      // Half a minute is the shortest alarm that a browser keeps.
      input: z.object({ minutes: z.coerce.number().min(0.5).max(MINUTES_IN_A_DAY), reason: z.string().optional() }),
      isOffered: () => member.team.work.goal?.status === 'active',
      prepare({ minutes, reason = '' }, _signal, { answer, now }) {
        if (!answer) return { wait: { kind: 'timer', until: now + minutes * MINUTE_MS, reason } };
        return { result: { status: 'done', title: 'Waited', output: `It is now ${new Date(now).toISOString()}.` } };
      },
    });
  },
};

import { z } from '../domain/zod.ts';
import { type ToolDefinition, withInput } from './define-tool.ts';

export const askPerson: ToolDefinition = {
  name: 'ask_person',
  traits: { running: 'Asking you', isEvidence: true, isPrivate: false },
  hints: { role: 'extra' },
  offer({ member }) {
    if (!member?.team.settings.questions || member.assignment) return undefined;
    return withInput({
      description: 'Ask for a missing fact or a choice, and wait.',
      input: z.object({ question: z.string(), choices: z.array(z.string()).optional() }),
      prepare({ question, choices = [] }, _signal, { answer }) {
        if (!answer) return { wait: { kind: 'question', question, choices } };
        return { result: { status: 'done', title: 'Asked you', output: `The person answered: ${answer.text}` } };
      },
    });
  },
};

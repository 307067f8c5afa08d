import { type About, aboutText, type Fact } from '../domain/memory.ts';
import type { Pointer } from '../domain/page-messages.ts';
import { z } from '../domain/zod.ts';
import { subjectIds } from '../long-work/memory/recall.ts';
import { type ToolContext, type ToolDefinition, withInput } from './define-tool.ts';

const [name, title] = ['remember', 'Remember a fact'];

function aboutOf({ session }: ToolContext, pointer: Pointer | undefined): About | undefined {
  const ids = pointer ? subjectIds(pointer, session.profile) : {};
  return Object.keys(ids).length > 0 ? { title: pointer?.title ?? '', ids } : undefined;
}

export const remember: ToolDefinition = {
  name,
  yieldsName: true,
  traits: { running: 'Preparing a memory', isEvidence: false, isPrivate: true, shownAs: 'change' },
  offer(context) {
    const { memories, member, session } = context;
    if (!memories || !member || member.assignment) return undefined;
    return withInput({
      description: 'Keep a short fact for later, naming its subject.',
      input: z.object({ text: z.string() }),
      async prepare({ text }) {
        const fact = await memories.check({ text, about: aboutOf(context, member.journal.transcript.pointer) });
        if (!fact)
          return { result: { status: 'done', title: 'Remembered already', output: 'It is remembered already.' } };
        return {
          effect: {
            kind: 'call',
            connectionId: name,
            operation: name,
            access: 'confirm',
            routine: false,
            title,
            request: fact,
          },
          present: ({ status, data }) => ({ status, title, output: String(data ?? '') }),
        };
      },
      connection: {
        id: name,
        // It changes nothing on the console, so that one's write mode has no say.
        writeMode: async () => 'ask',
        async preview({ request }) {
          const { text, about, signature } = request as Fact;
          return {
            kind: 'local',
            sentence: `Remember “${text}”`,
            verb: 'remember',
            consequences: [
              ...(about ? [`Kept with what is open: ${aboutText(about)}.`] : []),
              ...(signature ? ['It is shown when the cause that was just diagnosed comes again.'] : []),
              `It stays in this browser, and goes to the model with your questions on ${session.installation.name} that it bears on.`,
            ],
          };
        },
        async send({ request }) {
          await memories.save(request as Fact);
          return { status: 'done', data: undefined };
        },
        readBack: async () => ({ outcome: 'done' }),
      },
    });
  },
};

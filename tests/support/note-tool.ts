import { z } from '../../lib/domain/zod.ts';
import { database } from '../../lib/store/database.ts';
import { type ToolDefinition, withInput } from '../../lib/tools/define-tool.ts';

const NAME = 'keep_note';

/** A whole tool with a card of its own, as one file in lib/tools would hold it. */
export const keepNote: ToolDefinition = {
  name: NAME,
  traits: { running: 'Preparing a memory', isEvidence: false, isPrivate: false, shownAs: 'change' },
  offer: () =>
    withInput({
      description: 'Keep a short fact for later.',
      input: z.object({ text: z.string().min(1) }),
      prepare({ text }) {
        const title = 'Remember a fact';
        return {
          effect: {
            kind: 'call',
            connectionId: NAME,
            access: 'confirm',
            routine: false,
            operation: NAME,
            title,
            request: text,
          },
          present: ({ status }) => ({ status, title, output: '' }),
        };
      },
      connection: {
        id: NAME,
        writeMode: async () => 'ask',
        preview: async ({ request }) => ({
          kind: 'local',
          sentence: 'Remember this in later conversations.',
          verb: 'remember',
          target: String(request),
          consequences: ['It stays in this browser.'],
        }),
        async send({ request }) {
          await database.settings.put({ name: 'remembered', value: request });
          return { status: 'done', data: undefined };
        },
        readBack: async () => ({ outcome: 'done' }),
      },
    }),
};

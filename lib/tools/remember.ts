import { aboutText, type Fact } from '../domain/memory.ts';
import { z } from '../domain/zod.ts';
import { subjectIds } from '../long-work/memory/recall.ts';
import type { Member } from '../long-work/team.ts';
import { confirmedEffect, type ToolContext, type ToolDefinition, withInput } from './define-tool.ts';

const [name, title] = ['remember', 'Remember a fact'];

/** What "this one" means: what is open, and the last diagnosis unless that was of something else. */
function contextOf({ journal, team }: Member, { session }: ToolContext): Omit<Fact, 'text'> {
  const { pointer } = journal.transcript;
  const ids = pointer ? subjectIds(pointer, session.profile) : {};
  const shown = [...team.steps.values()].map(({ result }) => result.publication);
  const { definition, run, step, signature } = shown.findLast((one) => one?.kind === 'diagnosis')?.diagnosis ?? {};
  const diagnosed = { ...definition?.ids, ...run?.ids, ...step?.ids };
  const subject = run ?? definition;
  if (Object.keys(ids).length === 0) {
    return subject ? { about: { title: subject.noun, ids: subject.ids }, signature: signature || undefined } : {};
  }
  const shared = Object.keys(ids).filter((name) => name in diagnosed);
  const isSame = shared.length > 0 && shared.every((name) => diagnosed[name] === ids[name]);
  return { about: { title: pointer?.title ?? '', ids }, signature: (isSame && signature) || undefined };
}

export const remember: ToolDefinition = {
  name,
  yieldsName: true,
  traits: { running: 'Preparing a memory', isEvidence: false, isPrivate: true, shownAs: 'change' },
  hints: { role: 'keep', brief: 'to keep a fact for later', examples: [['keep in mind that the lift is slow']] },
  offer(context) {
    const { memories, member, session } = context;
    if (!memories || !member || member.assignment) return undefined;
    return withInput({
      description: 'Keep a short fact for later, naming its subject.',
      input: z.object({ text: z.string() }),
      async prepare({ text }) {
        const fact = await memories.check({ text, ...contextOf(member, context) });
        if (!fact)
          return { result: { status: 'done', title: 'Remembered already', output: 'It is remembered already.' } };
        return {
          effect: confirmedEffect(name, title, fact),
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
              ...(about ? [`Noted on ${aboutText(about)}.`] : []),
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

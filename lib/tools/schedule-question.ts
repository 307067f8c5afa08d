import { describeSchedule, timeInWords } from '../domain/cron.ts';
import type { Change, Effect } from '../domain/effect.ts';
import { type Owner, ownerKey } from '../domain/installation.ts';
import { type Question, questionDraft } from '../domain/shift.ts';
import { z } from '../domain/zod.ts';
import { requireRoomFor, saveDuty } from '../settings/duties.ts';
import { dutiesOf } from '../store/shift.ts';
import { confirmedEffect, type ToolDefinition, withInput } from './define-tool.ts';

const NAME = 'schedule_question';
const title = 'Schedule a question';

const askedSchema = questionDraft.pick({ name: true, prompt: true, cron: true });
type Asked = z.infer<typeof askedSchema>;

const askedIn = ({ request }: Effect): Asked => request as Asked;

/** Asking again under one name changes that schedule, which is what "make it 9 instead" comes to. */
async function namesake(owner: Owner, name: string): Promise<Question | undefined> {
  const duties = await dutiesOf(new Map([[owner.installationId, owner.person]]));
  const questions = duties.filter((duty) => duty.kind === 'question');
  return questions.find((one) => one.ownerKey === ownerKey(owner) && one.name === name);
}

function change(field: string, after: string, before?: string): Change {
  return { field, after, ...(before !== undefined && before !== after && { before }) };
}

export const scheduleQuestion: ToolDefinition = {
  name: NAME,
  yieldsName: true,
  traits: { running: 'Preparing a schedule', isEvidence: false, isPrivate: false, shownAs: 'change' },
  hints: { role: 'keep', brief: 'a report at set times', examples: [['count the stock for me each Monday']] },
  attempt: 'to schedule a question',
  offer({ run: { owner, duty }, pointer, settings }) {
    if (!settings?.scheduledQuestions || duty) return undefined;
    const place = pointer && { screen: pointer.screen, title: pointer.title, open: pointer.open };
    return withInput({
      description: 'Ask prompt at set times. cron is in local time.',
      input: z.object({ name: z.string(), prompt: z.string(), cron: z.string() }),
      async prepare(input) {
        const asked = askedSchema.parse(input);
        describeSchedule(asked.cron, Date.now());
        await requireRoomFor({ id: (await namesake(owner, asked.name))?.id ?? '', kind: 'question', owner });
        return {
          effect: confirmedEffect(NAME, title, asked),
          present: ({ status, data }) => ({ status, title, output: String(data) }),
        };
      },
      connection: {
        id: NAME,
        writeMode: async () => 'ask',
        async preview(effect) {
          const { name, prompt, cron } = askedIn(effect);
          const before = await namesake(owner, name);
          const { words, times, zone } = describeSchedule(cron, Date.now());
          const tokens = Math.min(before?.tokenLimit ?? Infinity, settings.scheduleTokenLimit).toLocaleString('en');
          const ids = Object.values(place?.open ?? {});
          return {
            kind: 'local',
            sentence: before ? `Change the scheduled question “${name}”.` : `Schedule the question “${name}”.`,
            verb: before ? 'change' : 'schedule',
            changes: [
              change('Question', prompt, before?.prompt),
              ...(ids.length > 0 ? [change('Asked from', ids.join(' › '))] : []),
              change(
                'When',
                `${words} (${zone})`,
                before && `${describeSchedule(before.cron, Date.now()).words} (${zone})`,
              ),
            ],
            nextTimes: times.map((time) => timeInWords(time, Date.now())),
            consequences: [
              'It runs while this browser is open, and its answer goes to your inbox.',
              `Each run only reads the console, and stops at ${tokens} tokens. Any change waits for you.`,
            ],
          };
        },
        async send(effect) {
          const asked = askedIn(effect);
          const now = Date.now();
          const { words, times, zone } = describeSchedule(asked.cron, now);
          const before = await namesake(owner, asked.name);
          const fresh = { id: crypto.randomUUID(), owner, ownerKey: ownerKey(owner), createdAt: now };
          // On the same schedule it keeps its next time, which allows for what it has run already.
          const timing = before?.cron === asked.cron ? {} : { zone, nextAt: times[0], plannedAt: now };
          await saveDuty({ kind: 'question', ...fresh, ...before, ...asked, place, ...timing });
          const next = before?.paused
            ? 'It is paused, and can be resumed in the inbox'
            : `Next: ${timeInWords(times[0] ?? now, now)}`;
          return { status: 'done', data: `${words} (${zone}). ${next}.` };
        },
        readBack: async () => ({ outcome: 'done' }),
      },
    });
  },
};

import { longChangeSchema } from './effect.ts';
import { ownerSchema } from './installation-schema.ts';
import { factSchema } from './memory-schema.ts';
import { pointerSchema } from './page-messages.ts';
import { problemSchema } from './problem-schema.ts';
import { runStatusSchema } from './run.ts';
import { firstStepSchema } from './starter.ts';
import { z } from './zod.ts';

const MAX_PROMPT_LENGTH = 4000;
/** How long a watcher lasts, unless the person changes its expiry. */
export const WATCH_HOURS = 24;

/** Only the person lifts their own pause. The others lift by themselves once their cause has gone. */
const pauseSchema = z.enum(['person', 'sign_in', 'sign_out', 'switched_off', 'policy']);
export type Pause = z.infer<typeof pauseSchema>;

const owned = { id: z.string(), owner: ownerSchema, ownerKey: z.string() };
const name = z.string().trim().min(1).max(80);
const prompt = z.string().trim().min(1).max(MAX_PROMPT_LENGTH);

const lastRunSchema = z.object({
  at: z.number(),
  status: runStatusSchema,
  conversationId: z.string().optional(),
  problem: problemSchema.optional(),
});

const kept = {
  ...owned,
  createdAt: z.number(),
  /** Its id in the file from which it was imported. */
  sourceId: z.string().optional(),
  paused: pauseSchema.optional(),
  lastRun: lastRunSchema.optional(),
  /** Absent once it has nothing more to do. A pause leaves it, so that a time that was missed is still owed. */
  nextAt: z.number().optional(),
  /** What the clock read when `nextAt` was set. An earlier reading shows that it has been put back. */
  plannedAt: z.number().optional(),
  /** When a run that has been claimed, or asked for by hand, is next tried. */
  owedAt: z.number().optional(),
  /** The person has had the notice that their sign-in is missing. */
  isTold: z.boolean().optional(),
  /** Its read was refused for want of a sign-in, and none has been answered since. */
  wasRefused: z.boolean().optional(),
};

export const questionDraft = z.object({
  kind: z.literal('question'),
  name,
  prompt,
  /** Five fields, in whichever zone the person is in. */
  cron: z.string().trim(),
  /** For one run. The setting `scheduleTokenLimit` is its default and its cap. */
  tokenLimit: z.int().min(1000).optional(),
  /** A tool that code calls before the model is asked. */
  firstStep: z.literal('check_health').optional(),
});

const questionSchema = questionDraft.extend({
  ...kept,
  /** The zone in which `nextAt` was worked out. */
  zone: z.string().optional(),
  /** The first and last time of each stretch that it has run for, so that a clock put back repeats none. */
  spent: z.array(z.tuple([z.number(), z.number()])).optional(),
  /** A run that has been claimed and has yet to start. `time` is absent for Run now. */
  open: z
    .object({ conversationId: z.string(), time: z.number().optional(), failingSince: z.number().optional() })
    .optional(),
  /** The screen from which it was asked for, which says what "this" means in the prompt. */
  place: pointerSchema.pick({ screen: true, title: true, open: true }).optional(),
});
export type Question = z.infer<typeof questionSchema>;

export const watcherDraft = z.object({
  kind: z.literal('watcher'),
  name,
  read: z.looseObject({ operationId: z.string() }),
  /** JMESPath over the read's redacted answer. */
  until: z.string().trim().min(1).max(1000),
  everySeconds: z.int().min(30, 'A watcher waits at least 30 seconds between looks.'),
  // biome-ignore lint/suspicious/noThenProperty: it is text, and has the name of the tool's argument.
  then: prompt.optional(),
  expiresAt: z.number(),
});

/** Looks that have failed in a row. */
const troubleSchema = z.object({ since: z.number(), looks: z.number(), isTold: z.boolean() });

const watcherSchema = watcherDraft.extend({
  ...kept,
  /** Present for "Tell me when it ends". It decides in place of `read` and `until`, which then only describe it. */
  ends: longChangeSchema.optional(),
  trouble: troubleSchema.optional(),
  /** Why its condition may never hold. */
  doubts: z.array(z.string()).optional(),
  place: questionSchema.shape.place,
  /** The conversation of `then`, from when the condition held until that run is over. */
  owed: z.string().optional(),
});
export type Watcher = z.infer<typeof watcherSchema>;

const investigationDraft = z.object({ kind: z.literal('investigation'), name });

const investigationSchema = investigationDraft.extend({
  ...kept,
  /** Every failure up to this time has been reported. At first it is `createdAt`. */
  doneUntil: z.number().optional(),
  /** No failure before this time is reported. */
  floor: z.number().optional(),
  /** When the whole last day was last listed. */
  sweptAt: z.number().optional(),
  /** When each reported failure happened, by its key, for as long as a look may list it again. */
  seen: z.record(z.string(), z.number()).optional(),
  trouble: troubleSchema.optional(),
});
export type Investigation = z.infer<typeof investigationSchema>;

/** What a person says of a duty, in a form or an exported file. */
export const dutyDraftSchema = z.discriminatedUnion('kind', [questionDraft, watcherDraft, investigationDraft]);
export type DutyDraft = z.infer<typeof dutyDraftSchema>;

/** Something that the copilot does for one person while nobody asks. */
export type Duty = Question | Watcher | Investigation;
export type DutyOf<Kind extends Duty['kind']> = Extract<Duty, { kind: Kind }>;

export const awaitsSignIn = ({ paused }: Duty): boolean => paused === 'sign_in' || paused === 'sign_out';

/** What a person can do to their duties and findings. */
export const shiftActionSchema = z.discriminatedUnion('kind', [
  /** With no `id` it is a new one: on `installationId`, or else where the panel is. */
  z.object({
    kind: z.literal('save'),
    draft: dutyDraftSchema,
    id: z.string().optional(),
    installationId: z.string().optional(),
    project: z.string().optional(),
  }),
  z.object({ kind: z.enum(['run_now', 'pause', 'resume', 'delete']), id: z.string() }),
  z.object({ kind: z.enum(['read_findings', 'delete_findings']), ids: z.array(z.string()) }),
]);
export type ShiftAction = z.infer<typeof shiftActionSchema>;

const findingSchema = z.object({
  ...owned,
  /** Absent for a notice about them all, such as a missing sign-in. */
  dutyId: z.string().optional(),
  /** As the webhook names it. */
  event: z.enum(['finished', 'waiting', 'stopped']),
  /** It goes to notifications and the webhook, so it holds no log text. */
  title: z.string(),
  at: z.number(),
  read: z.boolean(),
  conversationId: z.string().optional(),
  /** Shown only in the extension's own pages, since it may hold log text. */
  detail: z.string().optional(),
  /** The screen of the thing that it is about. */
  url: z.string().optional(),
  /** Opening it starts a conversation with this step, such as a failure's diagnosis. */
  step: firstStepSchema.optional(),
  /** What the failures that it stands for have in common. */
  signature: z.string().optional(),
  /** A few of their own signatures, which may differ in a name. */
  variants: z.array(z.string()).optional(),
  count: z.number(),
});
export type Finding = z.infer<typeof findingSchema>;

const memorySchema = factSchema.extend({ ...owned, at: z.number() });
export type Memory = z.infer<typeof memorySchema>;

export const MORNING_CHECK: Extract<DutyDraft, { kind: 'question' }> = {
  kind: 'question',
  name: 'Morning check',
  prompt: 'Is anything wrong on this console? Say what needs me first, or that all is well.',
  cron: '0 8 * * 1-5',
  firstStep: 'check_health',
};

const cap = (most: number, what: string) => z.int().min(0).default(most).describe(what);

export const shiftSettings = {
  scheduledQuestions: z.boolean().default(true).describe('Whether questions may be saved to run at set times.'),
  scheduleLimit: cap(20, 'The most scheduled questions that a person may have on one installation.'),
  scheduleTokenLimit: z.int().min(1000).default(100_000).describe('The most tokens for a run that starts by itself.'),
  dailyTokenLimit: cap(2_000_000, 'The most tokens in a day, in this browser, for runs that start by themselves.'),
  watchers: z.boolean().default(true).describe('Whether a read may be repeated until a condition holds.'),
  watcherLimit: cap(100, 'The most live watchers that a person may have on one installation.'),
  investigation: z.boolean().default(true).describe('Whether new failures may be diagnosed as they appear.'),
  investigationLimit: cap(50, 'The most new failures that are diagnosed in one look.'),
  memory: z.boolean().default(true).describe('Whether facts may be kept and sent with later messages.'),
  memoryLimit: cap(2000, 'The most memories that a person may have on one installation.'),
  teamMemory: z.string().max(200_000).default('').describe("A team's memories, as a Markdown list."),
};

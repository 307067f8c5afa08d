import { cardReplySchema } from './card.ts';
import { MAX_MESSAGE_LENGTH, MAX_TITLE_LENGTH } from './conversation.ts';
import { type EditorStatus, editorActionSchema } from './editor.ts';
import type { Problem } from './failure.ts';
import { tableChoiceSchema } from './files/table.ts';
import { inboxActionSchema } from './inbox.ts';
import type { Installation, Owner } from './installation.ts';
import type { ImportPreview } from './memory.ts';
import { memoryActionSchema } from './memory-schema.ts';
import { type FoundMentions, MAX_MENTION_QUERY } from './mention.ts';
import type { LiveReply } from './model.ts';
import { causeSchema } from './problem-schema.ts';
import { shiftActionSchema } from './shift.ts';
import { firstStepSchema, type Starter } from './starter.ts';
import { type View, viewActionSchema } from './view.ts';
import type { Command } from './work/commands.ts';
import { waitAnswerSchema } from './work/wait.ts';
import { z } from './zod.ts';

/** With no conversation, the files of the empty one. */
const filesOf = z.string().min(1).optional();

/** What the panel asks of a workspace. A port carries only JSON, so a file travels as a data URL. */
export const workspaceRequests = [
  z.object({
    type: z.literal('add_file'),
    conversationId: filesOf,
    /** The id that the empty conversation takes with its first message, which may be stored before this file is. */
    becomes: filesOf,
    name: z.string(),
    dataUrl: z.string().startsWith('data:'),
  }),
  z.object({ type: z.literal('remove_file'), conversationId: filesOf, name: z.string() }),
  z.object({ type: z.literal('reread_table'), conversationId: filesOf, name: z.string(), choice: tableChoiceSchema }),
  z.object({ type: z.literal('rerun_cause'), conversationId: z.string().min(1), seq: z.int(), cause: z.int() }),
] as const;
export type WorkspaceRequest = z.infer<(typeof workspaceRequests)[number]>;

export interface ProgressNotice {
  callId: string;
  text: string;
}

const queueChangeSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('edit'), text: z.string().min(1).max(MAX_MESSAGE_LENGTH) }),
  z.object({ kind: z.enum(['remove', 'send_now']) }),
]);
export type QueueChange = z.infer<typeof queueChangeSchema>;

/** What the person can do to a conversation's plan, goal, questions and queue. */
export const workActionSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('answer'), callId: z.string(), answer: waitAnswerSchema }),
  z.object({ kind: z.literal('change_queued'), id: z.string(), change: queueChangeSchema }),
  z.object({ kind: z.enum(['drop_plan', 'pause_goal', 'resume_goal', 'drop_goal']) }),
]);
export type WorkAction = z.infer<typeof workActionSchema>;

const conversationId = z.string().min(1);

export const choiceSchema = z.object({ conversationId, name: z.string(), text: z.string().optional(), at: z.number() });

export const panelRequestSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('bind'), nonce: z.string() }),
  z.object({ type: z.literal('status') }),
  z.object({
    type: z.literal('send'),
    conversationId,
    text: z.string().min(1).max(MAX_MESSAGE_LENGTH),
    replaces: z.number().optional(),
    /** It was begun before the open question or plan came, so it is no answer. */
    isAside: z.boolean().optional(),
    step: firstStepSchema.optional(),
  }),
  z.object({ type: z.literal('retry'), conversationId }),
  z.object({ type: z.literal('resume'), conversationId }),
  z.object({ type: z.literal('stop'), conversationId }),
  z.object({ type: z.literal('answer_card'), conversationId, answer: cardReplySchema }),
  z.object({ type: z.literal('open_card_window'), conversationId, cardId: z.string() }),
  z.object({ type: z.literal('work'), conversationId, action: workActionSchema }),
  z.object({ type: z.literal('inbox'), action: inboxActionSchema }),
  z.object({ type: z.literal('shift'), action: shiftActionSchema }),
  z.object({ type: z.literal('undo'), conversationId, callId: z.string() }),
  z.object({ type: z.literal('watch_end'), conversationId, callId: z.string() }),
  z.object({ type: z.literal('open_options'), page: z.enum(['models', 'installation']) }),
  /** Opens the settings where a problem with this cause is cured. */
  z.object({ type: z.literal('open_fix'), cause: causeSchema }),
  z.object({ type: z.literal('refresh_screen') }),
  z.object({ type: z.literal('editor'), action: editorActionSchema }),
  z.object({ type: z.literal('change_view'), action: viewActionSchema }),
  z.object({ type: z.literal('size_toolbar'), tabCount: z.int().nonnegative() }),
  /** Asks for this conversation's streamed text, and no other's. */
  z.object({ type: z.literal('watch'), conversationId }),
  z.object({ type: z.literal('mark_read'), conversationId }),
  /** With no conversation, the draft of the empty one. */
  z.object({
    type: z.literal('save_draft'),
    ownerKey: z.string(),
    conversationId: conversationId.optional(),
    text: z.string(),
  }),
  choiceSchema.extend({ type: z.literal('save_choice') }),
  z.object({ type: z.literal('rename'), conversationId, title: z.string().trim().min(1).max(MAX_TITLE_LENGTH) }),
  z.object({ type: z.literal('delete'), conversationId }),
  z.object({ type: z.literal('import'), text: z.string() }),
  z.object({ type: z.literal('follow_link'), url: z.string() }),
  z.object({ type: z.literal('find_mentions'), query: z.string().max(MAX_MENTION_QUERY) }),
  z.object({ type: z.literal('memory'), action: memoryActionSchema }),
  ...workspaceRequests,
]);
export type PanelRequest = z.infer<typeof panelRequestSchema>;

export interface PanelStatus {
  installation: Installation;
  /** Absent while we cannot tell who is signed in. */
  owner?: Owner;
  /** Why the panel is switched off. */
  problem?: Problem;
  /** The console's notice, until the person has dismissed it. */
  notice?: string;
  /** Questions that fit the open screen. */
  starters?: Starter[];
  /** Whether the workspace is on, so that files can be added. */
  takesFiles?: boolean;
  /** What typing `/` lists. */
  commands?: Command[];
  /** Whether Enter steers a run that is going, rather than queueing behind it. */
  steers?: boolean;
  /** The profile's screens, to which a pointer's ids link. */
  screens?: { id: string; title: string; path: string; example: string; unlisted?: boolean }[];
}

interface PanelAnswers {
  /** With `nextNonce` this panel binds again after the worker restarts. */
  bind: { nextNonce: string; tabId: number; installation: Installation; view: View; status?: PanelStatus };
  status: PanelStatus;
  change_view: View;
  shift: string | undefined;
  find_mentions: FoundMentions;
  memory: ImportPreview | undefined;
  editor: EditorStatus | undefined;
}
export type PanelAnswer<Type> = Type extends keyof PanelAnswers ? PanelAnswers[Type] : undefined;

export const panelEnvelopeSchema = z.object({ id: z.number(), request: z.unknown() });

export type WorkerMessage =
  | { type: 'answer'; id: number; value?: unknown; problem?: Problem }
  | { type: 'live_reply'; conversationId: string; live: LiveReply | null };

import type { Choice, Conversation } from '../../domain/conversation.ts';
import type { ConversationEvent, EventBody, EventOf } from '../../domain/events.ts';
import { Failure, toProblem } from '../../domain/failure.ts';
import { ownerKey } from '../../domain/installation.ts';
import type { LiveReply } from '../../domain/model.ts';
import type { RunRecord, StepRecord } from '../../domain/run.ts';
import { addUsage, NO_USAGE, statusAfter, usageOf } from '../../domain/run-status.ts';
import { NO_WORK, overallStatus, workAfter } from '../../domain/work/work.ts';
import { database } from '../database.ts';
import { moveFiles, movesFiles } from './files.ts';
import { recordNews } from './shift.ts';

/** The run log's name for an answer to a card. */
export const APPROVAL_STEP = 'confirm_operation';

function stepOf(event: ConversationEvent, sinceLastEvent: number): Omit<StepRecord, 'runId' | 'seq'> | undefined {
  switch (event.type) {
    case 'model_step':
      return { name: 'model', status: 'done', durationMs: event.durationMs };
    case 'reply_lost':
      return { name: 'model', status: 'cancelled', durationMs: event.durationMs };
    case 'compacted':
      return { name: 'compact', status: 'done', durationMs: event.durationMs };
    case 'goal_judged':
      return { name: 'judge', status: 'done', durationMs: event.durationMs };
    case 'tool_step':
      return { name: event.call.name, status: event.result.status, durationMs: event.durationMs };
    case 'card_answered':
      return { name: APPROVAL_STEP, status: 'done', durationMs: sinceLastEvent };
    default:
      return undefined;
  }
}

function recordOf({ runId, conversationId, at, run }: EventOf<'run_started'>): RunRecord {
  return {
    id: runId,
    parentRunId: run.parentRunId,
    ...(run.duty && { dutyId: run.duty.id }),
    conversationId,
    owner: run.owner,
    agent: run.settings.agent,
    model: run.settings.model ?? 'No model',
    status: 'going',
    startedAt: at,
    updatedAt: at,
    stepCount: 0,
    usage: NO_USAGE,
  };
}

/** The rows that these events add to the run log or change in it. `open` is the run that they start in. */
function logOf(
  events: readonly ConversationEvent[],
  open: RunRecord | undefined,
): { runs: RunRecord[]; steps: StepRecord[] } {
  const runs = new Map(open && [[open.id, open]]);
  const steps: StepRecord[] = [];
  for (const event of events) {
    const { runId, seq, at } = event;
    const record = runs.get(runId);
    if (event.type === 'run_started') runs.set(runId, recordOf(event));
    else if (record) {
      const step = stepOf(event, at - record.updatedAt);
      if (step) steps.push({ runId, seq, ...step });
      runs.set(runId, {
        ...record,
        status: statusAfter(event) ?? record.status,
        updatedAt: at,
        stepCount: record.stepCount + (step ? 1 : 0),
        usage: addUsage(record.usage, usageOf(event)),
      });
    }
  }
  return { runs: [...runs.values()], steps };
}

export async function saveLiveReply(conversationId: string, live: LiveReply): Promise<void> {
  await database.liveReplies.put({ conversationId, live });
}

const TITLE_LENGTH = 60;

export function titleOf(message: string): string {
  const characters = [
    ...message
      .trim()
      .replace(/\s+/g, ' ')
      .slice(0, TITLE_LENGTH * 2),
  ];
  return characters.length > TITLE_LENGTH ? `${characters.slice(0, TITLE_LENGTH - 1).join('')}…` : characters.join('');
}

function newConversation(event: ConversationEvent): Conversation {
  if (event.type !== 'run_started') throw new Failure('refused', 'This conversation has been deleted.');
  const { conversationId: id, at, run } = event;
  const owned = { ownerKey: ownerKey(run.owner), installationId: run.owner.installationId };
  const named = run.duty ? { title: run.duty.name, dutyId: run.duty.id } : { title: '' };
  return { id, ...owned, ...named, createdAt: at, updatedAt: at, status: 'going', unread: false, eventCount: 0 };
}

const SIGNATURES_KEPT = 100;

function signaturesAfter({ signatures = [] }: Conversation, event: ConversationEvent): Partial<Conversation> {
  const shown = event.type === 'tool_step' ? event.result.publication : undefined;
  const signature = shown?.kind === 'diagnosis' && shown.diagnosis.signature;
  return signature ? { signatures: [...new Set([...signatures, signature])].slice(-SIGNATURES_KEPT) } : {};
}

function conversationAfter(before: Conversation, event: ConversationEvent): Conversation {
  const work = workAfter(before.work ?? NO_WORK, event);
  const status = overallStatus(work);
  const isPersons = event.type === 'card_answered' || (event.type === 'run_started' && !event.run.duty);
  return {
    ...before,
    ...(before.dutyId && isPersons && { isAttended: true }),
    ...signaturesAfter(before, event),
    title: before.title || (event.type === 'message' ? titleOf(event.text) : ''),
    work,
    status,
    unread: before.unread || (status !== before.status && status !== 'going'),
    updatedAt: event.at,
    eventCount: event.seq + 1,
  };
}

function storageFailure(error: unknown): Failure {
  const { cause, message } = toProblem(error);
  if (cause !== 'unexpected') return new Failure(cause, message);
  // These are faults of the events themselves, which no wait will cure.
  const isLasting = ['DataCloneError', 'DataError', 'ConstraintError', 'RangeError'].includes((error as Error).name);
  return new Failure(
    isLasting ? cause : 'storage',
    `History is not being saved (${message}), so nothing will be changed.`,
  );
}

/** The state from before a write can be megabytes. Every panel loads every event, and only the read-back needs it. */
async function dropEvidence({ conversationId, seq, call }: EventOf<'tool_step'>): Promise<void> {
  const accepted = await database.events
    .where('[conversationId+seq]')
    .between([conversationId, 0], [conversationId, seq])
    .reverse()
    .until((event) => event.type === 'write_sent' && event.callId === call.id)
    .filter((event) => event.type === 'write_accepted' && event.callId === call.id)
    .first();
  if (accepted?.type !== 'write_accepted') return;
  const { evidence: _, ...write } = accepted.write;
  await database.events.put({ ...accepted, write });
}

/** An answer is stored as an event, so what was typed on the way to it is withdrawn, past any save that is late. */
function spentChoices(conversationId: string, body: EventBody): Choice[] {
  if (body.type !== 'wait_ended' || !body.answer) return [];
  return ['answer', 'plan', 'changes'].map((kind) => ({
    conversationId,
    name: `${kind}:${body.callId}`,
    at: Infinity,
  }));
}

/** Stores all of the events or none, and with them the conversation's row, its files and the run log. */
export async function appendEvents(
  conversationId: string,
  firstRunId: string,
  bodies: readonly EventBody[],
  agentId?: string,
): Promise<ConversationEvent[]> {
  const { conversations, events, liveReplies, runs, steps, files, people, choices, duties, findings } = database;
  const tables = [conversations, events, liveReplies, runs, steps, ...(bodies.some(movesFiles) ? [files, people] : [])];
  const told = bodies.some(statusAfter) ? [duties, findings] : [];
  const spent = bodies.flatMap((body) => spentChoices(conversationId, body));
  try {
    return await database.transaction('rw', [...tables, ...told, ...(spent.length > 0 ? [choices] : [])], async () => {
      // Each wait on the database delays the run, so there are two: all reads, then all writes.
      let [conversation, openRun] = await Promise.all([conversations.get(conversationId), runs.get(firstRunId)]);
      const before = conversation;
      const stored: ConversationEvent[] = [];
      let runId = firstRunId;
      for (const body of bodies) {
        if (body.type === 'run_started') runId = body.run.id;
        const event = {
          ...body,
          ...(agentId && { agentId }),
          conversationId,
          runId,
          seq: conversation?.eventCount ?? 0,
          at: Date.now(),
        };
        conversation = conversationAfter(conversation ?? newConversation(event), event);
        stored.push(event);
      }
      const log = logOf(stored, openRun);
      const endsReply = !agentId && stored.some(({ type }) => ['model_step', 'reply_lost', 'run_ended'].includes(type));
      await Promise.all([
        events.bulkAdd(stored),
        conversation && conversations.put(conversation),
        runs.bulkPut(log.runs),
        steps.bulkPut(log.steps),
        spent.length > 0 && choices.bulkPut(spent),
        endsReply && liveReplies.delete(conversationId),
        conversation && moveFiles(stored.filter(movesFiles), conversation, before),
      ]);
      const turning = conversation?.status === before?.status ? undefined : stored.findLast(statusAfter);
      const run = log.runs.find(({ id }) => id === turning?.runId);
      if (conversation && turning && run?.dutyId) await recordNews(conversation, run, turning);
      for (const event of stored) {
        if (event.type === 'tool_step' && event.result.receipt?.outcome) await dropEvidence(event);
      }
      return stored;
    });
  } catch (error) {
    throw storageFailure(error);
  }
}

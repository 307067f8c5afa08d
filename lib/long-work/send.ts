import { isWaiting } from '../agent/next-step.ts';
import type { EventBody } from '../domain/events.ts';
import { Failure } from '../domain/failure.ts';
import type { OpenCall } from '../domain/journal.ts';
import type { AddedFiles } from '../domain/page-messages.ts';
import type { QueueChange } from '../domain/panel-messages.ts';
import type { Run } from '../domain/run.ts';
import { waitsForPerson } from '../domain/run-status.ts';
import { parseCommand } from '../domain/work/commands.ts';
import type { WaitAnswer } from '../domain/work/wait.ts';
import { openingEvents, type TypedMessage } from './opening.ts';
import { startQueued } from './queue.ts';
import { type Team, workSettingsOf } from './team.ts';

const QUEUE_LIMIT = 20;

/** What else is known of a message that comes while a question or a plan is open. */
interface Reply {
  /** It was begun before that came, so it is no answer. */
  isAside?: boolean;
  /** The plan as the person has edited it. */
  edited?: string;
}

export function openQuestion({ lead }: Team): OpenCall | undefined {
  return lead.journal.state.openCalls.find((open) => isWaiting(open) && open.wait && waitsForPerson(open.wait));
}

/** Answers a question or a plan. A second answer, from a double click or another tab, changes nothing. */
export async function answerWait(
  team: Team,
  callId: string,
  answer: WaitAnswer,
  addedFiles?: AddedFiles,
): Promise<void> {
  if (openQuestion(team)?.call.id !== callId) return;
  await team.lead.journal.append({ type: 'wait_ended', callId, answer, addedFiles });
}

function sendingEvents(team: Team, run: Run, message: TypedMessage, { isAside, edited }: Reply): EventBody[] {
  const opening = openingEvents(team, run, message);
  if (team.lead.journal.state.phase === 'ended') return opening;
  if (message.replaces !== undefined) throw new Failure('refused', 'Stop this reply before you edit a message.');
  if (message.step) throw new Failure('refused', 'This conversation is still answering.');

  const settings = workSettingsOf(run);
  const isCommand = parseCommand(message.text, settings) !== undefined;
  const question = openQuestion(team);
  const { text, pointer, localTime } = message;
  if (question && !isCommand && !isAside)
    return [{ type: 'wait_ended', callId: question.call.id, answer: { text, edited }, addedFiles: pointer.addedFiles }];
  if (team.work.queue.length >= QUEUE_LIMIT)
    throw new Failure('refused', `${QUEUE_LIMIT} messages are queued already.`);
  const mode = isCommand ? 'queue' : settings.whileWorking;
  return [{ type: 'message_queued', message: { id: run.id, mode, text, pointer, localTime, run } }];
}

/** What Enter does: it starts `run`, answers an open question, or waits its turn. */
export function send(team: Team, run: Run, message: TypedMessage, reply: Reply = {}): Promise<void> {
  return team.lead.journal.appendInTurn(() => sendingEvents(team, run, message, reply));
}

function changingEvents(team: Team, id: string, change: QueueChange): EventBody[] {
  const found = team.work.queue.find((message) => message.id === id);
  if (!found) throw new Failure('refused', 'That message has been sent already.');
  if (change.kind === 'remove') return [{ type: 'message_unqueued', id, removed: true }];

  const message = change.kind === 'edit' ? { ...found, text: change.text } : found;
  const start = startQueued(team, message);
  const isNow = change.kind === 'send_now';
  if (isNow && team.lead.journal.state.phase === 'ended') return start;
  const isCommand = parseCommand(message.text, workSettingsOf(message.run)) !== undefined;
  const mode = isCommand ? 'queue' : isNow ? 'steer' : message.mode;
  return [{ type: 'message_queued', message: { ...message, mode, held: found.held && !isNow } }];
}

export function changeQueued(team: Team, id: string, change: QueueChange): Promise<void> {
  return team.lead.journal.appendInTurn(() => changingEvents(team, id, change));
}

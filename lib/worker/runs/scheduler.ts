import { browser } from 'wxt/browser';
import type { ConversationJournal } from '../../agent/journal.ts';
import type { ConversationEvent } from '../../domain/events.ts';
import type { Ending } from '../../domain/run.ts';
import { Runner } from '../../harness/runner.ts';
import { Team } from '../../harness/team.ts';
import { timerOf } from '../../harness/timers.ts';
import { conversationsWithStatus, readEvents } from '../../store/reads.ts';
import { appendEvents } from '../../store/writes/append-events.ts';
import type { Seat } from '../seat.ts';
import { equip } from './equip.ts';
import { keepAlive } from './keep-alive.ts';

const TIMER = 'timer:';

interface OpenConversation {
  runner: Runner;
  /** The seat from which a run has just been started or resumed, which saves asking the console twice. */
  freshSeat?: Seat;
}

const open = new Map<string, OpenConversation>();
const listeners = new Set<(event: ConversationEvent) => void>();

export function onEventStored(listener: (event: ConversationEvent) => void): void {
  listeners.add(listener);
}

async function load(conversationId: string): Promise<OpenConversation> {
  const team = new Team(await readEvents(conversationId), async (runId, bodies, agentId) => {
    const events = await appendEvents(conversationId, runId, bodies, agentId);
    for (const event of events) for (const listener of listeners) listener(event);
    return events;
  });
  const conversation: OpenConversation = {
    runner: new Runner({
      team,
      now: Date.now,
      equip(member) {
        const seat = conversation.freshSeat;
        conversation.freshSeat = undefined;
        return equip(conversationId, member, seat);
      },
    }),
  };
  return conversation;
}

function inTurn(conversationId: string, work: () => Promise<void>): Promise<void> {
  return navigator.locks.request(`conversation:${conversationId}`, work);
}

async function closeWhenIdle(conversationId: string, { runner }: OpenConversation): Promise<void> {
  await keepAlive(runner.idle()).catch(console.error);
  await inTurn(conversationId, async () => {
    if (!runner.isBusy && open.get(conversationId)?.runner === runner) open.delete(conversationId);
  });
}

function withRunner(conversationId: string, work: (runner: Runner) => Promise<void>, seat?: Seat): Promise<void> {
  return inTurn(conversationId, async () => {
    const conversation = open.get(conversationId) ?? (await load(conversationId));
    const { runner } = conversation;
    await work(runner);
    conversation.freshSeat = runner.isBusy ? undefined : seat;
    runner.wake();
    if (!runner.isBusy) return void open.delete(conversationId);
    open.set(conversationId, conversation);
    void closeWhenIdle(conversationId, conversation);
  });
}

/**
 * The only way to change a conversation from outside its loop. Changes take turns, so a double click or a second tab
 * sees what the first one did. The run then goes on, if it can.
 */
export function changeConversation(
  conversationId: string,
  change: (journal: ConversationJournal, team: Team) => Promise<void>,
  seat?: Seat,
): Promise<void> {
  return withRunner(conversationId, ({ team }) => change(team.lead.journal, team), seat);
}

export function stopRun(
  conversationId: string,
  ending: Extract<Ending, 'cancelled' | 'paused'> = 'cancelled',
): Promise<void> {
  return withRunner(conversationId, (runner) => runner.stop(ending));
}

function setAlarm(conversationId: string, when: number): void {
  void browser.alarms.create(TIMER + conversationId, { when });
}

async function resume(conversationId: string, runner: Runner): Promise<void> {
  if (!runner.isBusy) await runner.recover();
  // A browser restart can clear alarms.
  const timer = timerOf(runner.team.lead);
  if (timer) setAlarm(conversationId, timer.until);
}

/** Every worker start takes up the runs that the last worker left. */
export async function startScheduler(): Promise<void> {
  onEventStored((event) => {
    if (event.type === 'wait_started' && event.wait.kind === 'timer') setAlarm(event.conversationId, event.wait.until);
  });
  browser.alarms.onAlarm.addListener(({ name }) => {
    const id = name.slice(TIMER.length);
    if (name.startsWith(TIMER)) void withRunner(id, (runner) => resume(id, runner));
  });
  const unfinished = await conversationsWithStatus('going', 'waiting');
  // One sub-agent may have been working while another waited for the person.
  const resumable = unfinished.filter(
    ({ imported, status, work }) => !imported && (status === 'going' || Object.keys(work?.subAgents ?? {}).length > 0),
  );
  await Promise.all(resumable.map(({ id }) => withRunner(id, (runner) => resume(id, runner))));
}

import { browser } from 'wxt/browser';
import type { ConversationJournal } from '../../agent/journal.ts';
import type { ConversationEvent } from '../../domain/events.ts';
import { type Problem, toProblem } from '../../domain/failure.ts';
import { sleep } from '../../domain/retry.ts';
import type { Ending } from '../../domain/run.ts';
import { timerOf } from '../../long-work/choose-step.ts';
import { Runner } from '../../long-work/runner.ts';
import { Team } from '../../long-work/team.ts';
import { conversationsWithStatus, readEvents } from '../../store/reads.ts';
import { appendEvents } from '../../store/writes/append-events.ts';
import type { ConsoleTab } from '../console-tab.ts';
import { tellFrames } from '../panel/pages.ts';
import { keepAlive } from './keep-alive.ts';
import { setUpRun } from './set-up-run.ts';

const TIMER = 'timer:';
const STORE_AGAIN_MS = 1000;

interface OpenConversation {
  runner: Runner;
  /** The tab from which a run has just been started or resumed, which saves asking the console twice. */
  freshTab?: ConsoleTab;
}

const open = new Map<string, OpenConversation>();
const listeners = new Set<(event: ConversationEvent) => void>();

export function onEventStored(listener: (event: ConversationEvent) => void): void {
  listeners.add(listener);
}

/**
 * A run that cannot store a step holds it, says why, and goes on once it can. So it sends nothing unrecorded, and loses
 * no outcome. What the person asks of an idle conversation is refused instead.
 */
async function storeOrWait<Value>(store: () => Promise<Value>, mayWait: () => boolean): Promise<Value> {
  for (let hasWaited = false; ; hasWaited = true) {
    try {
      const value = await store();
      if (hasWaited) tellFrames({ stalled: null });
      return value;
    } catch (error) {
      const { cause, message } = toProblem(error);
      if (cause === 'storage' && mayWait()) {
        // Said each time, for a panel that has opened since.
        tellFrames({ stalled: { cause, message: `${message} The reply goes on by itself once there is room.` } });
        await sleep(STORE_AGAIN_MS);
        continue;
      }
      if (hasWaited) tellFrames({ stalled: null });
      throw error;
    }
  }
}

async function load(conversationId: string): Promise<OpenConversation> {
  const team = new Team(await readEvents(conversationId), async (runId, bodies, agentId) => {
    const events = await storeOrWait(
      () => appendEvents(conversationId, runId, bodies, agentId),
      () => conversation.runner.mustStore,
    );
    for (const event of events) for (const listener of listeners) listener(event);
    return events;
  });
  const conversation: OpenConversation = {
    runner: new Runner({
      team,
      now: Date.now,
      setUpRun(member) {
        const consoleTab = conversation.freshTab;
        conversation.freshTab = undefined;
        return setUpRun(conversationId, member, consoleTab);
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

function withRunner(
  conversationId: string,
  work: (runner: Runner) => Promise<void>,
  consoleTab?: ConsoleTab,
): Promise<void> {
  return inTurn(conversationId, async () => {
    const conversation = open.get(conversationId) ?? (await load(conversationId));
    const { runner } = conversation;
    await keepAlive(work(runner));
    // A browser restart can clear alarms, and one that rang during a pause woke nothing.
    const timer = timerOf(runner.team.lead);
    if (timer && runner.team.lead.journal.state.phase === 'going') setAlarm(conversationId, timer.until);
    conversation.freshTab = runner.isBusy ? undefined : consoleTab;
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
  consoleTab?: ConsoleTab,
): Promise<void> {
  return withRunner(conversationId, ({ team }) => change(team.lead.journal, team), consoleTab);
}

/** Requests end now, though storing that may have to wait its turn. */
export function stopRun(
  conversationId: string,
  ending: Extract<Ending, 'cancelled' | 'paused'> = 'cancelled',
  problem?: Problem,
): Promise<void> {
  open.get(conversationId)?.runner.interrupt(problem);
  return withRunner(conversationId, (runner) => runner.stop(ending, problem));
}

export function pauseRun(conversationId: string, problem: Problem): Promise<void> {
  open.get(conversationId)?.runner.interrupt(problem);
  return withRunner(conversationId, (runner) => runner.pause(problem));
}

function setAlarm(conversationId: string, when: number): void {
  void browser.alarms.create(TIMER + conversationId, { when });
}

async function resume(runner: Runner): Promise<void> {
  if (!runner.isBusy) await runner.recover();
}

/** Every worker start takes up the runs that the last worker left. */
export async function startScheduler(): Promise<void> {
  onEventStored((event) => {
    if (event.type === 'wait_started' && event.wait.kind === 'timer') setAlarm(event.conversationId, event.wait.until);
  });
  browser.alarms.onAlarm.addListener(({ name }) => {
    const id = name.slice(TIMER.length);
    if (name.startsWith(TIMER)) void withRunner(id, resume);
  });
  const unfinished = await conversationsWithStatus('going', 'waiting');
  // One sub-agent may have been working while another waited for the person.
  const resumable = unfinished.filter(
    ({ imported, status, work }) => !imported && (status === 'going' || Object.keys(work?.subAgents ?? {}).length > 0),
  );
  await Promise.all(resumable.map(({ id }) => withRunner(id, resume)));
}

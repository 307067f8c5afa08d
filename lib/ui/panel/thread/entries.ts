import type { Card } from '../../../domain/card.ts';
import type { ReceiptOutcome } from '../../../domain/effect.ts';
import type { ConversationEvent, EventOf } from '../../../domain/events.ts';
import type { Problem } from '../../../domain/failure.ts';
import type { ToolCall } from '../../../domain/model.ts';
import type { AddedFiles } from '../../../domain/page-messages.ts';
import { fellShort, outcomeOf } from '../../../domain/receipt.ts';
import type { Ending, RunStatus } from '../../../domain/run.ts';
import { statusAfter } from '../../../domain/run-status.ts';
import type { Wait, WaitAnswer } from '../../../domain/work/wait.ts';

/** A call has no title of its own until it has a result. */
export function runningPhrase({ name, traits }: ToolCall): string {
  return traits?.running ?? `Running ${name.replaceAll('_', ' ')}`;
}

export function duration(milliseconds: number): string {
  if (milliseconds < 1000) return `${Math.round(milliseconds)} ms`;
  if (milliseconds < 59_950) return `${(milliseconds / 1000).toFixed(1)} s`;
  const seconds = Math.round(milliseconds / 1000);
  return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

export interface WaitEntry {
  kind: 'wait';
  callId: string;
  wait: Extract<Wait, { kind: 'question' | 'plan' }>;
  answer?: WaitAnswer;
  addedFiles?: AddedFiles;
  isOpen: boolean;
  /** Of the step that took the answer, which evidence may cite. */
  seq?: number;
}

const MILESTONES = ['compacted', 'goal_set', 'goal_round_started', 'goal_judged', 'brief_written'] as const;
export type Milestone = EventOf<(typeof MILESTONES)[number]>;

function isMilestone(event: ConversationEvent): event is Milestone {
  return MILESTONES.some((type) => type === event.type);
}

export interface SubAgentItem {
  kind: 'sub_agent';
  task: string;
  background: boolean;
  status: RunStatus;
  items: WorkItem[];
  report?: string;
}

export type WorkItem =
  | { kind: 'reasoning'; text: string }
  | { kind: 'step'; step: EventOf<'tool_step'> }
  | { kind: 'running'; call: ToolCall; title?: string }
  | { kind: 'note'; note: string; evidence: number[] }
  | Extract<Wait, { kind: 'timer' }>
  | SubAgentItem;

/** Stands under a reply when the writes before it did not all take, whatever the reply says. */
export interface Shortfall {
  kind: 'shortfall';
  heading: string;
  writes: { outcome: ReceiptOutcome; sentence: string; detail?: string }[];
}

/** What a run shows, from top to bottom. A new kind is a case in `entriesOf` and one in `RunView`. */
export type Entry =
  | { kind: 'message'; message: EventOf<'message'> }
  | { kind: 'work'; items: WorkItem[] }
  | { kind: 'reply'; text: string; seq: number; isAnswer: boolean }
  | { kind: 'card'; card: Card; calls: ToolCall[] }
  | { kind: 'receipt'; step: EventOf<'tool_step'>; isUndo: boolean }
  | Shortfall
  | { kind: 'published'; step: EventOf<'tool_step'> }
  | { kind: 'milestone'; event: Milestone }
  | WaitEntry
  | { kind: 'paused'; problem: Problem }
  | { kind: 'ending'; ending: Ending; problem?: Problem; rejected: boolean };

interface OpenCall {
  call: ToolCall;
  /** Present once the call is known to be a write. */
  title?: string;
  isUndo?: boolean;
  wait?: Wait;
  asked?: WaitEntry;
}

/** What one agent of the run has open. Only a sub-agent has an `item`. */
interface Agent {
  item?: SubAgentItem;
  calls: Map<string, OpenCall>;
  card?: Card;
  pause?: Problem;
  end?: EventOf<'run_ended'>;
}

export function withWork(entries: readonly Entry[], item: WorkItem): Entry[] {
  const last = entries.at(-1);
  if (last?.kind !== 'work') return [...entries, { kind: 'work', items: [item] }];
  return [...entries.slice(0, -1), { kind: 'work', items: [...last.items, item] }];
}

export function isUnfinished(item: WorkItem): boolean {
  if (item.kind === 'sub_agent') return item.status === 'going' || item.status === 'waiting';
  return item.kind === 'running' || item.kind === 'timer';
}

function addWork(entries: Entry[], agent: Agent, item: WorkItem): void {
  const last = entries.at(-1);
  const rail = agent.item ?? (last?.kind === 'work' ? last : undefined);
  if (rail) rail.items.push(item);
  else entries.push({ kind: 'work', items: [item] });
}

function note({ calls }: Agent, callId: string, change: Partial<OpenCall>): void {
  Object.assign(calls.get(callId) ?? {}, change);
}

function follow(agent: Agent, event: ConversationEvent): void {
  const open = (calls: readonly ToolCall[]): void => {
    for (const call of calls) agent.calls.set(call.id, { call });
  };
  if (agent.item) agent.item.status = statusAfter(event) ?? agent.item.status;
  if (event.type === 'model_step') open(event.reply.toolCalls);
  if (event.type === 'undo_requested') agent.calls.set(event.call.id, { call: event.call, isUndo: true });
  if (event.type === 'step_requested') open([event.call]);
  if (event.type === 'calls_requested') open(event.calls);
  if (event.type === 'write_sent') note(agent, event.callId, { title: event.title });
  if (event.type === 'wait_started') note(agent, event.callId, { wait: event.wait });
  if (event.type === 'run_paused') agent.pause = event.problem;
  if (event.type === 'run_resumed') agent.pause = undefined;
  if (event.type === 'run_ended') agent.end = event;
  if (event.type === 'card_raised') {
    agent.card = event.card;
    for (const { callId, effect } of event.card.items) note(agent, callId, { title: effect.title });
  }
  if (event.type === 'card_answered') {
    agent.card = undefined;
    for (const [id, decision] of Object.entries(event.answer.decisions)) {
      const call = agent.calls.get(id)?.call;
      if (call && decision.kind === 'edit') note(agent, id, { call: { ...call, arguments: decision.arguments } });
    }
  }
}

/** A call that has a card or a receipt is not repeated on the rail. A sub-agent's changes stand in the thread too. */
function addStep(entries: Entry[], agent: Agent, step: EventOf<'tool_step'>): void {
  const { title, wait, asked, isUndo = false } = agent.calls.get(step.call.id) ?? {};
  agent.calls.delete(step.call.id);
  if (wait?.kind === 'timer' && step.result.status === 'cancelled') return;
  if (asked) asked.seq = step.seq;
  else if (step.result.receipt || title !== undefined) entries.push({ kind: 'receipt', step, isUndo });
  else if (step.call.traits?.shownAs !== 'product' || step.result.status === 'failed')
    addWork(entries, agent, { kind: 'step', step });
  if (step.result.publication) entries.push({ kind: 'published', step });
}

function stepsIn(items: readonly WorkItem[]): EventOf<'tool_step'>[] {
  return items.flatMap((item) =>
    item.kind === 'step' ? item.step : item.kind === 'sub_agent' ? stepsIn(item.items) : [],
  );
}

/** The writes since the last answer. One that was stopped before any card counts unless the model went on to another. */
function writesIn(entries: readonly Entry[]): EventOf<'tool_step'>[] {
  const since = entries.slice(entries.findLastIndex((entry) => entry.kind === 'reply' && entry.isAnswer) + 1);
  const receipts = since.flatMap((entry) => (entry.kind === 'receipt' ? entry.step : []));
  const stopped = stepsIn(since.flatMap((entry) => (entry.kind === 'work' ? entry.items : []))).filter(
    ({ call, result, seq }) =>
      call.traits?.shownAs === 'change' && result.status === 'failed' && !receipts.some((later) => later.seq > seq),
  );
  // Of several tries at the very same call, the last one counts.
  return [...new Map([...receipts, ...stopped].map((step) => [step.call.arguments, step])).values()];
}

function shortfallAfter(entries: readonly Entry[]): Shortfall[] {
  const all = writesIn(entries).map(({ result }) => ({
    outcome: outcomeOf(result),
    sentence: result.receipt?.sentence ?? result.title,
    detail: result.receipt?.detail?.split('\n')[0],
  }));
  // The person knows what they turned down, so that alone needs no notice.
  if (!all.some(({ outcome }) => fellShort(outcome) || outcome === 'under_way')) return [];
  const writes = all.filter(({ outcome }) => outcome !== 'done' && outcome !== 'sent');
  const has = (...outcomes: ReceiptOutcome[]) => writes.some(({ outcome }) => outcomes.includes(outcome));
  const subject = all.length === 1 ? 'The change' : `${writes.length} of ${all.length} changes`;
  const verb = has('unknown', 'under_way') ? 'may not have taken' : 'did not take';
  return [{ kind: 'shortfall', heading: `${subject} ${verb}${has('partly') ? ' in full' : ''}`, writes }];
}

function add(entries: Entry[], agent: Agent, event: ConversationEvent): void {
  switch (event.type) {
    case 'message':
      if (!agent.item) entries.push({ kind: 'message', message: event });
      break;
    case 'model_step': {
      const { reasoning, text, toolCalls } = event.reply;
      const isAnswer = toolCalls.length === 0;
      if (reasoning.trim()) addWork(entries, agent, { kind: 'reasoning', text: reasoning });
      if (agent.item) agent.item.report = isAnswer ? text.trim() : undefined;
      else if (text.trim()) {
        entries.push({ kind: 'reply', text, seq: event.seq, isAnswer }, ...(isAnswer ? shortfallAfter(entries) : []));
      }
      break;
    }
    case 'tool_step':
      addStep(entries, agent, event);
      break;
    case 'goal_noted':
      addWork(entries, agent, { kind: 'note', note: event.note, evidence: event.evidence });
      break;
    case 'wait_started': {
      const { callId, wait } = event;
      if (wait.kind !== 'question' && wait.kind !== 'plan') break;
      const asked: WaitEntry = { kind: 'wait', callId, wait, isOpen: false };
      note(agent, callId, { asked });
      entries.push(asked);
      break;
    }
    case 'wait_ended': {
      const asked = agent.calls.get(event.callId)?.asked;
      if (asked) Object.assign(asked, { answer: event.answer, addedFiles: event.addedFiles });
      break;
    }
    default:
      if (isMilestone(event) && !agent.item) entries.push({ kind: 'milestone', event });
  }
}

/** A question, a plan or a timer holds up the calls after it, so those are not shown as running. */
function addOpenCalls(entries: Entry[], agent: Agent): void {
  for (const { call, title, wait, asked } of agent.calls.values()) {
    if (wait?.kind === 'sub_agent') continue;
    if (asked) asked.isOpen = !asked.answer;
    else addWork(entries, agent, wait?.kind === 'timer' ? wait : { kind: 'running', call, title });
    if (wait) return;
  }
}

function openCard({ card, calls }: Agent): Entry[] {
  return card ? [{ kind: 'card', card, calls: card.items.flatMap(({ callId }) => calls.get(callId)?.call ?? []) }] : [];
}

/** One run's events as entries, with each sub-agent's steps nested where it started. */
export function entriesOf(events: readonly ConversationEvent[]): Entry[] {
  const entries: Entry[] = [];
  const lead: Agent = { calls: new Map() };
  const agents = new Map<string | undefined, Agent>([[undefined, lead]]);
  for (const event of events) {
    const agent = agents.get(event.agentId);
    if (!agent || agent.end) continue;
    follow(agent, event);
    add(entries, agent, event);
    if (event.type !== 'sub_agent_started') continue;
    const { subAgentId, task, background } = event;
    const item: SubAgentItem = { kind: 'sub_agent', task, background, status: 'going', items: [] };
    addWork(entries, agent, item);
    agents.set(subAgentId, { item, calls: new Map() });
  }
  const underway = [...agents.values()].filter(({ end }) => !end);
  if (lead.end) {
    for (const { item } of underway) if (item) item.status = 'cancelled';
    const rejected = entries.some((entry) => entry.kind === 'receipt' && entry.step.result.status === 'rejected');
    // Words that came with a call are the last that the person reads, if the run ends with no answer.
    const shortfall = entries.some((entry) => entry.kind === 'reply') ? shortfallAfter(entries) : [];
    return [...entries, ...shortfall, { kind: 'ending', ending: lead.end.ending, problem: lead.end.problem, rejected }];
  }
  const pause = underway.find((agent) => agent.pause)?.pause;
  if (pause) return [...entries, { kind: 'paused', problem: pause }];
  for (const agent of underway) if (!agent.card) addOpenCalls(entries, agent);
  return [...entries, ...underway.flatMap(openCard)];
}

import type { CardAnswer } from '../domain/card.ts';
import { termsOf } from '../domain/effect.ts';
import type { ConversationEvent, EventOf } from '../domain/events.ts';
import type { OpenCall, RunState } from '../domain/journal.ts';
import type { ToolCall } from '../domain/model.ts';
import { waitsForPerson } from '../domain/run-status.ts';

export const NO_RUN: RunState = {
  phase: 'ended',
  openCalls: [],
  answered: false,
  rejected: false,
  isUndo: false,
  steps: 0,
  stepsSincePause: 0,
  unattended: false,
  restarts: 0,
  inDoubt: false,
  justCompacted: false,
};

export function callKey({ name, arguments: text }: ToolCall): string {
  return `${name} ${text}`;
}

function withCall(state: RunState, callId: string, change: Partial<OpenCall>): RunState {
  return {
    ...state,
    openCalls: state.openCalls.map((open) => (open.call.id === callId ? { ...open, ...change } : open)),
  };
}

function failingAfter({ failing }: RunState, { call, result }: EventOf<'tool_step'>): RunState['failing'] {
  if (result.status !== 'failed') return undefined;
  return { call: callKey(call), times: failing?.call === callKey(call) ? failing.times + 1 : 1 };
}

function firstStepAfter({ firstStep }: RunState, { result }: EventOf<'tool_step'>): RunState['firstStep'] {
  return firstStep && result.status !== 'done' ? { ...firstStep, reason: result.reason ?? result.output } : undefined;
}

function withDecision(open: OpenCall, { cardId, decisions }: CardAnswer): OpenCall {
  if (open.asked?.cardId !== cardId) return open;
  const decision = decisions[open.call.id] ?? { kind: 'reject' };
  const asked = { ...open.asked, decision };
  if (decision.kind !== 'edit') return { ...open, asked };
  return { call: { ...open.call, arguments: decision.arguments }, edited: true, asked };
}

/** The loop knows nothing but this fold of the stored events, so any worker can take a run up. */
export function stateAfter(state: RunState, event: ConversationEvent): RunState {
  const counted = { ...state, steps: state.steps + 1, stepsSincePause: state.stepsSincePause + 1, restarts: 0 };
  switch (event.type) {
    case 'run_started':
      return { ...NO_RUN, run: event.run, phase: 'going' };
    case 'message':
      return { ...state, answered: false, stepsSincePause: 0 };
    case 'notice':
      return { ...state, answered: false };
    case 'undo_requested':
      return {
        ...state,
        openCalls: [...state.openCalls, { call: event.call, basis: event.basis }],
        answered: true,
        isUndo: true,
      };
    case 'calls_requested':
      return { ...state, openCalls: event.calls.map((call) => ({ call })), answered: true };
    case 'step_requested':
      return { ...state, openCalls: [{ call: event.call }], firstStep: { call: event.call } };
    case 'model_step': {
      const { toolCalls } = event.reply;
      return {
        ...counted,
        openCalls: toolCalls.map((call) => ({ call })),
        answered: toolCalls.length === 0,
        justCompacted: false,
      };
    }
    case 'card_raised': {
      const openCalls = state.openCalls.map((open) => {
        const item = event.card.items.find(({ callId }) => callId === open.call.id);
        return item ? { ...open, asked: { cardId: event.card.id, item } } : open;
      });
      return { ...state, openCalls, openCard: event.card };
    }
    case 'card_answered': {
      const openCalls = state.openCalls.map((open) => withDecision(open, event.answer));
      // Unticking some of a card's writes lets the run go on. So does dismissing a proposal. Rejecting them all ends it.
      const rejected = openCalls.every(
        ({ asked }) =>
          asked?.cardId !== event.answer.cardId ||
          (asked.decision?.kind === 'reject' && termsOf(asked.item.effect).rejectionEndsRun),
      );
      return {
        ...state,
        openCalls,
        openCard: undefined,
        rejected,
        stepsSincePause: 0,
        unattended: false,
        inDoubt: false,
      };
    }
    case 'write_sent':
      return withCall(state, event.callId, { sent: event.title });
    case 'write_accepted':
      return withCall(state, event.callId, { accepted: event.write });
    case 'wait_started':
      return withCall(state, event.callId, { wait: event.wait });
    case 'wait_ended': {
      const wait = state.openCalls.find(({ call }) => call.id === event.callId)?.wait;
      const unattended = state.unattended && !(wait && waitsForPerson(wait));
      const { callId, answer, addedFiles } = event;
      return { ...withCall(state, callId, { answer, addedFiles }), stepsSincePause: 0, unattended };
    }
    case 'left_unattended':
      return { ...state, unattended: true, restarts: state.restarts + (event.cause === 'restart' ? 1 : 0) };
    case 'goal_round_started':
      return { ...state, steps: 0, stepsSincePause: 0, unattended: true };
    case 'goal_changed':
    case 'goal_judged':
      // A goal that is settled on a round's last step still gets its closing reply.
      return { ...state, stepsSincePause: 0 };
    case 'compaction_wanted':
      // A run that /compact opened has nothing to answer.
      return { ...state, compactionWanted: event, answered: event.cause === 'asked' };
    case 'compacted':
      return { ...state, compactionWanted: undefined, justCompacted: true };
    case 'tool_step':
      return {
        ...counted,
        openCalls: state.openCalls.filter(({ call }) => call.id !== event.call.id),
        firstStep: firstStepAfter(state, event),
        failing: failingAfter(state, event),
        inDoubt: state.inDoubt || event.result.status === 'unknown',
        // Calls that the person requested go on from card to card, with no model to run away.
        stepsSincePause: event.result.freshBudget || state.answered ? 0 : counted.stepsSincePause,
      };
    case 'run_paused':
      return { ...state, phase: 'paused' };
    case 'run_resumed':
      // A run that started by itself is never given a tab.
      if (state.run?.duty) return { ...state, phase: 'going' };
      return { ...state, phase: 'going', run: state.run && { ...state.run, tabId: event.tabId ?? state.run.tabId } };
    case 'run_ended':
      return { ...state, phase: 'ended', openCalls: [], openCard: undefined };
    default:
      return state;
  }
}

import type { NextStep } from '../agent/next-step.ts';
import type { EventBody } from '../domain/events.ts';
import type { Member } from './team.ts';

/** Sees the step that the loop would take, and may name another. It only reads, so it can be asked at any time. */
export type WorkModule = (step: NextStep, member: Member, now: number) => NextStep | undefined;

export function record(...events: EventBody[]): NextStep {
  return { kind: 'record', events };
}

export function notice(text: string): EventBody {
  return { type: 'notice', text };
}

export function isFinishing(step: NextStep): boolean {
  return step.kind === 'end' && step.ending === 'finished';
}

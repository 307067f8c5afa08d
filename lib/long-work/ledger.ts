import type { EventOf } from '../domain/events.ts';
import { Failure } from '../domain/failure.ts';
import { outcomeOf } from '../domain/receipt.ts';
import type { Goal } from '../domain/work/work.ts';
import type { Team } from './team.ts';

export function isProof({ call, result }: EventOf<'tool_step'>): boolean {
  const isWhole = !['partly', 'under_way'].includes(outcomeOf(result));
  return result.status === 'done' && isWhole && call.traits?.isEvidence === true;
}

export function checkEvidence(team: Team, goal: Goal, evidence: readonly number[]): void {
  const wrong = evidence.filter((seq) => {
    const step = team.steps.get(seq);
    return !step || seq < goal.since || !isProof(step);
  });
  if (wrong.length > 0) {
    const reason = 'Evidence is the [step] number of a read or a change that succeeded during this goal';
    throw new Failure('bad_input', `${reason}, which ${wrong.join(', ')} is not. Nothing was recorded.`);
  }
}

export function describeLedger({ notes }: Goal): string {
  return notes
    .map(({ note, evidence }) => `- ${note}${evidence.length > 0 ? ` (steps ${evidence.join(', ')})` : ''}`)
    .join('\n');
}

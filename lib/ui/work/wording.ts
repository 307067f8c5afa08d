import type { WaitAnswer } from '../../domain/work/wait.ts';
import type { Goal } from '../../domain/work/work.ts';

export const GOAL_LABELS: Record<Goal['status'], string> = {
  active: 'Goal',
  claimed: 'Goal, with the Judge',
  complete: 'Goal complete',
  blocked: 'Goal blocked',
  paused: 'Goal paused',
};

export { counted } from '../../domain/files/file.ts';

export function briefly(count: number): string {
  return count.toLocaleString('en', { notation: 'compact' });
}

/** A time on another day names its day. */
function clockTime(at: number): string {
  const isToday = new Date(at).toDateString() === new Date().toDateString();
  return new Date(at).toLocaleString([], {
    weekday: isToday ? undefined : 'short',
    hour: 'numeric',
    minute: '2-digit',
  });
}

export function lookingAgain(until: number): string {
  return `Looking again at ${clockTime(until)}`;
}

/** One step a line. The numbers and bullets that people type or paste are not part of a step. */
export function stepsIn(text: string): string[] {
  return text
    .split('\n')
    .map((line) => line.trim().replace(/^(\d+[.)]|[-*•])(\s+|$)/, ''))
    .filter(Boolean);
}

/** A plan as it stood when the person answered. */
export function stepsOf(proposed: string[], answer: WaitAnswer | undefined): string[] {
  return answer?.steps ?? (answer?.edited ? stepsIn(answer.edited) : proposed);
}

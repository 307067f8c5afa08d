// Apart from the schema, so that the panel can word a diagnosis without loading zod.
import type { Diagnosis } from './diagnosis.ts';

export const CONTEXT_LABELS: Record<Diagnosis['context'][number]['role'], string> = {
  before: 'Just before',
  after: 'Afterwards',
  earlier_attempt: 'An earlier attempt',
  also_failed: 'Also failed',
  survived: 'Went on past',
  latest_failure: 'Latest failure',
  note: 'Note',
};

const VERDICTS: Record<Diagnosis['verdict'], string> = {
  failed: 'failed',
  stuck: 'is held up',
  waiting: 'has not failed: it is waiting',
  running: 'has not failed: it is still running',
  succeeded: 'did not fail: it succeeded',
  cancelled: 'did not fail: it was stopped',
  no_run: 'has no runs',
  unknown: 'is in a state that could not be told',
};

/** The verdict as a sentence, with no full stop. */
export function headlineOf({ verdict, isLatestFailure, definition, run, step }: Diagnosis): string {
  const isOfDefinition = !run || (verdict === 'stuck' && definition !== undefined);
  const subject = isOfDefinition
    ? definition
    : verdict === 'succeeded' || verdict === 'cancelled'
      ? (step ?? run)
      : run;
  if (!subject) return 'No failed run was found';
  if (isLatestFailure) return `The latest failure is ${subject.noun} ${subject.name}`;
  const noun = definition && subject === run ? `the latest ${subject.noun},` : subject.noun;
  return `${noun.charAt(0).toUpperCase()}${noun.slice(1)} ${subject.name}${noun.endsWith(',') ? ',' : ''} ${VERDICTS[verdict]}`;
}

/** The cause in one line, for where it stands alone. */
export function causeLineOf({ cause: [first], isGuess }: Pick<Diagnosis, 'cause' | 'isGuess'>): string | undefined {
  return first && `${isGuess ? 'Possibly: ' : ''}${first.text}`;
}

export const streakOf = ({ count, isAtLeast }: NonNullable<Diagnosis['since']>): string =>
  `${isAtLeast ? 'at least ' : ''}${count} in a row`;

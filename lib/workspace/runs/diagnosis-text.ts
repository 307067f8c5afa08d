import type { Diagnosis, Subject } from '../../domain/diagnosis.ts';
import { CONTEXT_LABELS, headlineOf, streakOf } from '../../domain/diagnosis-wording.ts';
import { estimateTokens, startWithinTokens } from '../../domain/tokens.ts';

const BUDGET = 300;
const CAUSE_TOKENS = 90;
const LINE_TOKENS = 55;

const minute = (time: string): string => `${time.slice(0, 16).replace('T', ' ')} UTC`;
const named = ({ name, at }: Subject): string => (at ? `${name} (${minute(at)})` : name);

function cut(text: string, tokens: number): string {
  const start = startWithinTokens(text, tokens);
  return start === text ? text : `${start}…`;
}

/** What the model reads: the cause first, and then as many labelled lines as a small model can take in. */
export function diagnosisText(diagnosis: Diagnosis, known: readonly string[] = []): string {
  const { verdict, run, step, attempt, cause, context, since, lastGood, differences, sourceDiff, unchecked } =
    diagnosis;
  const [first, ...more] = cause;
  const isFault = verdict === 'failed' || verdict === 'stuck';
  const headline = `${headlineOf(diagnosis)}.`;
  const label = diagnosis.isGuess ? 'Possible cause (the log does not prove it)' : 'Cause';
  const opening = first && isFault ? [`${label}: ${cut(first.text, CAUSE_TOKENS)}`] : [headline];
  if (!first && verdict === 'failed') opening.push('Cause: not found in its log or its record. Do not guess one.');
  const labelled = (roles: readonly string[]): string[] =>
    context.filter(({ role }) => roles.includes(role)).map(({ role, text }) => `${CONTEXT_LABELS[role]}: ${text}`);
  const ids = Object.entries({ ...run?.ids, ...step?.ids }).filter(([, id]) => !known.includes(id));
  const changed = differences.map(({ text }) => text).join('; ');
  const lines = [
    ...(first && isFault ? more : cause).map(
      ({ text }) => `${verdict === 'failed' ? 'Which led to' : isFault ? 'Also' : 'Why'}: ${text}`,
    ),
    ...(first && isFault ? [headline] : []),
    step &&
      `${verdict === 'failed' ? 'Failed first' : 'At'}: ${step.noun} ${step.name}${attempt ? `, attempt ${attempt}` : ''}`,
    ...labelled(['note', 'before', 'latest_failure']),
    unchecked.length > 0 && `Could not check: ${unchecked.map(({ text }) => text).join('; ')}`,
    changed && `Changed since the last good run: ${changed}`,
    sourceDiff && `Code changed:\n${sourceDiff.text.replace(/^([+-]) +/gm, '$1 ')}`,
    since && since.count > 1 && `Failing since: ${named(since.first)}, ${streakOf(since)}`,
    lastGood === null && 'No earlier run succeeded.',
    lastGood && `Last good run: ${named(lastGood)}`,
    ...labelled(['after', 'also_failed', 'earlier_attempt']),
  ];
  // An id is of use only whole, and a next step needs it.
  const closing = ids.length > 0 ? [`Ids: ${ids.map(([name, id]) => `${name}=${id}`).join(' ')}`] : [];
  let left = BUDGET - estimateTokens([...opening, ...closing].join('\n'));
  const fitting = lines.flatMap((line) => {
    const text = line && cut(line, LINE_TOKENS);
    if (!text || estimateTokens(text) >= left) return [];
    left -= estimateTokens(text) + 1;
    return text;
  });
  return [...opening, ...fitting, ...closing].join('\n');
}

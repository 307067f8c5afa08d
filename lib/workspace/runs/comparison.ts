import { severityOf } from '../../catalog/results/error-blocks.ts';
import { startWithinTokens } from '../../domain/tokens.ts';
import { diffValues, type Topic } from './diff-values.ts';
import { errorLineOf, messageOf, signatureOf } from './signature.ts';

/** All that was read of one run. */
export interface WholeRun {
  own: string[];
  /** By the name of the read. The run itself has the empty name. */
  parts: Record<string, unknown>;
  log: string[];
}

const TOPICS: Topic[] = ['Parameters', 'Version', 'Durations', 'Other fields'];
const SECTION_TOKENS = 280;

function section(title: string, lines: readonly string[]): string[] {
  if (lines.length === 0) return [];
  const text = startWithinTokens(lines.join('\n'), SECTION_TOKENS);
  const left = lines.length - text.split('\n').length;
  return [`${title}:`, left > 0 ? `${text}\n[and ${left} more]` : text];
}

/** One line for each kind that the other log lacks, the troubled ones first. */
function onlyIn(run: WholeRun, other: WholeRun): string[] {
  const known = new Set(other.log.map((line) => signatureOf(messageOf(line), other.own)));
  const fresh = run.log.filter((line) => {
    const signature = signatureOf(messageOf(line), run.own);
    return !known.has(signature) && known.add(signature);
  });
  return fresh.sort((one, next) => Number(!severityOf(one)) - Number(!severityOf(next))).map(messageOf);
}

export function describeComparison(good: WholeRun, bad: WholeRun): string {
  const differences = Object.keys(bad.parts).flatMap((name) => diffValues(good.parts[name], bad.parts[name], name));
  const texts = (topic: Topic) => differences.filter((one) => one.topic === topic).map(({ text }) => text);
  const same = TOPICS.slice(0, 2).filter((topic) => texts(topic).length === 0);
  const error = errorLineOf(bad.log);
  return [
    'Each change reads good → failed. Ids and timestamps are left out.',
    ...TOPICS.flatMap((topic) => section(topic, texts(topic))),
    ...same.map((topic) => `${topic}: no change in what was read.`),
    ...(error ? [`The error: ${error}`] : []),
    ...section("Only in the failed run's log", onlyIn(bad, good)),
    ...section("Only in the good run's log", onlyIn(good, bad)),
  ].join('\n');
}

import { estimateTokens, fitsTokens } from '../../domain/tokens.ts';
import { clip } from './fields.ts';
import { findErrorBlocks, severityOf } from './log-lines.ts';

const LINE_LENGTH = 400;
/** A gap's marker and a repeat's count. */
const MARKER_TOKENS = 9;
const LEAD_IN = 2;
const BLOCK_END = 5;
const TAIL = 20;
const MAX_MISSES = 20;

const range = (start: number, end: number): number[] =>
  Array.from({ length: end - Math.max(0, start) }, (_, step) => Math.max(0, start) + step);
/** First, last, second, second to last: the first error is often the cause and the last is the verdict. */
const fromBothEnds = <Item>(items: readonly Item[]): Item[] =>
  items.map((_, step) => items[step % 2 ? items.length - (step + 1) / 2 : step / 2] as Item);

const shorten = (line: string): string => clip(line, LINE_LENGTH).replace(/^(\W?[\d-]{10}[T ][\d:]{8})[.,]\d+/, '$1');
/** Lines that differ only in their numbers and ids have one pattern. */
const patternOf = (line: string): string => line.slice(0, LINE_LENGTH).replace(/\b[\da-f-]{8,}\b|\d+/g, '#');

/** Groups of line numbers in order of worth, each with the share of the budget that may be spent once it is in. */
function candidates(lines: readonly string[], isFirst: (index: number) => boolean): [number[], number][] {
  const distinct = range(0, lines.length).filter(isFirst);
  const bySeverity = Map.groupBy(distinct, (index) => severityOf(lines[index] ?? ''));
  const blocks = fromBothEnds(findErrorBlocks(lines).filter(({ start, end }) => range(start, end).some(isFirst)));
  const tail = range(lines.length - TAIL, lines.length).reverse();
  const blockEdges = blocks.flatMap(({ start, end }) => [
    ...range(Math.max(start, end - BLOCK_END), end).reverse(),
    ...range(start - LEAD_IN, Math.min(end, start + BLOCK_END)).reverse(),
  ]);
  return [
    [tail.slice(0, 1), 1],
    [fromBothEnds(bySeverity.get('exception') ?? []), 0.4],
    [fromBothEnds(bySeverity.get('error') ?? []), 0.55],
    [tail.slice(1, 4), 0.65],
    [fromBothEnds(bySeverity.get('warning') ?? []).slice(0, 4), 0.75],
    [blockEdges, 0.85],
    [tail.filter(isFirst), 0.9],
    [blocks.flatMap(({ start, end }) => range(start, end).reverse().filter(isFirst)), 0.95],
    [fromBothEnds(bySeverity.get('warning') ?? []), 1],
    [fromBothEnds(distinct), 1],
  ];
}

function foldRepeats(lines: readonly string[]): string {
  const runs: { line: string; times: number }[] = [];
  for (const line of lines) {
    const last = runs.at(-1);
    if (last?.line === line) last.times++;
    else runs.push({ line, times: 1 });
  }
  return runs.map(({ line, times }) => (times > 1 ? `${line} [×${times}]` : line)).join('\n');
}

/** A log within a budget: whole if it fits, else its error blocks, its end and one of each kind of line. */
export function digestLog(lines: readonly string[], budget: number): { text: string; isCut: boolean } {
  const whole = foldRepeats(lines);
  if (fitsTokens(whole, budget)) return { text: whole, isCut: false };

  const patterns = lines.map(patternOf);
  const alike = Map.groupBy(range(0, lines.length), (index) => patterns[index]);
  const kept = new Map<number, string>();
  let spent = MARKER_TOKENS;
  for (const [group, share] of candidates(lines, (index) => alike.get(patterns[index])?.[0] === index)) {
    let misses = 0;
    for (const index of group) {
      if (kept.has(index)) continue;
      const same = alike.get(patterns[index]) ?? [];
      const repeats = same.length > 2 && same[0] === index ? ` [×${same.length} alike]` : '';
      const text = shorten(lines[index] ?? '') + repeats;
      const cost = estimateTokens(text) + 1 + (kept.has(index - 1) || kept.has(index + 1) ? 0 : MARKER_TOKENS);
      if (spent + cost <= budget * share) {
        kept.set(index, text);
        spent += cost;
      } else if (++misses > MAX_MISSES) break;
    }
  }

  const output: string[] = [];
  let next = 0;
  for (const [index, text] of [...kept].sort(([a], [b]) => a - b)) {
    if (index > next) output.push(`[cut ${next}:${index}]`);
    output.push(text);
    next = index + 1;
  }
  if (next < lines.length) output.push(`[cut ${next}:${lines.length}]`);
  return { text: output.join('\n'), isCut: true };
}

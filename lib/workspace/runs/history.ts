import { diffLines } from 'diff';
import { clip } from '../../catalog/results/fields.ts';
import { findList } from '../../catalog/results/find-list.ts';
import { isJsonObject } from '../../domain/json.ts';
import { diffValues } from './comparison.ts';
import { type Finding, LINE_LENGTH } from './explain.ts';
import { type Found, type Inquiry, lastTimeOf, tryValue, whole } from './subjects.ts';

const MAX_DIFFERENCES = 8;
const MAX_DIFF_LINES = 30;
const STREAK_PAGE = 50;

export interface History {
  lastGood?: Found | null;
  since?: { first: Found; count: number; isAtLeast: boolean };
  differences: Finding[];
  sourceDiff?: Finding;
}

function changedLines(good: unknown, bad: unknown): string | undefined {
  if (typeof good !== 'string' || typeof bad !== 'string' || good === bad) return undefined;
  const lines = diffLines(good, bad, { maxEditLength: 2000, ignoreNewlineAtEof: true })?.flatMap(
    ({ added, removed, value }) =>
      added || removed
        ? value.split('\n').flatMap((line) => (line.trim() ? `${added ? '+' : '-'} ${clip(line, LINE_LENGTH)}` : []))
        : [],
  );
  if (!lines) return 'Too much has changed to list.';
  const left = lines.length - MAX_DIFF_LINES;
  return [...lines.slice(0, MAX_DIFF_LINES), ...(left > 0 ? [`and ${left} more lines`] : [])].join('\n') || undefined;
}

export async function historyOf(inquiry: Inquiry, failed: Found): Promise<History> {
  const { kind, row: run } = failed;
  const listed = await inquiry.list('the last good run', kind, kind.lastGood, { run });
  if (!listed.read || listed.read.problem) return { differences: [] };
  const [first] = listed.found;
  const sourceOf = (row: unknown) => inquiry.read('the source', kind.source, { run: row });
  const [good, streak, before, after] = await Promise.all([
    first && whole(inquiry, first),
    inquiry.list('when the failures began', kind, kind.streak, { run, good: first?.row ?? null }),
    first && sourceOf(first.row),
    first && sourceOf(run),
  ]);
  const oldest = streak.found.toSorted((one, other) => (lastTimeOf(one) ?? 0) - (lastTimeOf(other) ?? 0))[0];
  const total = kind.streak?.where ? undefined : findList(streak.read?.data)?.total;
  const count = total ?? streak.found.length;
  const since = oldest && { first: oldest, count, isAtLeast: total === undefined && count >= STREAK_PAGE };
  if (!good) return { lastGood: null, since, differences: [] };

  const compared = (row: unknown): unknown => (kind.compared ? tryValue(kind.compared, { run: row }) : row);
  const differences = diffValues(compared(good.row), compared(run))
    .filter(({ topic }) => topic === 'Parameters' || topic === 'Version' || (kind.compared && topic === 'Other fields'))
    .slice(0, MAX_DIFFERENCES)
    .map(({ text }) => ({ text, from: good.read }));
  const [was, is] = [before, after].map((read) =>
    tryValue(kind.source?.value, isJsonObject(read?.data) ? read.data : {}),
  );
  const text = changedLines(was, is);
  return { lastGood: good, since, differences, sourceDiff: text ? { text, from: after } : undefined };
}

import type { HistoryRow } from '../../../store/history.ts';

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

export function timeAgo(then: number, now: number): string {
  const passed = now - then;
  if (passed < MINUTE) return 'just now';
  if (passed < HOUR) return `${Math.floor(passed / MINUTE)} min ago`;
  if (passed < DAY) return `${Math.floor(passed / HOUR)} h ago`;
  if (passed < 60 * DAY) return `${Math.floor(passed / DAY)} d ago`;
  return passed < 730 * DAY
    ? `${Math.floor(passed / (30.4 * DAY) + 0.1)} mo ago`
    : `${Math.floor(passed / (365 * DAY))} y ago`;
}

/** Today is the person's own day, from their midnight. */
export function groupByDay(rows: readonly HistoryRow[], now: number): [string, HistoryRow[]][] {
  const midnight = new Date(now).setHours(0, 0, 0, 0);
  return [...Map.groupBy(rows, ({ conversation }) => (conversation.updatedAt >= midnight ? 'Today' : 'Older'))];
}

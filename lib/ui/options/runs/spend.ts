import Papa from 'papaparse';
import type { Usage } from '../../../domain/model.ts';
import type { RunRecord } from '../../../domain/run.ts';

export type TokenCount = Exclude<keyof Usage, 'estimated'>;

export const TOKEN_COUNTS: { name: TokenCount; label: string }[] = [
  { name: 'inputTokens', label: 'Input' },
  { name: 'outputTokens', label: 'Output' },
  { name: 'cacheReadTokens', label: 'Cache read' },
  { name: 'cacheWriteTokens', label: 'Cache write' },
  { name: 'totalTokens', label: 'Total' },
];

export function sumOf(runs: readonly RunRecord[], count: TokenCount): number {
  return runs.reduce((sum, { usage }) => sum + usage[count], 0);
}

/** A sum that holds an estimate is one too, and starts with "~". */
export function formatSum(runs: readonly RunRecord[], count: TokenCount): string {
  const estimated = runs.some(({ usage }) => usage.estimated && usage[count] > 0);
  return (estimated ? '~' : '') + sumOf(runs, count).toLocaleString();
}

/** Local midnight, `days` after the day of `time`. */
export function midnight(time: number, days = 0): number {
  const date = new Date(time);
  return new Date(date.getFullYear(), date.getMonth(), date.getDate() + days).getTime();
}

/** Every local day from `from` to `to`, those with no run too. */
export function runsByDay(runs: readonly RunRecord[], from: number, to: number): [number, RunRecord[]][] {
  const grouped = Map.groupBy(runs, ({ startedAt }) => midnight(startedAt));
  const days: [number, RunRecord[]][] = [];
  for (let day = midnight(from); day <= to; day = midnight(day, 1)) days.push([day, grouped.get(day) ?? []]);
  return days;
}

export function runsToCsv(runs: readonly RunRecord[]): string {
  const rows = runs.map(({ id, parentRunId, startedAt, updatedAt, owner, agent, model, status, stepCount, usage }) => ({
    runId: id,
    parentRunId,
    startedAt: new Date(startedAt).toISOString(),
    durationMs: updatedAt - startedAt,
    installation: owner.installationId,
    project: owner.project,
    agent,
    model,
    status,
    steps: stepCount,
    ...Object.fromEntries(TOKEN_COUNTS.map(({ name }) => [name, usage[name]])),
    estimated: usage.estimated,
  }));
  // The byte-order mark tells Excel that this is UTF-8.
  return Papa.BYTE_ORDER_MARK + Papa.unparse(rows, { escapeFormulae: /^\s*[=+\-@\t\r]/ });
}

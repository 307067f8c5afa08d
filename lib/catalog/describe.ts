import type { Catalog, Operation } from './operation.ts';

/** What the model reads before it calls an operation. `part` expands what was folded. */
export function describeOperation(_catalog: Catalog, operation: Operation, _part?: string): string {
  const { route, summary, parameters, body } = operation;
  return `${route}: ${summary}\n${JSON.stringify({ parameters, body: body?.schema })}`;
}

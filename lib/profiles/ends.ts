// Work that a write only starts, such as a rerun: what to read afterwards, and how that shows its end.
import type { Finding, LongChange } from '../domain/effect.ts';
import { listAt } from '../domain/json.ts';
import type { OperationRule } from './rules.ts';
import { evaluate, type Facts, fillSentence, fillValue, holds } from './template.ts';

type ByStates = Extract<LongChange, { kind: 'states' }>;
type End = ByStates['states'][string];

/** Adds what the write has started, where its rule says and the write took. `facts` include its answer. */
export function withEnds(finding: Finding, { ends = [] }: OperationRule, facts: Facts): Finding {
  if (!['done', 'partly', 'under_way'].includes(finding.outcome)) return finding;
  try {
    const found = ends.find((one) => holds(one.if, facts));
    if (!found) return finding;
    const { if: _, name, read, keep, ...rest } = found;
    const { route, path, query, body, fields } = fillValue(read, facts) as typeof read;
    const given = Object.entries(query ?? {}).filter(([, value]) => value !== null);
    const parameters = (path || query) && { path, query: query && Object.fromEntries(given) };
    const call = { operationId: route, parameters, body, fields };
    const kept = keep === undefined ? null : evaluate(keep, facts);
    return { ...finding, ends: { kind: 'states', ...rest, name: fillSentence(name, facts), read: call, kept } };
  } catch {
    // An offer that cannot be worked out takes nothing from the outcome.
    return finding;
  }
}

/** Each thing with how it ended, or nothing while any of them is still going. */
export function endsIn(change: ByStates, after: unknown): { item: unknown; end: End }[] | undefined {
  const { list, state, states, kept } = change;
  const items = list === undefined ? [after] : listAt(evaluate(list, { after, kept }));
  const ended = items.flatMap((item) => {
    const now = String(evaluate(state, { item, kept }));
    return Object.hasOwn(states, now) ? { item, end: states[now] as End } : [];
  });
  return ended.length === items.length ? ended : undefined;
}

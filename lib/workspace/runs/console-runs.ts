import type { Call, GivenCall } from '../../catalog/operation.ts';
import { dataOf, firstPage, followPages } from '../../catalog/pages/follow-pages.ts';
import { valueAt } from '../../catalog/results/fields.ts';
import { findList, isEmptyAnswer } from '../../catalog/results/find-list.ts';
import { toLogLines } from '../../catalog/results/log-lines.ts';
import { logLinesOf } from '../../catalog/results/shape.ts';
import type { ConsoleFacts } from '../../connections/integrations.ts';
import type { GateRead } from '../../domain/effect.ts';
import { isJsonObject, type JsonObject } from '../../domain/json.ts';
import { ruleFor } from '../../profiles/rules.ts';
import type { CallTemplate } from '../../profiles/schema/rule.ts';
import type { ParentRuns, RunKind, RunRead } from '../../profiles/schema/runs.ts';
import { isId, linkPath } from '../../profiles/screens.ts';
import { asText, evaluate, type Facts, fillSentence, fillValue, holds } from '../../profiles/template.ts';

/** The console whose runs these are. `project` is empty where there is none. */
export interface Reach {
  session: ConsoleFacts;
  project: string;
}

/** A filter whose value is not known is left out, at any depth. */
function withoutNulls(value: unknown): unknown {
  if (!isJsonObject(value)) return value;
  const entries = Object.entries(value).filter(([, inner]) => inner !== null);
  return Object.fromEntries(entries.map(([name, inner]) => [name, withoutNulls(inner)]));
}

/** A profile's call, in the form in which the model would give it. */
export function fillCall({ route, path, query, body, fields }: CallTemplate, facts: Facts): GivenCall {
  return {
    operationId: route,
    ...(withoutNulls(fillValue({ parameters: { path, query }, body }, facts)) as JsonObject),
    ...(fields && { fields }),
  };
}

/** With `maxRows`, a list may be followed from page to page, and then comes as its bare rows. */
export type Fetch = (call: GivenCall, maxRows?: number) => Promise<unknown>;

/** Each call is checked like one of the model's own, and read through the gate. */
export function fetchThrough(check: (given: GivenCall) => Promise<Call>, read: GateRead): Fetch {
  return async (given, maxRows) => {
    const start = maxRows ? firstPage(await check(given)) : await check(given);
    const first = await read(start.effect);
    if (!findList(dataOf(first, start)) || !maxRows) return first.data;
    const rows: unknown[][] = [];
    await followPages({ start, first, read, maxRows, take: (_, page) => void rows.push(page), onProgress() {} });
    return rows.flat();
  };
}

/** The same after the read that it depends on. Nothing where that shows that there is nothing to read. */
export async function fillRead(template: RunRead, facts: Facts, fetch: Fetch): Promise<GivenCall | undefined> {
  const known = template.lookup ? { ...facts, found: await fetch(fillCall(template.lookup, facts)) } : facts;
  return holds(template.if, known) ? fillCall(template, known) : undefined;
}

export async function fetchRead(template: RunRead, facts: Facts, fetch: Fetch): Promise<unknown> {
  const call = await fillRead(template, facts, fetch);
  return call && fetch(call);
}

export interface RunName {
  name: string;
  /** The ids that open it, as the model would pass them on. */
  ids: Record<string, string>;
  /** The one of its ids that links to `url`. */
  id?: string;
  url?: string;
}

export function nameRun(
  { session, project }: Reach,
  run: unknown,
  kind: Partial<Pick<RunKind, 'name' | 'ids'>> | undefined = session.profile?.runs,
): RunName {
  const { profile, installation } = session;
  const known = Object.entries(kind?.ids ?? { id: 'id' })
    .map(([name, field]) => [name, asText(valueAt(run, field) ?? '')] as const)
    .filter(([, id]) => isId(id));
  const ids = Object.fromEntries(known);
  const name = asText(evaluate(kind?.name ?? 'name || title || id', isJsonObject(run) ? run : {}) ?? '');
  const around = profile?.project ? { [profile.project.id]: project } : {};
  const [link] = known.toReversed().flatMap(([idName, id]) => {
    const path = linkPath(profile?.screens ?? [], idName, { ...around, ...ids });
    return path ? { id, url: installation.id + path } : [];
  });
  return { name: name || Object.values(ids).join(' ') || 'unnamed', ids, ...link };
}

/** The response itself, or the first item where it is a list. */
export function firstOf(data: unknown): unknown {
  if (isEmptyAnswer(data)) return undefined;
  return findList(data) ? findList(data)?.items[0] : data;
}

export type ParentFailure = { kind: 'run'; run: unknown } | { kind: 'own'; cause: string };

/** What made a parent fail: one of its runs, or else a cause of its own. Nothing when it has not failed. */
export async function explainParent(
  reach: Reach,
  { one, parent }: { one: RunRead; parent: ParentRuns },
  row: unknown,
  fetch: Fetch,
): Promise<ParentFailure | undefined> {
  const run = firstOf(await fetchRead(one, { open: nameRun(reach, row, parent).ids }, fetch));
  if (run) return { kind: 'run', run };
  const facts: Facts = { run: row };
  for (const [name, call] of Object.entries(parent.reads ?? {})) facts[name] = await fetch(fillCall(call, facts));
  const cause = parent.causes.find((entry) => holds(entry.if, facts));
  return cause && { kind: 'own', cause: fillSentence(cause.text, facts) };
}

export function logOf({ session }: Reach, route: string, data: unknown): string[] | undefined {
  return logLinesOf(data, { name: route, log: ruleFor(session.profile, { route }).log });
}

/** What a read that is known to be a log holds, whatever its shape. */
export function linesOf(reach: Reach, route: string, data: unknown): string[] {
  return logOf(reach, route, data) ?? toLogLines(findList(data)?.items ?? data);
}

/** A run that crashed may have no log, and say why in its own record. */
export function messagesIn(value: unknown): string[] {
  return Object.entries(typeof value === 'object' ? (value ?? {}) : {}).flatMap(([key, inner]) =>
    typeof inner === 'string' ? (/message|error|reason/i.test(key) ? `ERROR ${inner}` : []) : messagesIn(inner),
  );
}

/** The writes that run these again, as few as the console allows. */
export function rerunCalls(rerun: RunKind['rerun'], failed: readonly unknown[]): string[] {
  if (!rerun || !failed.every((run) => holds(rerun.if, { run }))) return [];
  const batches = Map.groupBy(failed, (_, index) => Math.floor(index / rerun.batch));
  return [
    ...new Set([...batches.values()].map((runs) => JSON.stringify(fillCall(rerun.call, { runs, run: runs[0] })))),
  ];
}

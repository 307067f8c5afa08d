import type { Call } from '../../catalog/pages/console-read.ts';
import { valueAt } from '../../catalog/results/fields.ts';
import { logLinesOf } from '../../catalog/results/shape.ts';
import type { Reach } from '../../connections/console/calls/boundaries.ts';
import { asText, evaluate, type Facts, fillValue, holds } from '../../connections/console/calls/template.ts';
import { isJsonObject, type JsonObject } from '../../domain/json.ts';
import { ruleFor } from '../../profiles/rules.ts';
import type { CallTemplate } from '../../profiles/schema/rule.ts';
import type { RunsProfile } from '../../profiles/schema/runs.ts';
import { linkPath } from '../../profiles/screens.ts';

export type GivenCall = { operationId: string } & JsonObject;

/** A filter whose value is not known is left out, at any depth. */
function withoutNulls(value: unknown): unknown {
  if (!isJsonObject(value)) return value;
  const entries = Object.entries(value).filter(([, inner]) => inner !== null);
  return Object.fromEntries(entries.map(([name, inner]) => [name, withoutNulls(inner)]));
}

/** A profile's call, in the form in which the model would give it. */
export function fillCall({ route, path, query, body }: CallTemplate, facts: Facts): GivenCall {
  return {
    operationId: route,
    ...(withoutNulls(fillValue({ parameters: { path, query }, body }, facts)) as JsonObject),
  };
}

export interface RunName {
  name: string;
  /** The ids that open it, as the model would pass them on. */
  ids: Record<string, string>;
  url?: string;
}

export function nameRun({ session, project }: Reach, run: unknown): RunName {
  const { profile, installation } = session;
  const fields = Object.entries(profile?.runs?.ids ?? { id: 'id' });
  const ids = Object.fromEntries(fields.map(([name, field]) => [name, asText(valueAt(run, field) ?? '')]));
  const name = asText(evaluate(profile?.runs?.name ?? 'name || title || id', isJsonObject(run) ? run : {}) ?? '');
  const around = profile?.project ? { [profile.project.id]: project } : {};
  const path = linkPath(profile?.screens ?? [], fields.at(-1)?.[0] ?? '', { ...around, ...ids });
  return { name: name || Object.values(ids).join(' ') || 'unnamed', ids, url: path && installation.id + path };
}

export function logOf({ session }: Reach, { operation }: Call, data: unknown): string[] | undefined {
  return logLinesOf(data, { operation, log: ruleFor(session.profile, operation).log });
}

/** The writes that run these again, as few as the console allows. */
export function rerunCalls(rerun: RunsProfile['rerun'], failed: readonly unknown[]): string[] {
  if (!rerun || !failed.every((run) => holds(rerun.if, { run }))) return [];
  const batches = Map.groupBy(failed, (_, index) => Math.floor(index / rerun.batch));
  return [
    ...new Set([...batches.values()].map((runs) => JSON.stringify(fillCall(rerun.call, { runs, run: runs[0] })))),
  ];
}

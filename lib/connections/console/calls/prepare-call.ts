import { clip, valueAt } from '../../../catalog/results/fields.ts';
import { findList } from '../../../catalog/results/find-list.ts';
import { shapeResult } from '../../../catalog/results/shape.ts';
import { shapeOf } from '../../../catalog/schema.ts';
import { nearestOperations } from '../../../catalog/search.ts';
import type { Outcome } from '../../../domain/effect.ts';
import { Failure } from '../../../domain/failure.ts';
import { type JsonObject, objectAt } from '../../../domain/json.ts';
import { holdsStandIn } from '../../../domain/stand-ins.ts';
import type { PreparedEffect } from '../../../domain/tool.ts';
import type { CallArguments, Operation } from '../../../openapi/operation.ts';
import { guessRoute, type ResolvedRoute, resolveLocation, resolveRoute } from '../../../openapi/resolve-route.ts';
import { allowsRole, ruleFor } from '../../../profiles/rules.ts';
import { linkPath } from '../../../profiles/screens.ts';
import { factsOf, holds } from '../../../profiles/template.ts';
import type { ConsoleSession } from '../session.ts';
import type { Reach } from './boundaries.ts';
import { consoleEffect } from './console-effect.ts';

const MAX_ROWS = 2000;
const MAX_LINKS = 100;

interface Linkable {
  data: unknown;
  /** Fields that hold ids, each with the id name that screens use for it. */
  fields: Record<string, string>;
  call: CallArguments;
  /** What the model gets. It can mention no other id, apart from those in its own call. */
  output: string;
}

export function linksIn({ session, project }: Reach, { data, fields, call, output }: Linkable): Record<string, string> {
  const { profile, installation } = session;
  const around = Object.entries(call.parameters?.path ?? {}).map(([name, id]) => [fields[name] ?? name, String(id)]);
  if (profile?.project && project) around.push([profile.project.id, project]);
  const asked = { ...call.parameters?.query, ...call.parameters?.path };
  const links = new Map<string, string>();
  for (const row of (findList(data)?.items ?? [data]).slice(0, MAX_ROWS)) {
    const ids = Object.entries(fields).flatMap(([field, name]): [string, string][] => {
      const id = valueAt(row, field) ?? asked[field];
      return (typeof id === 'string' && id !== '') || typeof id === 'number' ? [[name, String(id)]] : [];
    });
    for (const [name, id] of ids) {
      if (links.has(id) || links.size >= MAX_LINKS || !(output.includes(id) || Object.values(asked).includes(id)))
        continue;
      const path = linkPath(profile?.screens ?? [], name, Object.fromEntries([...around, ...ids]));
      if (path !== undefined && !holdsStandIn(path)) links.set(id, installation.id + path);
    }
  }
  return Object.fromEntries(links);
}

export type OperationCall = { operationId: string; select?: string } & JsonObject;

const STATUS_NOTES: Record<number, string> = {
  403: 'The console does not let this person do that. Tell them so, and do not look for another way.',
  404: 'If an id was a guess, list its kind to find the right one.',
};

const HEADER_LENGTH = 300;

/** A hidden operation gets the same answer as one that does not exist. */
function requireRoute({ catalog, profile }: ConsoleSession, idOrRoute: string, role?: string): ResolvedRoute {
  const resolved = resolveRoute(catalog, idOrRoute) ?? guessRoute(catalog, idOrRoute, profile?.project?.parameter);
  if (resolved && resolved.operation.access !== 'hidden') return resolved;
  const nearest = nearestOperations(catalog.operations, idOrRoute)
    .filter((operation) => allowsRole(ruleFor(profile, operation), role))
    .map(({ route }) => route);
  const guess = nearest.length > 0 ? ` The nearest: ${nearest.join(', ')}.` : '';
  throw new Failure('no_operation', `There is no operation "${idOrRoute}".${guess} Find one with list_operations.`);
}

export function requireOperation(session: ConsoleSession, idOrRoute: string, role?: string): Operation {
  return requireRoute(session, idOrRoute, role).operation;
}

function headerLines({ catalog, installation }: ConsoleSession, { location, headers = {} }: Outcome): string[] {
  const lines = Object.entries({ ...headers, ...(location && { location }) }).map(
    ([name, value]) => `${name}: ${value}`,
  );
  const read = location && resolveLocation(catalog, installation.apiBase ?? installation.id, location);
  if (read) lines.push(`That is ${read.operation.route} with ${JSON.stringify(read.inRoute.parameters?.path)}.`);
  return lines.map((line) => clip(line, HEADER_LENGTH));
}

/** They are sent all the same, since documents are often wrong about this and a PUT may need them back. */
function readOnlyNote(
  { catalog: { document } }: ConsoleSession,
  { body }: Operation,
  sent: unknown,
): string | undefined {
  const names = [...shapeOf(document, body?.schema ?? {}).properties]
    .filter(([name, schema]) => Object.hasOwn(objectAt(sent), name) && shapeOf(document, schema).keywords.readOnly)
    .map(([name]) => name);
  return names.length > 0
    ? `The console may have ignored what its document calls read-only: ${names.join(', ')}.`
    : undefined;
}

export function prepareCall(reach: Reach, kind: 'read' | 'write', input: OperationCall, role?: string): PreparedEffect {
  const { operationId, select, ...given } = input;
  const { operation, inRoute } = requireRoute(reach.session, operationId, role);
  const rule = ruleFor(reach.session.profile, operation);
  const effect = consoleEffect(reach, operation, given, inRoute);
  if (kind === 'read' && effect.access !== 'read') {
    throw new Failure('bad_input', `${operation.route} changes something. Use call_write_operation.`);
  }
  const { call } = effect.request;
  const isDryRun = effect.access === 'read' && operation.access !== 'read';
  return {
    effect,
    present(outcome) {
      const { status, httpStatus, data, total, next } = outcome;
      const inHeaders = headerLines(reach.session, outcome);
      const shaping = status === 'done' ? { select, fields: rule.fields, log: rule.log, total, next } : {};
      const facts = { ...factsOf(call), status: httpStatus ?? null };
      const advice = rule.advice?.find((one) => holds(one.if, facts));
      const output = [
        httpStatus && `HTTP ${httpStatus}`,
        ...inHeaders,
        (data !== undefined || inHeaders.length === 0) && shapeResult(data, { operation, call, ...shaping }),
        status === 'done' && readOnlyNote(reach.session, operation, call.body),
        httpStatus && (advice?.text ?? STATUS_NOTES[httpStatus]),
        isDryRun && 'This was a dry run. Nothing has changed.',
      ]
        .filter(Boolean)
        .join('\n');
      const links = status === 'done' && rule.links && linksIn(reach, { data, fields: rule.links, call, output });
      return {
        status,
        httpStatus,
        title: isDryRun ? `${effect.title} (dry run)` : effect.title,
        output,
        ...(links && { links }),
      };
    },
  };
}

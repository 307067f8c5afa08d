import type { Call, CallArguments, GivenCall } from '../../../catalog/operation.ts';
import { clip, valueAt } from '../../../catalog/results/fields.ts';
import { findList } from '../../../catalog/results/find-list.ts';
import { shapeResult } from '../../../catalog/results/shape.ts';
import { shapeOf } from '../../../catalog/schema.ts';
import type { Outcome } from '../../../domain/effect.ts';
import { Failure } from '../../../domain/failure.ts';
import { objectAt } from '../../../domain/json.ts';
import { holdsStandIn } from '../../../domain/stand-ins.ts';
import { type Catalog, type Operation, pagingOf } from '../../../openapi/operation.ts';
import { guessRoute, type ResolvedRoute, resolveLocation, resolveRoute } from '../../../openapi/resolve-route.ts';
import { nearestOperations } from '../../../openapi/search.ts';
import { allowsRole, ruleFor } from '../../../profiles/rules.ts';
import { linkPath } from '../../../profiles/screens.ts';
import { factsOf, holds } from '../../../profiles/template.ts';
import type { ConsoleSession } from '../session.ts';
import type { Reach } from './boundaries.ts';
import { type ConsoleEffect, consoleEffect } from './console-effect.ts';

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
  const reason = `There is no operation "${idOrRoute}".${guess}`;
  throw new Failure('no_operation', `${reason} Find one with list_operations.`, reason);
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

function counterOf({ operations }: Catalog, { method, path }: Operation): Operation | undefined {
  const collection = path.replace(/(\/(filter|search|list|query|paginate))?\/?$/, '');
  return operations.find((one) => one.method === method && one.access === 'read' && one.path === `${collection}/count`);
}

function countingCall(reach: Reach, operation: Operation, call: CallArguments): Call | undefined {
  const counter = counterOf(reach.session.catalog, operation);
  try {
    return counter && prepareCall(reach, 'read', { operationId: counter.route, ...call });
  } catch (error) {
    if (error instanceof Failure) return undefined;
    throw error;
  }
}

function callOf(reach: Reach, operation: Operation, effect: ConsoleEffect, select?: string): Call {
  const { catalog, profile } = reach.session;
  const rule = ruleFor(profile, operation);
  const paging = pagingOf(catalog, operation);
  const project = profile?.project?.parameter;
  const { call } = effect.request;
  const isDryRun = effect.access === 'read' && operation.access !== 'read';
  return {
    effect,
    title: effect.title,
    arguments: call,
    paging,
    followsPages: true,
    // Other projects' rows are taken out of each page as it comes.
    dropsRows: project !== undefined && !JSON.stringify(call).includes(JSON.stringify(project)),
    staysOutOfFiles: profile?.workspace === false,
    with: (other) => callOf(reach, operation, consoleEffect(reach, operation, { ...other }), select),
    counter: () => countingCall(reach, operation, call),
    present(outcome) {
      const { status, httpStatus, data, total, next } = outcome;
      const inHeaders = headerLines(reach.session, outcome);
      const shaping = status === 'done' ? { select, fields: rule.fields, log: rule.log, total, next } : {};
      const facts = { ...factsOf(call), status: httpStatus ?? null };
      const advice = rule.advice?.find((one) => holds(one.if, facts));
      const output = [
        httpStatus && `HTTP ${httpStatus}`,
        ...inHeaders,
        (data !== undefined || inHeaders.length === 0) &&
          shapeResult(data, { name: operation.path, paging, call, ...shaping }),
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

export function prepareCall(reach: Reach, kind: 'read' | 'write', input: GivenCall, role?: string): Call {
  const { operationId, select, ...given } = input;
  const { operation, inRoute } = requireRoute(reach.session, operationId, role);
  const effect = consoleEffect(reach, operation, given, inRoute);
  if (kind === 'read' && effect.access !== 'read') {
    throw new Failure('bad_input', `${operation.route} changes something. Use call_write_operation.`);
  }
  return callOf(reach, operation, effect, select);
}

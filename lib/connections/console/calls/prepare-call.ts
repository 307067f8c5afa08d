import { guessRoute } from '../../../catalog/guess-route.ts';
import type { Operation } from '../../../catalog/operation.ts';
import { type ResolvedRoute, resolveRoute } from '../../../catalog/resolve-route.ts';
import { shapeResult } from '../../../catalog/results/shape.ts';
import { nearestOperations } from '../../../catalog/search.ts';
import { Failure } from '../../../domain/failure.ts';
import type { JsonObject } from '../../../domain/json.ts';
import type { PreparedEffect } from '../../../domain/tool.ts';
import { allowsRole, ruleFor } from '../../../profiles/rules.ts';
import type { ConsoleSession } from '../session.ts';
import type { Reach } from './boundaries.ts';
import { consoleEffect } from './console-effect.ts';
import { linksIn } from './links.ts';

export type OperationCall = { operationId: string; select?: string } & JsonObject;

const STATUS_NOTES: Record<number, string> = {
  403: 'The console does not let this person do that. Tell them so, and do not look for another way.',
  404: 'If an id was a guess, list its kind to find the right one.',
};

/** A hidden operation gets the same answer as one that does not exist. */
function requireRoute({ catalog, profile }: ConsoleSession, idOrRoute: string, role?: string): ResolvedRoute {
  const resolved = resolveRoute(catalog, idOrRoute) ?? guessRoute(catalog, idOrRoute, profile?.project?.parameter);
  if (resolved && resolved.operation.access !== 'hidden') return resolved;
  const nearest = nearestOperations(catalog.operations, idOrRoute)
    .filter((operation) => allowsRole(ruleFor(profile, operation), role))
    .map(({ route }) => route);
  const guess = nearest.length > 0 ? ` The nearest: ${nearest.join(', ')}.` : '';
  throw new Failure('bad_input', `There is no operation "${idOrRoute}".${guess} Find one with list_operations.`);
}

export function requireOperation(session: ConsoleSession, idOrRoute: string, role?: string): Operation {
  return requireRoute(session, idOrRoute, role).operation;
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
    present({ status, httpStatus, data, total, next }) {
      const shaping = status === 'done' ? { select, fields: rule.fields, log: rule.log, total, next } : {};
      const output = [
        httpStatus && `HTTP ${httpStatus}`,
        shapeResult(data, { operation, call, ...shaping }),
        httpStatus && STATUS_NOTES[httpStatus],
        isDryRun && 'This was a dry run. Nothing has changed.',
      ]
        .filter(Boolean)
        .join('\n');
      const links = status === 'done' && rule.links && linksIn(reach, { data, fields: rule.links, call, output });
      return { status, title: isDryRun ? `${effect.title} (dry run)` : effect.title, output, ...(links && { links }) };
    },
  };
}

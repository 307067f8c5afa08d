import { type CallArguments, findOperation, type Operation } from '../../../catalog/operation.ts';
import { shapeResult } from '../../../catalog/results/shape.ts';
import { Failure } from '../../../domain/failure.ts';
import type { PreparedEffect } from '../../../domain/tool.ts';
import { ruleFor } from '../../../profiles/rules.ts';
import type { ConsoleSession } from '../session.ts';
import type { Reach } from './boundaries.ts';
import { consoleEffect } from './console-effect.ts';
import { linksIn } from './links.ts';

export interface OperationCall extends CallArguments {
  operationId: string;
  select?: string;
}

const FORBIDDEN_NOTE = 'The console does not let this person do that. Tell them so, and do not look for another way.';

/** A hidden operation gets the same answer as one that does not exist. */
export function requireOperation({ catalog }: ConsoleSession, idOrRoute: string): Operation {
  const operation = findOperation(catalog.operations, idOrRoute);
  if (operation && operation.access !== 'hidden') return operation;
  throw new Failure('bad_input', `There is no operation "${idOrRoute}". Find one with list_operations.`);
}

export function prepareCall(reach: Reach, kind: 'read' | 'write', input: OperationCall): PreparedEffect {
  const { operationId, select, ...given } = input;
  const operation = requireOperation(reach.session, operationId);
  const rule = ruleFor(reach.session.profile, operation);
  const effect = consoleEffect(reach, operation, given);
  if (kind === 'read' && effect.access !== 'read') {
    throw new Failure('bad_input', `${operation.route} changes something. Use call_write_operation.`);
  }
  const { call } = effect.request;
  const isDryRun = effect.access === 'read' && operation.access !== 'read';
  return {
    effect,
    present({ status, httpStatus, data, total }) {
      const shaping = status === 'done' ? { select, fields: rule.fields, log: rule.log, total } : {};
      const output = [
        httpStatus && `HTTP ${httpStatus}`,
        shapeResult(data, { operation, call, ...shaping }),
        httpStatus === 403 && FORBIDDEN_NOTE,
        isDryRun && 'This was a dry run. Nothing has changed.',
      ]
        .filter(Boolean)
        .join('\n');
      const links = status === 'done' && rule.links && linksIn(reach, { data, fields: rule.links, call, output });
      return { status, title: isDryRun ? `${effect.title} (dry run)` : effect.title, output, ...(links && { links }) };
    },
  };
}

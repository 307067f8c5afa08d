import { checkCall } from '../../../catalog/check-call.ts';
import { type CallArguments, findOperation, type Operation } from '../../../catalog/operation.ts';
import { buildRequest } from '../../../catalog/request.ts';
import { shapeResult } from '../../../catalog/results/shape.ts';
import { Failure } from '../../../domain/failure.ts';
import type { PreparedEffect } from '../../../domain/tool.ts';
import { ruleFor } from '../../../profiles/rules.ts';
import type { ConsoleSession } from '../session.ts';

export interface OperationCall extends CallArguments {
  operationId: string;
  select?: string;
}

/** A hidden operation gets the same answer as one that does not exist. */
export function requireOperation({ catalog }: ConsoleSession, idOrRoute: string): Operation {
  const operation = findOperation(catalog.operations, idOrRoute);
  if (operation && operation.access !== 'hidden') return operation;
  throw new Failure('bad_input', `There is no operation "${idOrRoute}". Find one with list_operations.`);
}

export function prepareCall(session: ConsoleSession, kind: 'read' | 'write', input: OperationCall): PreparedEffect {
  const operation = requireOperation(session, input.operationId);
  const { access, route, summary } = operation;
  if (kind === 'read' && access !== 'read') {
    throw new Failure('bad_input', `${route} changes something. Use call_write_operation.`);
  }
  const { title = summary || route, routine = false, slashes, fields, log } = ruleFor(session.profile, operation);
  const call = checkCall(session.catalog, operation, { parameters: input.parameters, body: input.body });
  const request = buildRequest(operation, call, slashes);
  return {
    effect: { connectionId: session.installation.id, access, routine, operation: route, title, request },
    present({ status, httpStatus, data }) {
      const shaping = status === 'done' ? { select: input.select, fields, log } : {};
      const text = shapeResult(data, { operation, call, ...shaping });
      return { status, title, output: httpStatus ? `HTTP ${httpStatus}\n${text}` : text };
    },
  };
}

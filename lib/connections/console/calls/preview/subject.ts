import type { CallArguments } from '../../../../catalog/operation.ts';
import type { GateRead, Outcome } from '../../../../domain/effect.ts';
import { Failure } from '../../../../domain/failure.ts';
import { isJsonObject } from '../../../../domain/json.ts';
import { complaintOf } from '../../../../domain/receipt.ts';
import type { Operation } from '../../../../openapi/operation.ts';
import type { OperationRule } from '../../../../profiles/rules.ts';
import type { CallTemplate } from '../../../../profiles/schema/rule.ts';
import { type Facts, fillValue } from '../../../../profiles/template.ts';
import type { Reach } from '../boundaries.ts';
import { type ConsoleEffect, consoleEffect } from '../console-effect.ts';
import { requireOperation } from '../prepare-call.ts';
import { ruleForCall } from '../ruling.ts';

export interface Call {
  operation: Operation;
  call: CallArguments;
}

/** The write that is being previewed or read back. */
export interface Subject extends Call {
  reach: Reach;
  rule: OperationRule;
  read: GateRead;
}

export function subjectOf(reach: Reach, effect: ConsoleEffect, read: GateRead): Subject {
  const operation = requireOperation(reach.session, effect.operation);
  const { call } = effect.request;
  return { reach, operation, call, rule: ruleForCall(reach.session, operation, call), read };
}

export function withoutNulls<Value>(value: Value): Value {
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(Object.entries(value).filter(([, inner]) => inner !== null)) as Value;
}

export function callFrom({ reach }: Subject, { route, ...templates }: CallTemplate, facts: Facts): Call {
  const { path, query, body } = fillValue(templates, facts) as typeof templates;
  return {
    operation: requireOperation(reach.session, route),
    call: { parameters: { path, query: withoutNulls(query) }, body: body ?? undefined },
  };
}

/** A call that goes with a write. A header such as a tenant's says which thing is meant; a precondition does not. */
export function effectBeside({ reach, call: write }: Subject, { operation, call }: Call): ConsoleEffect {
  const shared = Object.entries(write.parameters?.header ?? {}).filter(
    ([name]) =>
      !/^(if-|(x-)?idempotency)/i.test(name) &&
      operation.parameters.some((one) => one.in === 'header' && one.name.toLowerCase() === name.toLowerCase()),
  );
  const header = shared.length > 0 ? Object.fromEntries(shared) : undefined;
  const { path, query } = call.parameters ?? {};
  return consoleEffect(reach, operation, { ...call, parameters: { path, query, header } });
}

/** Gives nothing for a thing that does not exist, and throws when the console would not say. */
export async function lookUp(subject: Subject, { operation, call }: Call): Promise<Outcome | undefined> {
  const outcome = await subject.read(effectBeside(subject, { operation, call }));
  if (outcome.httpStatus === 404 || outcome.httpStatus === 410) return undefined;
  if (outcome.status !== 'done') throw new Failure('unexpected', `${operation.route} answered ${complaintOf(outcome)}`);
  return outcome;
}

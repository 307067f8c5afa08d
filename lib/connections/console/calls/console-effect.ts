import type { CallArguments } from '../../../catalog/operation.ts';
import type { Effect, SecretSlot } from '../../../domain/effect.ts';
import { Failure } from '../../../domain/failure.ts';
import { slotsIn } from '../../../domain/secret-slots.ts';
import { checkCall, type LooseCall } from '../../../openapi/check-call.ts';
import { sentenceOf } from '../../../openapi/describe.ts';
import type { Operation } from '../../../openapi/operation.ts';
import { buildRequest } from '../../../openapi/request.ts';
import { type OperationRule, ruleFor } from '../../../profiles/rules.ts';
import { factsOf, fillValue } from '../../../profiles/template.ts';
import { accessWithValues } from '../learned/operations.ts';
import { type Reach, refuseForbidden, refuseOtherProjects, withProject } from './boundaries.ts';
import { refuseStrayMarks } from './held-values.ts';
import { ALWAYS_ASKS, ruleForCall, rulingOn } from './ruling.ts';
import { declaredSlots, leniently, maskSecrets, secretNames } from './secret-fields.ts';

export type ConsoleEffect = Effect & {
  /** The call in its normal form, with no secret's value in it. */
  request: { call: CallArguments; slots: SecretSlot[] };
};

/** With the query parameters that the console needs and a caller would not think of. The card shows the result. */
function filled(call: CallArguments, { fill = {} }: OperationRule): CallArguments {
  const added = Object.entries(fillValue(fill, factsOf(call)) as object).filter(([, value]) => value !== null);
  if (added.length === 0) return call;
  return {
    ...call,
    parameters: { ...call.parameters, query: { ...Object.fromEntries(added), ...call.parameters?.query } },
  };
}

/** Every request to a console starts here, the gate's own reads too. Throws what is wrong with the call. */
export function consoleEffect(
  reach: Reach,
  operation: Operation,
  given: LooseCall,
  inRoute: CallArguments = {},
): ConsoleEffect {
  const { catalog, profile, installation } = reach.session;
  const { route, access } = operation;
  const rule = ruleFor(profile, operation);
  refuseForbidden(reach.session, operation, [given, inRoute], given.body ?? given);
  const declared = access === 'read' ? [] : declaredSlots(catalog, operation, rule, [given, inRoute]);
  const lenient = leniently(catalog, operation, declared);
  refuseOtherProjects(reach, [given, inRoute]);
  const checked = filled(checkCall(catalog, lenient, given, withProject(reach, operation, inRoute)), rule);
  // The check repairs near misses, such as a body sent as text, which may bring more names to light.
  refuseForbidden(reach.session, operation, checked, checked.body);
  refuseOtherProjects(reach, checked);

  if (slotsIn(checked.parameters).length > 0) {
    throw new Failure('bad_input', 'A secret can go only in the body, since addresses are logged. Nothing was sent.');
  }

  refuseStrayMarks(operation, checked);

  const withValues = accessWithValues(profile, operation, checked);
  if (withValues === 'hidden') {
    throw new Failure(
      'bad_input',
      `These path values would reach another operation instead of ${route}. Use real ids.`,
    );
  }
  const ruling =
    withValues === 'read'
      ? rulingOn(catalog, operation, ruleForCall(reach.session, operation, checked), checked)
      : ALWAYS_ASKS;
  const { body, slots } =
    ruling.access === 'read'
      ? { body: checked.body, slots: [] }
      : maskSecrets(checked.body, declared, secretNames(catalog, operation, rule));
  const call = body === undefined ? checked : { ...checked, body };
  // A path value that cannot be sent is refused now, before any card.
  buildRequest(operation, call, rule.slashes, catalog);
  const writesSecret = ruling.access === 'write' && slots.some(({ required }) => required);
  return {
    kind: 'call',
    connectionId: installation.id,
    ...(writesSecret ? ALWAYS_ASKS : ruling),
    operation: route,
    title: rule.title ?? sentenceOf(catalog, operation) ?? route,
    request: { call, slots },
  };
}

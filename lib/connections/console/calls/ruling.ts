import type { CallArguments, OperationSummary } from '../../../catalog/operation.ts';
import { shapeOf } from '../../../catalog/schema.ts';
import { phraseOf } from '../../../catalog/words.ts';
import type { Ruling } from '../../../domain/effect.ts';
import { entriesIn, objectAt } from '../../../domain/json.ts';
import { classify } from '../../../openapi/classify.ts';
import type { Catalog, Operation } from '../../../openapi/operation.ts';
import { guardsOf, needsReads, type OperationRule, ruleFor, stricter } from '../../../profiles/rules.ts';
import { asText, type Facts, factsOf, holds } from '../../../profiles/template.ts';
import { knownFields } from '../coverage.ts';
import type { ConsoleSession } from '../session.ts';

export type RuleVerdict = Ruling & Pick<OperationRule, 'sentence' | 'verb'>;
export const ALWAYS_ASKS: Ruling = { access: 'confirm', routine: false };
const DRY_RUN = /^dry[_-]?run$/i;
const FORCES = /\b(force[ds]?|forcibly|overwrite)\b/;
const SWITCHED_OFF = /^(false|0|no|off|null|)$/i;

/**
 * The operation's rule for this call. A body field that the rule does not know may change what the call does, so the
 * rule then keeps only what makes the copilot more careful, and the card is the plain one.
 */
export function ruleForCall(
  { profile, catalog }: ConsoleSession,
  operation: Operation,
  call: CallArguments,
): OperationRule {
  const rule = ruleFor(profile, operation);
  const known = knownFields(catalog, operation, rule, profile);
  const fields = [call.body].flat().flatMap((item) => Object.keys(objectAt(item)));
  if (!known || fields.every((field) => known.has(field))) return rule;
  const { secretFields, slashes, reads, matches, items, refusal } = rule;
  const when = guardsOf(rule);
  const general = classify(operation, catalog.document);
  return {
    secretFields,
    slashes,
    refusal,
    // What was counted before it ran must not now run uncounted.
    atLeast: matches || items || general === 'hidden' ? 'confirm' : general,
    ...(when.length > 0 && { when, reads }),
  };
}

/** Whether the call tells the console to force or overwrite: by a switch of that name, or by choosing it as a mode. */
function forces({ query, body }: Facts): boolean {
  return [...entriesIn([query, body])].some(({ name, value }) =>
    FORCES.test(phraseOf(name)) ? !SWITCHED_OFF.test(asText(value)) : /^(force|overwrite)$/i.test(asText(value)),
  );
}

/** The rule's own values, under those of the first condition that holds. */
export function verdictOf({ access }: OperationSummary, rule: OperationRule, facts: Facts): RuleVerdict {
  const { routine = false, sentence, verb } = rule;
  const { if: _, ...override } = rule.when?.find((entry) => holds(entry.if, facts)) ?? {};
  const verdict = { access: stricter(access, rule.atLeast), routine, sentence, verb, ...override };
  const isForced = verdict.access === 'write' && forces(facts);
  return isForced ? { ...verdict, ...ALWAYS_ASKS } : verdict;
}

/** The call as a dry run, where the document declares a switch for that and the profile says nothing of its own. */
export function asDryRun(
  { document }: Catalog,
  operation: Operation,
  rule: OperationRule,
  call: CallArguments,
): CallArguments | undefined {
  const isSwitch = (name: string, schema: unknown): boolean =>
    DRY_RUN.test(name) && shapeOf(document, objectAt(schema)).types.includes('boolean');
  const inQuery = operation.parameters.find((one) => one.in === 'query' && isSwitch(one.name, one.schema))?.name;
  const fields = shapeOf(document, operation.body?.schema ?? {}).properties;
  const inBody = [...fields].find(([name, schema]) => isSwitch(name, schema))?.[0];
  const hasOwnReads = Object.keys(rule.reads ?? {}).some((name) => name !== 'target');
  if (rule.when || hasOwnReads || !(inQuery || inBody)) return undefined;
  return {
    ...call,
    ...(inQuery && { parameters: { ...call.parameters, query: { ...call.parameters?.query, [inQuery]: true } } }),
    ...(inBody && { body: { ...objectAt(call.body), [inBody]: true } }),
  };
}

export function rulingOn(catalog: Catalog, operation: Operation, rule: OperationRule, call: CallArguments): Ruling {
  if (JSON.stringify(asDryRun(catalog, operation, rule, call)) === JSON.stringify(call)) {
    return { access: 'read', routine: false };
  }
  return rulingByArguments(operation, rule, call);
}

/** The access that the arguments alone decide. Conditions on the target's state wait for the preview. */
export function rulingByArguments(operation: OperationSummary, rule: OperationRule, call: CallArguments): Ruling {
  const { when = [] } = rule;
  const firstOnState = when.findIndex((entry) => needsReads(entry.if, rule));
  const decidable = firstOnState < 0 ? when : when.slice(0, firstOnState);
  try {
    const { access, routine } = verdictOf(operation, { ...rule, when: decidable }, factsOf(call));
    return { access, routine };
  } catch {
    // Arguments on which a condition cannot be worked out must not slip past it.
    return ALWAYS_ASKS;
  }
}

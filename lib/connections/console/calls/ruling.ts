import { objectAt } from '../../../catalog/document/fields.ts';
import type { CallArguments, Catalog, Operation } from '../../../catalog/operation.ts';
import { shapeOf } from '../../../catalog/schema.ts';
import type { Ruling } from '../../../domain/effect.ts';
import type { OperationRule } from '../../../profiles/rules.ts';
import { type Facts, factsOf, holds } from './template.ts';

export type RuleVerdict = Ruling & Pick<OperationRule, 'sentence' | 'verb'>;
export const ALWAYS_ASKS: Ruling = { access: 'confirm', routine: false };
const DRY_RUN = /^dry[_-]?run$/i;

export function needsReads(expression: string, { reads = {} }: OperationRule): boolean {
  const names = ['target', ...Object.keys(reads)];
  return [...expression.matchAll(/(?<![.\w'])\w+/g)].some(([word]) => names.includes(word));
}

/** The rule's own values, under those of the first condition that holds. */
export function verdictOf({ access }: Operation, rule: OperationRule, facts: Facts): RuleVerdict {
  const { routine = false, sentence, verb } = rule;
  const { if: _, ...override } = rule.when?.find((entry) => holds(entry.if, facts)) ?? {};
  return { access, routine, sentence, verb, ...override };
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

/** The access that the arguments alone decide. Conditions on the target's state wait for the preview. */
export function rulingOn(catalog: Catalog, operation: Operation, rule: OperationRule, call: CallArguments): Ruling {
  if (JSON.stringify(asDryRun(catalog, operation, rule, call)) === JSON.stringify(call)) {
    return { access: 'read', routine: false };
  }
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

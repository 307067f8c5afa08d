import type { Inventory, StepConfig } from '../../../../bridge/drafts.ts';
import { ValueChecker } from '../../../catalog/arguments/check-value.ts';
import { isJsonObject, type JsonObject } from '../../../domain/json.ts';

const TEMPLATE = /\{\{[^{}]*\}\}/;
const WHOLE_TEMPLATE = /^\s*\{\{[^{}]*\}\}\s*$/;
const MAX_REPEATS = 3;

/** The page wrote the schema, and a pattern that backtracks without end would hang the worker. */
function withoutCostlyPatterns(schema: JsonObject): JsonObject {
  const isCostly = (pattern: string) =>
    /\)[*+{]|\\[1-9k]/.test(pattern) || (pattern.match(/[*+?|]|,\d*\}/g)?.length ?? 0) > MAX_REPEATS;
  const drop = (key: string, value: unknown) =>
    key === 'pattern' && typeof value === 'string' && isCostly(value) ? undefined : value;
  return JSON.parse(JSON.stringify(schema, drop));
}

/** `checked` with every template put back. `excuses` collects the starts of the complaints that templates answer. */
function keepTemplates(given: unknown, checked: unknown, at: string, excuses: string[]): unknown {
  if (typeof given === 'string' && TEMPLATE.test(given)) {
    // What a template stands for is known only when the workflow runs. With words around it, it is at least text.
    const forgiven = WHOLE_TEMPLATE.test(given) ? [''] : [' match', ' have', ' be one of', ' be a ', ' be an '];
    excuses.push(...forgiven.map((demand) => `${at} must${demand}`));
    return WHOLE_TEMPLATE.test(given) ? given : (checked ?? given);
  }
  if (Array.isArray(given) && Array.isArray(checked)) {
    return given.map((item, index) => keepTemplates(item, checked[index], `${at}[${index}]`, excuses));
  }
  if (!isJsonObject(given) || !isJsonObject(checked)) return checked;
  const fields = Object.keys(given).map((key) => [
    key,
    keepTemplates(given[key], checked[key], `${at}.${key}`, excuses),
  ]);
  return Object.fromEntries(fields);
}

/** The step with arguments that fit its tool's schema, near misses mended. Throws what does not fit. */
export function withCheckedArguments(step: StepConfig, { connections }: Inventory): StepConfig {
  if (step.type !== 'tool') return step;
  const tool = connections?.find(({ id }) => id === step.connection)?.tools?.find(({ name }) => name === step.tool);
  if (!tool?.inputSchema) return step;
  const schema = withoutCostlyPatterns(tool.inputSchema);
  const { value, problems } = new ValueChecker(schema).check(step.arguments, schema, 'arguments');
  const excuses: string[] = [];
  const mended = keepTemplates(step.arguments, value, 'arguments', excuses) as JsonObject;
  const real = problems.filter((problem) => !excuses.some((excuse) => problem.startsWith(excuse)));
  if (real.length > 0) throw new Error(real.join(' '));
  return { ...step, arguments: mended };
}

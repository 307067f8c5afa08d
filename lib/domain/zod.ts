import * as z from 'zod';

const KINDS: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'an object',
  record: 'an object',
};
const UNITS: Record<string, string> = { string: 'character', array: 'item', set: 'item' };

function amount(limit: number | bigint, unit: string): string {
  return `${limit.toLocaleString('en')} ${unit}${Number(limit) === 1 ? '' : 's'}`;
}

const oneOf = (values: readonly unknown[]): string =>
  `Give ${values.length > 1 ? 'one of ' : ''}${values.map((value) => JSON.stringify(value)).join(', ')}.`;

/** People read these, in forms and about their files, so each says what to do. */
function inPlainWords(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case 'invalid_type':
      return `${issue.input === undefined ? 'This is missing. ' : ''}Give ${KINDS[issue.expected] ?? 'another kind of value'}.`;
    case 'too_small': {
      const unit = UNITS[issue.origin];
      if (!unit)
        return `Give a number ${issue.inclusive ? 'of at least' : 'above'} ${issue.minimum.toLocaleString('en')}.`;
      return Number(issue.minimum) === 1 ? 'This cannot be empty.' : `Give at least ${amount(issue.minimum, unit)}.`;
    }
    case 'too_big': {
      const unit = UNITS[issue.origin];
      if (unit) return `Keep it to ${amount(issue.maximum, unit)}.`;
      const limit = issue.maximum.toLocaleString('en');
      return issue.inclusive ? `Give ${limit} or less.` : `Give a number below ${limit}.`;
    }
    case 'invalid_value':
      return oneOf(issue.values);
    case 'invalid_format':
      if (issue.format === 'url') return 'Give a whole address, such as https://example.com.';
      return issue.format === 'regex' ? `Write it to fit the pattern ${issue.pattern}.` : undefined;
    case 'invalid_union':
      return Array.isArray(issue.options) ? oneOf(issue.options) : 'This is not in a form that can be read.';
    case 'invalid_key':
      return 'This name cannot be used.';
    case 'unrecognized_keys':
      return `There is no field ${issue.keys.map((key) => JSON.stringify(key)).join(' or ')}.`;
    default:
      return undefined;
  }
}

// Without `jitless`, zod probes for eval, which the extension's content security policy reports.
z.config({ jitless: true, customError: inPlainWords });

export { z };

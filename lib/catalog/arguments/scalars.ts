import type { JsonObject } from '../../domain/json.ts';
import { z } from '../../domain/zod.ts';
import { isDigits, isRounded } from './exact-json.ts';

const MAX_PATTERN_TRIES = 1e7;
const MAX_CHOICES = 30;
// Other formats are used too loosely in real documents to refuse a call by.
const FORMATS = new Map<unknown, [z.ZodType, string]>([
  ['date-time', [z.iso.datetime({ offset: true }), 'a date and time with a zone, like "2025-01-31T09:00:00Z"']],
  ['date', [z.iso.date(), 'a date, like "2025-01-31"']],
  ['uuid', [z.guid(), 'a UUID (look the id up if you only have a name)']],
]);

export function hasType(value: unknown, type: string): boolean {
  if (type === 'integer') return Number.isInteger(value);
  if (type === 'array' || Array.isArray(value)) return type === 'array' && Array.isArray(value);
  return value !== null && typeof value === type;
}

export const isLargeInteger = (value: unknown): value is string =>
  typeof value === 'string' && isDigits(value) && isRounded(Number(value));

/** The same value in the wanted type, where there is only one way to read it. */
export function converted(value: unknown, type: string): unknown {
  if (type === 'string') return typeof value === 'number' || typeof value === 'boolean' ? String(value) : undefined;
  if (typeof value !== 'string') return undefined;
  if (type === 'boolean') return /^(true|false)$/i.test(value) ? value.toLowerCase() === 'true' : undefined;
  return /^-?(0|[1-9]\d*)(\.\d+)?$/.test(value) && hasType(Number(value), type) ? Number(value) : undefined;
}

/** The choice that a value means, allowing for letter case and quotes. */
export function chosen(value: unknown, choices: unknown[]): unknown {
  if (typeof value === 'object') return choices.find((choice) => JSON.stringify(choice) === JSON.stringify(value));
  if (choices.includes(value)) return value;
  const alike = choices.filter((choice) => String(choice).toLowerCase() === String(value).toLowerCase());
  return alike.length === 1 ? alike[0] : undefined;
}

export function listed(names: string[]): string {
  const more = names.length > MAX_CHOICES ? ` and ${names.length - MAX_CHOICES} more` : '';
  return names.slice(0, MAX_CHOICES).join(', ') + more;
}

/** A document's pattern could backtrack for ever and stall every conversation. Then it is left to the console. */
function isQuickToTry(value: string, pattern: string): boolean {
  const shape = pattern.replace(/\\./gs, 'a');
  const repeats = shape.match(/[*+?|]|,\d*\}/g)?.length ?? 0;
  const choices = (value.length + 1) ** (shape.match(/[*+]|,\d*\}/g)?.length ?? 0) * 2 ** repeats;
  return (/\)(?:[*+]|\{\d)/.test(shape) && repeats > 0 ? (repeats + 1) ** value.length : choices) <= MAX_PATTERN_TRIES;
}

function breaksPattern(value: string, pattern: string): boolean {
  if (!isQuickToTry(value, pattern)) return false;
  try {
    return !new RegExp(pattern, 'u').test(value);
  } catch {
    // It is in another language's dialect, which the console will apply itself.
    return false;
  }
}

function unmetByText(value: string, { format, pattern, minLength, maxLength }: JsonObject): string | undefined {
  const [schema, wanted] = FORMATS.get(format) ?? [];
  if (schema && !schema.safeParse(value).success) return `be ${wanted}`;
  if (value.length < Number(minLength)) return `have at least ${minLength} characters`;
  if (value.length > Number(maxLength) && [...value].length > Number(maxLength)) {
    return `have at most ${maxLength} characters`;
  }
  return typeof pattern === 'string' && breaksPattern(value, pattern) ? `match /${pattern}/` : undefined;
}

/** What the value must do and does not, to follow "must". An absent bound is NaN, which nothing passes or falls short of. */
export function unmetConstraint(value: unknown, keywords: JsonObject): string | undefined {
  if (typeof value === 'string') return unmetByText(value, keywords);
  const { minimum, maximum, exclusiveMinimum, exclusiveMaximum, minItems, maxItems } = keywords;
  if (Array.isArray(value)) {
    if (value.length < Number(minItems)) return `have at least ${minItems} items`;
    return value.length > Number(maxItems) ? `have at most ${maxItems} items` : undefined;
  }
  if (typeof value !== 'number') return undefined;
  if (value <= Number(exclusiveMinimum)) return `be more than ${exclusiveMinimum}`;
  if (value >= Number(exclusiveMaximum)) return `be less than ${exclusiveMaximum}`;
  if (value < Number(minimum)) return `be at least ${minimum}`;
  return value > Number(maximum) ? `be at most ${maximum}` : undefined;
}

export const isRounded = (value: unknown): boolean => Number.isInteger(value) && !Number.isSafeInteger(value);
export const isDigits = (text: string): boolean => /^-?(0|[1-9]\d*)$/.test(text);

/** `JSON.parse`, except that an integer which a number would round becomes its string of digits. */
export function parseExactJson(text: string): unknown {
  return JSON.parse(text, (_key, value: unknown, { source = '' }: { source?: string } = {}) =>
    isRounded(value) && isDigits(source) ? source : value,
  );
}

/** The object or list that a model wrote as JSON text, or else the value as it is. */
export function unquoted(value: unknown): unknown {
  if (typeof value !== 'string' || !/^\s*[{[]/.test(value)) return value;
  try {
    return parseExactJson(value);
  } catch {
    return value;
  }
}

import { Failure } from '../../domain/failure.ts';
import { isJsonObject } from '../../domain/json.ts';
import type { Encoding } from '../operation.ts';

export type Pair = [name: string, value: string];

const DELIMITERS = new Map([
  ['spaceDelimited', '%20'],
  ['tabDelimited', '%09'],
  ['pipeDelimited', '%7C'],
]);

export const textOf = (value: unknown): string => (typeof value === 'object' ? JSON.stringify(value) : String(value));

export function encoded(value: unknown): string {
  const text = textOf(value);
  if (!text.isWellFormed()) throw new Failure('bad_input', 'An argument holds half of a Unicode character.');
  return encodeURIComponent(text);
}

function deepPairs(name: string, value: unknown): Pair[] {
  if (Array.isArray(value)) {
    return value.flatMap((item, index) => deepPairs(isJsonObject(item) ? `${name}[${index}]` : name, item));
  }
  if (isJsonObject(value)) return Object.entries(value).flatMap(([key, field]) => deepPairs(`${name}[${key}]`, field));
  return [[encoded(name), encoded(value)]];
}

/** A query parameter or form field as percent-encoded pairs. */
export function formPairs(name: string, value: unknown, encoding: Encoding): Pair[] {
  const pairs = styledPairs(name, value, encoding);
  // `&`, `;`, `#` and `+` stay encoded even so: they would end the value or change it.
  const reserved = (text: string): string => text.replace(/%(2[4CF]|3[ADF]|40|5[BD])/g, decodeURIComponent);
  return encoding.allowReserved ? pairs.map(([key, text]) => [key, reserved(text)]) : pairs;
}

function styledPairs(name: string, value: unknown, { style = 'form', explode = style === 'form' }: Encoding): Pair[] {
  if (value === undefined || value === null) return [];
  if (style === 'json') return [[encoded(name), encoded(JSON.stringify(value))]];
  if (style === 'deepObject') return deepPairs(name, value);
  if (explode && isJsonObject(value)) {
    return Object.entries(value).flatMap(([key, field]) =>
      formPairs(key, isJsonObject(field) ? textOf(field) : field, {}),
    );
  }
  const items = isJsonObject(value) ? Object.entries(value).flat() : [value].flat();
  if (explode) return items.map((item) => [encoded(name), encoded(item)]);
  return [[encoded(name), items.map(encoded).join(DELIMITERS.get(style) ?? ',')]];
}

export const joinPairs = (pairs: Pair[]): string => pairs.map((pair) => pair.join('=')).join('&');

/** A path or header parameter in its style, with each name and value written by `write`. */
export function pathText(
  name: string,
  value: unknown,
  { style, explode }: Encoding,
  write: (one: unknown) => string,
): string {
  if (style === 'json') return write(JSON.stringify(value));
  const entries =
    isJsonObject(value) && Object.entries(value).map((entry) => entry.map(write).join(explode ? '=' : ','));
  const items = entries || [value].flat().map(write);
  if (style === 'label') return `.${items.join(explode ? '.' : ',')}`;
  if (style !== 'matrix') return items.join(DELIMITERS.get(style ?? '') ?? ',');
  if (!explode) return `;${write(name)}=${items.join(',')}`;
  return items.map((item) => (entries ? `;${item}` : `;${write(name)}=${item}`)).join('');
}

import { Failure } from '../../domain/failure.ts';
import type { JsonObject } from '../../domain/json.ts';
import { ownField } from '../document/fields.ts';
import type { Operation } from '../operation.ts';
import { literalLength, matchPath, PLACEHOLDER, pathnameOf, placeholderName, segmentsOf } from '../path-template.ts';
import { encoded, pathText, textOf } from './styles.ts';

const MAX_VALUE = 2000;

type Writer = (name: string, value: unknown) => string;

function fill({ parameters }: Operation, template: string, values: JsonObject, write: Writer): string {
  return template.replace(PLACEHOLDER, (_, inner: string) => {
    const name = placeholderName(inner);
    const parameter = parameters.find((one) => one.in === 'path' && one.name === name);
    const value = ownField(values, name) ?? '';
    const text = pathText(name, value, parameter ?? {}, (one) => write(name, one));
    if (text === '') throw new Failure('bad_input', `parameters.path.${name} must not be empty.`);
    if (text.length > MAX_VALUE) throw new Failure('bad_input', `parameters.path.${name} is too long for an id.`);
    return text;
  });
}

/** Judged as a server behind a decoding proxy would see it, however many times it was encoded. */
function flawOf(text: string, allowsSlashes: boolean): string | undefined {
  const plain = text.replace(/%(?:25)*(2e|2f|5c|3b)/gi, (_, hex: string) => decodeURIComponent(`%${hex}`));
  if (plain.trim() === '') return 'must not be empty';
  if (/\p{Cc}/u.test(plain)) return 'must not hold control characters';
  if (/^\{[\w.-]+\}$/.test(plain) && !/^\{[\da-f-]{36}\}$/i.test(plain)) return 'is a placeholder: give the real value';
  const segments = plain.split(/[/\\]/);
  if (segments.some((segment) => /^\s*\.{1,2}\s*(;|$)/.test(segment))) return 'must not be or hold "." or ".."';
  if (segments.length > 1 && !allowsSlashes) return 'must not hold a slash';
  return segments.includes('') ? 'must not start or end with a slash, or hold two in a row' : undefined;
}

export function buildPath(operation: Operation, values: JsonObject, slashes: readonly string[]): string {
  const path = fill(operation, pathnameOf(operation.path), values, (name, value) => {
    const flaw = flawOf(textOf(value), slashes.includes(name));
    if (flaw) throw new Failure('bad_input', `parameters.path.${name} ${flaw}.`);
    return textOf(value).split('/').map(encoded).join('/');
  });
  return path.startsWith('/') ? path : `/${path}`;
}

/** Refuses values that spell another operation's path, as the id `filter` does beside `/runs/filter`. */
export function refuseOtherRoutes(operation: Operation, values: JsonObject, operations: readonly Operation[]): void {
  const templates = segmentsOf(pathnameOf(operation.path));
  const filled = templates.map((template) => fill(operation, template, values, (_, value) => textOf(value)));
  const segments = filled.flatMap((segment) => segment.split('/')).filter(Boolean);
  const takesOver = (other: Operation) =>
    segments.length !== templates.length ||
    segmentsOf(pathnameOf(other.path)).some((one, index) => literalLength(one) > literalLength(templates[index] ?? ''));
  const rival = operations.find(
    (other) =>
      other.method === operation.method &&
      other.path !== operation.path &&
      matchPath(other, segments) &&
      takesOver(other),
  );
  if (!rival) return;
  const other = rival.access === 'hidden' ? 'another operation' : rival.route;
  throw new Failure('bad_input', `These path values would reach ${other} instead of ${operation.route}. Use real ids.`);
}

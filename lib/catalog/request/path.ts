import { Failure } from '../../domain/failure.ts';
import type { JsonObject } from '../../domain/json.ts';
import { ownField } from '../document/fields.ts';
import type { Operation } from '../operation.ts';
import { PLACEHOLDER, pathnameOf, placeholderName } from '../path-template.ts';
import { encoded, pathText, textOf } from './styles.ts';

const MAX_VALUE = 2000;
const MAX_SEGMENTS = 64;
const SLASHES = { kept: '/', encoded: '%2F', encodedTwice: '%252F' };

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
  if (segments.length > MAX_SEGMENTS) return 'holds too many slashes';
  return segments.includes('') ? 'must not start or end with a slash, or hold two in a row' : undefined;
}

/** The parameters whose slashes are sent as they are. `named` are the profile's, which overrule the document. */
export function spanningIn({ parameters }: Operation, named: readonly string[]): string[] {
  return [...named, ...parameters.filter(({ slashes }) => slashes === 'kept').map(({ name }) => name)];
}

export function buildPath(operation: Operation, values: JsonObject, spanning: readonly string[]): string {
  const path = fill(operation, pathnameOf(operation.path), values, (name, value) => {
    const text = textOf(value);
    const own = operation.parameters.find((one) => one.in === 'path' && one.name === name)?.slashes;
    const slashes = spanning.includes(name) ? 'kept' : own;
    const flaw = flawOf(text, slashes !== undefined);
    if (flaw) throw new Failure('bad_input', `parameters.path.${name} ${flaw}.`);
    return text
      .split('/')
      .map(encoded)
      .join(slashes && SLASHES[slashes]);
  });
  return path.startsWith('/') ? path : `/${path}`;
}

import { phraseOf } from '../../../../catalog/words.ts';
import type { Inverse } from '../../../../domain/effect.ts';
import { Failure } from '../../../../domain/failure.ts';
import { isJsonObject, type JsonObject } from '../../../../domain/json.ts';
import { holdsPlaceholder } from '../../../../domain/secrets.ts';
import { type Call, effectBeside, type Subject } from '../preview/subject.ts';
import { steadyFields } from '../preview/target.ts';
import { BOOKKEEPING } from './compare.ts';

/** The old values of the fields that a write set, provided that it did nothing which they would leave behind. */
export function valuesBefore(body: unknown, before: unknown, after: unknown): JsonObject | undefined {
  if (!isJsonObject(body) || !isJsonObject(before) || !isJsonObject(after)) return undefined;
  const names = Object.keys(body);
  if (!names.every((name) => Object.hasOwn(before, name))) return undefined;
  const [was, is] = [steadyFields(before), steadyFields(after)];
  const moved = [...new Set([...was.keys(), ...is.keys()])].filter((field) => was.get(field) !== is.get(field));
  // A console that merges objects would keep a key that the write added.
  const isRestored = (field: string): boolean => was.has(field) && names.includes(field.split('.')[0] ?? '');
  const isTrue =
    moved.some(isRestored) && moved.every((field) => isRestored(field) || BOOKKEEPING.test(phraseOf(field)));
  return isTrue ? Object.fromEntries(names.map((name) => [name, before[name]])) : undefined;
}

/** A call as an Undo. There is none where it would be refused, or would need a secret that we do not hold. */
export function asInverse(subject: Subject, { operation, call: given }: Call): Inverse | undefined {
  if (holdsPlaceholder(given)) return undefined;
  try {
    const { call, slots } = effectBeside(subject, { operation, call: given }).request;
    if (slots.some(({ required }) => required)) return undefined;
    return { tool: 'call_write_operation', arguments: JSON.stringify({ operationId: operation.route, ...call }) };
  } catch (error) {
    if (error instanceof Failure) return undefined;
    throw error;
  }
}

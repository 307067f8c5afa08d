import { isJsonObject, type JsonObject } from '../../domain/json.ts';

// Real documents put the wrong kind of value anywhere, and one such field must not lose an operation.
export const objectAt = (value: unknown): JsonObject => (isJsonObject(value) ? value : {});
export const listAt = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
export const textsAt = (value: unknown): string[] => listAt(value).filter((item) => typeof item === 'string');

export function textAt(value: unknown, limit = Number.POSITIVE_INFINITY): string {
  return typeof value === 'string' || typeof value === 'number' ? String(value).trim().slice(0, limit) : '';
}

/** A field of the object's own, never one such as `constructor` that every object has. */
export function ownField(holder: unknown, name: string): unknown {
  return typeof holder === 'object' && holder !== null && Object.hasOwn(holder, name)
    ? (holder as JsonObject)[name]
    : undefined;
}

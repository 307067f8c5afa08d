import { isJsonObject } from '../../domain/json.ts';
import { phraseOf } from '../words.ts';

const MAX_NAMES = 25;
const MAX_NAME_LENGTH = 40;

/** Most useful first. The first pattern that fits a field's name gives its rank. */
const USEFULNESS = [
  /^(metadata )?(id|uu?id|key|pk|number)$/,
  /^(metadata )?((display|full|user) )?(names?|title|slug|username|login|display)$/,
  /^(state|status|phase|health|result|outcome|conclusion)( (name|type|phase|value|status))?$/,
  /^((state|status|error|last|failure) )?(error|reason|message)$/,
  /^(is )?(paused|active|enabled|disabled|type|kind|level|severity|role|value|event)$/,
  /^(start(ed)?|created|timestamp|time|date|when)( (at|time|date|on))?$/,
  /^\w+( \w+)? (name|id)$/,
  /^(end(ed)?|finished|updated|duration|version|description|summary|email|owner|tags|labels)\b/,
];
const NOISE = /\b(urls?|uri|href|links?|avatar|etag|hash|schema|managed fields|annotations)\b/;

export function isEmpty(value: unknown): boolean {
  if (Array.isArray(value)) return value.length === 0;
  return isJsonObject(value) ? Object.keys(value).length === 0 : value === null || value === undefined || value === '';
}

/** Whether a field can be left out. A state that is null says something: not running, say, or not started. */
export function saysNothing(field: string, value: unknown): boolean {
  return (
    isEmpty(value) && !(value === null && /\b(state|status|health|healthy|phase|conclusion)$/.test(phraseOf(field)))
  );
}

/** Lower is more useful. */
export function usefulness(field: string): number {
  const name = phraseOf(field);
  if (NOISE.test(name)) return USEFULNESS.length + 2;
  const rank = USEFULNESS.findIndex((pattern) => pattern.test(name));
  return rank >= 0 ? rank : USEFULNESS.length + Number(field.includes('.'));
}

/** The JMESPath of a key under a path. */
export function pathTo(path: string, key: string): string {
  const step = /^[A-Za-z_]\w*$/.test(key) ? key : JSON.stringify(key);
  return path ? `${path}.${step}` : step;
}

/** A dot in the field reaches into an object, unless a key has that very name. */
export function valueAt(value: unknown, field: string): unknown {
  if (isJsonObject(value) && Object.hasOwn(value, field)) return value[field];
  const dot = field.indexOf('.');
  if (dot < 0 || !isJsonObject(value)) return undefined;
  return valueAt(value[field.slice(0, dot)], field.slice(dot + 1));
}

/** Keeps both ends, since an error's cause is as often last as first. */
export function clip(text: string, length: number): string {
  if (text.length <= length) return text;
  const end = Math.floor(length / 3);
  return `${text.slice(0, length - end)}…[${text.length - length} characters cut]…${text.slice(-end)}`.toWellFormed();
}

export function listNames(names: readonly string[], most = MAX_NAMES): string {
  const shown = names.slice(0, most).map((name) => name.slice(0, MAX_NAME_LENGTH));
  return shown.join(', ') + (names.length > most ? ` and ${names.length - most} more` : '');
}

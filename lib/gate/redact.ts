import { Failure } from '../domain/failure.ts';
import { isJsonObject, isTooDeep, type JsonObject, MAX_DEPTH } from '../domain/json.ts';
import {
  DESCRIBES_SECRET,
  isHeldMark,
  isLikelySecret,
  isSecretName,
  type KnownSecrets,
  REDACTED,
  SECRETS_FIELD,
  VALUE_FIELD,
} from '../domain/secrets.ts';
import { valueRedactor } from './known-values.ts';
import { textRedactor } from './redact-text.ts';
import { redactShapes } from './secret-shapes.ts';

const HEADER = /^(?:authorization|cookie|\w+(?:-\w+)+)$/i;
const SECRET_FLAGS = ['secret', 'is_secret', 'isSecret', 'sensitive', 'masked'];

/** In `{"key": "TRACE_ID", "value": …}`, the value goes by the name beside it. */
function labelOf({ key, name: label = key }: JsonObject, name: string): string {
  return typeof label === 'string' && VALUE_FIELD.test(name) ? label : name;
}

/** A copy of `data` with no secret in it: by schema, by field name, by pattern and by value. */
export function redact(data: unknown, known: KnownSecrets = {}): unknown {
  if (isTooDeep(data)) throw new Failure('bad_input', `It is nested more than ${MAX_DEPTH} levels deep.`);
  const { fields = [] } = known;
  const redactText = textRedactor(known);
  const redactValues = valueRedactor(known);
  const names = new Map<string, string>();
  /** A map may have tokens for its keys. */
  const redactName = (name: string): string => {
    if (!names.has(name)) names.set(name, name.length > 8 ? redactShapes(redactValues(name)) : name);
    return names.get(name) ?? name;
  };
  const verdicts = new Map<string, boolean>(fields.map((field) => [field, true]));
  const isSecret = (name: unknown, value: unknown): boolean => {
    if (typeof name !== 'string') return false;
    if (!verdicts.has(name)) verdicts.set(name, isSecretName(name));
    return verdicts.get(name) === true || isLikelySecret(name, value);
  };

  /** `{"key": "DB_PASSWORD", "value": …}` */
  const namesSecret = (record: JsonObject, value: unknown): boolean =>
    [record.key, record.name, record.Key, record.Name, record.variable].some((name) => isSecret(name, value)) ||
    SECRET_FLAGS.some((flag) => record[flag] === true);

  /** `["--password", …]` in a command's arguments, or `["Authorization", …]` among headers. */
  function followsSecretName(list: unknown[], index: number): boolean {
    const before = list[index - 1];
    if (typeof before !== 'string' || typeof list[index] !== 'string') return false;
    return (/^--[\w-]+$/.test(before) || (list.length === 2 && HEADER.test(before))) && isSecret(before, list[index]);
  }

  /** `listed` is for a list called `secrets`, whose entries show their names and hide their values. */
  function walk(value: unknown, secret: boolean, field?: string, listed = false): unknown {
    if (typeof value === 'string' && isHeldMark(value)) return value;
    if (typeof value === 'string') return secret && value !== '' ? REDACTED : redactText(value, field);
    if (typeof value === 'number') return secret ? REDACTED : value;
    if (Array.isArray(value))
      return value.map((item, index) => walk(item, secret || followsSecretName(value, index), field, listed));
    if (!isJsonObject(value)) return value;
    const entries = Object.entries(value).map(([name, inner]) => {
      const isLogin = name === 'pass' && 'user' in value;
      const holdsSecrets = typeof inner === 'object' && SECRETS_FIELD.test(name);
      const hides =
        (secret && !DESCRIBES_SECRET.test(name)) ||
        isSecret(name, inner) ||
        isLogin ||
        (holdsSecrets && !Array.isArray(inner)) ||
        (VALUE_FIELD.test(name) && (listed || namesSecret(value, inner)));
      return [redactName(name), walk(inner, hides, labelOf(value, name), holdsSecrets)];
    });
    return Object.fromEntries(entries);
  }
  return walk(data, false);
}

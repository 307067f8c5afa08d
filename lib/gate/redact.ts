import { isJsonObject, type JsonObject } from '../domain/json.ts';
import { DESCRIBES_SECRET, isLikelySecret, SECRETS_FIELD, VALUE_FIELD } from '../domain/secret-names.ts';
import { isSecretName, REDACTED } from '../domain/secrets.ts';
import { textRedactor } from './redact-text.ts';

export interface KnownSecrets {
  /** Names of fields that hold secrets, besides those that say so themselves. */
  fields?: readonly string[];
  values?: readonly string[];
}

const HEADER = /^(?:authorization|cookie|\w+(?:-\w+)+)$/i;
const SECRET_FLAGS = ['secret', 'is_secret', 'isSecret', 'sensitive', 'masked'];

/** A copy of `data` with no secret in it: by schema, by field name, by pattern and by value. */
export function redact(data: unknown, { fields = [], values = [] }: KnownSecrets = {}): unknown {
  const redactText = textRedactor(values);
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
  function walk(value: unknown, secret: boolean, listed = false): unknown {
    if (typeof value === 'string') return secret && value !== '' ? REDACTED : redactText(value);
    if (typeof value === 'number') return secret ? REDACTED : value;
    if (Array.isArray(value))
      return value.map((item, index) => walk(item, secret || followsSecretName(value, index), listed));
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
      return [values.includes(name) && name.length > 8 ? REDACTED : name, walk(inner, hides, holdsSecrets)];
    });
    return Object.fromEntries(entries);
  }
  return walk(data, false);
}

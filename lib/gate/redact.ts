import { isJsonObject, type JsonObject } from '../domain/json.ts';
import { isSecretName, REDACTED } from '../domain/secrets.ts';
import { textRedactor } from './redact-text.ts';

export interface KnownSecrets {
  /** Names of fields that hold secrets, besides those that say so themselves. */
  fields?: readonly string[];
  values?: readonly string[];
}

const VALUE_FIELD = /^(?:val|value|plaintext)$/i;
const HEADER = /^(?:authorization|cookie|\w+(?:-\w+)+)$/i;
const SECRET_FLAGS = ['secret', 'is_secret', 'isSecret', 'sensitive', 'masked'];

/** A copy of `data` with no secret in it: by schema, by field name, by pattern and by value. */
export function redact(data: unknown, { fields = [], values = [] }: KnownSecrets = {}): unknown {
  const redactText = textRedactor(values);
  const verdicts = new Map<string, boolean>(fields.map((field) => [field, true]));
  const isSecret = (name: unknown): boolean => {
    if (typeof name !== 'string') return false;
    if (!verdicts.has(name)) verdicts.set(name, isSecretName(name));
    return verdicts.get(name) === true;
  };

  /** `{"key": "DB_PASSWORD", "value": …}` */
  const namesSecret = (record: JsonObject): boolean =>
    [record.key, record.name, record.Key, record.Name, record.variable].some(isSecret) ||
    SECRET_FLAGS.some((flag) => record[flag] === true);

  /** `["--password", …]` in a command's arguments, or `["Authorization", …]` among headers. */
  function followsSecretName(list: unknown[], index: number): boolean {
    const before = list[index - 1];
    if (typeof before !== 'string' || typeof list[index] !== 'string') return false;
    return (/^--[\w-]+$/.test(before) || (list.length === 2 && HEADER.test(before))) && isSecret(before);
  }

  function walk(value: unknown, secret: boolean): unknown {
    if (typeof value === 'string') return secret && value !== '' ? REDACTED : redactText(value);
    if (typeof value === 'number') return secret ? REDACTED : value;
    if (Array.isArray(value)) return value.map((item, index) => walk(item, secret || followsSecretName(value, index)));
    if (!isJsonObject(value)) return value;
    const entries = Object.entries(value).map(([name, inner]) => {
      const describesSecret = secret && /^(?:id|name|type)$/.test(name);
      const isLogin = name === 'pass' && 'user' in value;
      const hides =
        (secret && !describesSecret) || isSecret(name) || isLogin || (VALUE_FIELD.test(name) && namesSecret(value));
      return [values.includes(name) && name.length > 8 ? REDACTED : name, walk(inner, hides)];
    });
    return Object.fromEntries(entries);
  }
  return walk(data, false);
}

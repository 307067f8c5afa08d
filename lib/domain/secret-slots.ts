import type { SecretSlot, TypedSecrets } from './effect.ts';
import { isJsonObject, isTooDeep, type JsonObject } from './json.ts';
import { holdsSecret, isSecretName, TYPED_ON_CARD } from './secrets.ts';

interface Leaf {
  /** The names that lead to it, joined by dots. */
  field: string;
  name: string;
  value: string | number;
  holder: JsonObject;
}

const LABEL = /^(?:(?:variable|var|env|setting)[_-]?)?(?:key|name)$/i;
const BEFORE_URL_PASSWORD = /:\/\/[^\s:/@]{0,256}:$/;

/** The object that a text holds, as a connection's `extra` does. Not one whose numbers parsing would round. */
function objectIn(text: string): JsonObject | undefined {
  if (!text.trimStart().startsWith('{') || /[:,[] ?-?\d{16}/.test(text)) return undefined;
  try {
    const value: JsonObject = JSON.parse(text);
    return isTooDeep(value) ? undefined : value;
  } catch {
    return undefined;
  }
}

/** A copy with each text and number changed, also inside JSON that is sent as text unless `isWhole` says of it. */
function mapLeaves(body: unknown, change: (leaf: Leaf) => unknown, isWhole?: (leaf: Leaf) => boolean): unknown {
  function walk(value: unknown, path: string[], holder: JsonObject): unknown {
    if (Array.isArray(value)) return value.map((item, index) => walk(item, [...path, String(index)], {}));
    if (isJsonObject(value)) {
      const entries = Object.entries(value).map(([name, inner]) => [name, walk(inner, [...path, name], value)]);
      return Object.fromEntries(entries);
    }
    if (typeof value !== 'string' && typeof value !== 'number') return value;
    const leaf = { field: path.join('.') || 'body', name: path.at(-1) ?? 'body', value, holder };
    const inner = typeof value === 'string' && !isWhole?.(leaf) && objectIn(value);
    if (!inner) return change(leaf);
    const changed = JSON.stringify(walk(inner, path, holder));
    return changed === JSON.stringify(inner) ? value : changed;
  }
  return walk(body, [], {});
}

const slotName = (field: string, index: number): string => (index === 0 ? field : `${field} (${index + 1})`);
const endsBeforeUrlPassword = (text: string): boolean => BEFORE_URL_PASSWORD.test(text.slice(-300));

/** Whether a call is about a variable with a secret's name, given in its body or its path. */
export function namesSecretVariable(call: unknown): boolean {
  const labels: string[] = [];
  mapLeaves(call, ({ name, value }) => LABEL.test(name) && labels.push(String(value)));
  return labels.some((label) => holdsSecret(label, 'any'));
}

/** Takes whatever the model put in a secret field out of the body. The person types each of them instead. */
export function withoutSecretValues(body: unknown, isMarked: (field: string, name: string) => boolean): unknown {
  const isSecret = ({ field, name, value, holder }: Leaf): boolean =>
    isMarked(field, name) ||
    isSecretName(name) ||
    (name === 'value' && [holder.key, holder.name].some((label) => holdsSecret(String(label), value)));
  // An empty value clears a secret, and gives nothing away.
  return mapLeaves(body, (leaf) => (leaf.value !== '' && isSecret(leaf) ? TYPED_ON_CARD : leaf.value), isSecret);
}

/** One slot for each place in the body that waits for a secret, be it a whole value or a part of a text. */
export function slotsIn(body: unknown): SecretSlot[] {
  const slots: SecretSlot[] = [];
  mapLeaves(body, ({ field, value }) => {
    const places = String(value).split(TYPED_ON_CARD).slice(1);
    slots.push(...places.map((_after, index) => ({ field: slotName(field, index), required: true })));
    return value;
  });
  return slots;
}

export function withTyped(body: unknown, typed: TypedSecrets): unknown {
  return mapLeaves(body, ({ field, value }) => {
    if (typeof value !== 'string') return value;
    return value.split(TYPED_ON_CARD).reduce((before, after, index) => {
      const secret = typed[slotName(field, index - 1)] ?? '';
      return before + (endsBeforeUrlPassword(before) ? encodeURIComponent(secret.toWellFormed()) : secret) + after;
    });
  });
}

export function decodeText(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** What stands in `typed`, a body as the person wrote it, where `masked` has its slots. */
export function secretsBehind(masked: unknown, typed: unknown): TypedSecrets {
  const texts = new Map<string, string>();
  const note = ({ field, value }: Leaf): unknown => texts.set(field, String(value));
  mapLeaves(typed, note, (leaf) => !note(leaf));
  const secrets: TypedSecrets = {};
  mapLeaves(masked, ({ field, value }) => {
    const [first = '', ...rest] = String(value).split(TYPED_ON_CARD);
    const text = texts.get(field);
    if (!text?.startsWith(first)) return value;
    let start = first.length;
    for (const [index, after] of rest.entries()) {
      const end = index === rest.length - 1 ? text.lastIndexOf(after) : text.indexOf(after, start + 1);
      if (end <= start) break;
      const secret = text.slice(start, end);
      const isEncoded = endsBeforeUrlPassword(text.slice(0, start));
      if (secret !== TYPED_ON_CARD) secrets[slotName(field, index)] = isEncoded ? decodeText(secret) : secret;
      start = end + after.length;
    }
    return value;
  });
  return secrets;
}

import { signal } from '@preact/signals';
import type { TypedSecrets } from '../../domain/effect.ts';
import { secretsBehind } from '../../domain/secret-slots.ts';

/** By call id. Fetching a secret often takes longer than an approval lasts, so it carries over to a second card. */
export const typedSecrets = signal<Record<string, TypedSecrets>>({});

export function typeSecret(callId: string, field: string, value: string): void {
  typedSecrets.value = { ...typedSecrets.value, [callId]: { ...typedSecrets.value[callId], [field]: value } };
}

/** By call id: the arguments as the person edited them. The worker keeps no secret that they hold. */
const edits = new Map<string, string>();

export function noteEdit(callId: string, edited: string): void {
  edits.set(callId, edited);
}

/** Fills the fields of the card that follows an edit, so that no secret has to be typed twice. */
export function carryOverEdit(callId: string, masked: string): void {
  const edited = edits.get(callId);
  if (edited === undefined) return;
  edits.delete(callId);
  const secrets = secretsBehind(JSON.parse(masked).body, JSON.parse(edited)?.body);
  for (const [field, value] of Object.entries(secrets)) typeSecret(callId, field, value);
}

export function forgetSecrets(callId: string): void {
  edits.delete(callId);
  const { [callId]: forgotten, ...others } = typedSecrets.peek();
  if (forgotten) typedSecrets.value = others;
}

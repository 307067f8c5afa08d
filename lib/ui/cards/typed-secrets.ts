import { signal } from '@preact/signals';
import type { TypedSecrets } from '../../domain/effect.ts';

/** By call id. Fetching a secret often takes longer than an approval lasts, so it carries over to a second card. */
export const typedSecrets = signal<Record<string, TypedSecrets>>({});

export function typeSecret(callId: string, field: string, value: string): void {
  typedSecrets.value = { ...typedSecrets.value, [callId]: { ...typedSecrets.value[callId], [field]: value } };
}

export function forgetSecrets(callId: string): void {
  const { [callId]: forgotten, ...others } = typedSecrets.peek();
  if (forgotten) typedSecrets.value = others;
}

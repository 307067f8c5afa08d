import { effect, signal } from '@preact/signals';

export const filesBeingRead = signal<File[]>([]);

/** A message waits for this, or it would leave without its files. */
export async function filesRead(): Promise<void> {
  const { promise, resolve } = Promise.withResolvers<void>();
  const stop = effect(() => {
    if (filesBeingRead.value.length === 0) resolve();
  });
  await promise.then(stop);
}

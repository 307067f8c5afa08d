import { flash } from '../../../bridge/flash.ts';
import type { FormCall, FormField } from '../../domain/editor-page.ts';
import { type LiveField, liveFields } from './fields.ts';

const MAX_VALUE_LENGTH = 50_000;
const MAX_OPTIONS = 1000;
const FRAME_PATIENCE_MS = 250;

const pathHere = (): string => location.pathname + location.hash;

/** A framework takes a change in by the next frame, which a tab in the background never draws. */
function rendered(): Promise<void> {
  return new Promise((resolve) => {
    requestAnimationFrame(() => setTimeout(resolve));
    setTimeout(resolve, FRAME_PATIENCE_MS);
  });
}

function describe({ field, name, type, required, options, read }: LiveField): FormField {
  const value = read();
  const fits = String(value).length <= MAX_VALUE_LENGTH;
  return { field, name, type, required, options: options?.slice(0, MAX_OPTIONS), value: fits ? value : undefined };
}

/** It sends no key and presses no button of the form, so nothing here submits it. */
async function set({ path, field, before, value }: Extract<FormCall, { method: 'set' }>): Promise<unknown> {
  const live = liveFields().find((one) => one.field === field);
  if (!live || path !== pathHere()) throw new Error('The form is no longer open.');
  if (JSON.stringify(live.read()) !== JSON.stringify(before)) throw new Error('The field changed at that very moment.');
  live.write(value);
  await rendered();
  // Many forms take a value in, or check it, only when the person leaves the field.
  const focusable = live.element.querySelector('.cm-content') ?? live.element;
  for (const type of ['blur', 'focusout']) focusable.dispatchEvent(new FocusEvent(type, { bubbles: type !== 'blur' }));
  await rendered();
  flash(live.element);
  return (liveFields().find((one) => one.field === field) ?? live).read();
}

export async function answerForm(text: string): Promise<string> {
  const call: FormCall = JSON.parse(text);
  try {
    const result = call.method === 'set' ? await set(call) : { path: pathHere(), fields: liveFields().map(describe) };
    return JSON.stringify({ result });
  } catch (error) {
    return JSON.stringify({ error: (error as Error).message });
  }
}

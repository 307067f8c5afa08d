import { flash } from '../../../bridge/flash.ts';
import type { FormCall, FormField } from '../../domain/editor-page.ts';
import { pageRoot } from './controls.ts';
import { type LiveField, liveFields } from './fields.ts';
import { withoutSubmitting } from './hold-submit.ts';

const MAX_VALUE_LENGTH = 50_000;
const MAX_OPTIONS = 1000;
const FRAME_PATIENCE_MS = 250;

const MARK = Symbol.for('copilot-form');

/** The screen, and a mark on the form's element: two dialogs of one screen can have the very same fields. */
function placeOf([first]: LiveField[]): string {
  const form: Element & { [MARK]?: number } = first?.element.closest('form, dialog, [role=dialog]') ?? pageRoot();
  form[MARK] ??= crypto.getRandomValues(new Uint32Array(1))[0];
  return `${location.pathname}${/^#!?\/[^?]*/.exec(location.hash) ?? ''} ${form[MARK]}`;
}

function readForm(): unknown {
  const fields = liveFields();
  return { place: placeOf(fields), fields: fields.map(describe) };
}

/** A framework takes a change in by the next frame, which a tab in the background never draws. */
function rendered(): Promise<void> {
  return new Promise((resolve) => {
    requestAnimationFrame(() => setTimeout(resolve));
    // Not `setTimeout`, which would count as one of the page's own timers.
    AbortSignal.timeout(FRAME_PATIENCE_MS).addEventListener('abort', () => resolve());
  });
}

function describe({ field, name, type, required, limits, options, read }: LiveField): FormField {
  const value = read();
  const fits = String(value).length <= MAX_VALUE_LENGTH;
  return {
    field,
    name,
    type,
    required,
    limits,
    options: options?.slice(0, MAX_OPTIONS),
    value: fits ? value : undefined,
  };
}

function check({ field, value }: Extract<FormCall, { method: 'check' }>): null {
  const objection = liveFields()
    .find((one) => one.field === field)
    ?.objection?.(value);
  if (objection) throw new Error(`"${field}" does not take that value. ${objection}`);
  return null;
}

async function set({ place, field, before, value }: Extract<FormCall, { method: 'set' }>): Promise<unknown> {
  const fields = liveFields();
  const live = fields.find((one) => one.field === field);
  if (!live || place !== placeOf(fields)) throw new Error('The form is no longer open.');
  if (JSON.stringify(live.read()) !== JSON.stringify(before)) throw new Error('The field changed at that very moment.');
  const reactions = await withoutSubmitting(async () => {
    live.write(value);
    await rendered();
    // Many forms take a value in, or check it, only when the person leaves the field.
    const focusable = live.element.querySelector('.cm-content') ?? live.element;
    for (const type of ['blur', 'focusout'])
      focusable.dispatchEvent(new FocusEvent(type, { bubbles: type !== 'blur' }));
    await rendered();
    flash(live.element);
  });
  // A page may draw the control anew.
  const now = live.element.isConnected ? live : (liveFields().find((one) => one.field === field) ?? live);
  return { value: now.read(), reactions };
}

export async function answerForm(text: string): Promise<string> {
  const call: FormCall = JSON.parse(text);
  try {
    const result = call.method === 'set' ? await set(call) : call.method === 'check' ? check(call) : readForm();
    return JSON.stringify({ result });
  } catch (error) {
    return JSON.stringify({ error: (error as Error).message });
  }
}

import type { FieldValue, FormField } from '../../domain/editor-page.ts';
import { codeEditorAt } from './code-editors.ts';
import { CODE_EDITOR, contains, findAll, formControls, parentOf, SWITCH } from './controls.ts';

const MAX_LABEL_LENGTH = 120;
const MAX_CLIMB = 6;
const CONTROL = `input, textarea, select, ${CODE_EDITOR}`;

/** A label that wraps its control would otherwise hold the control's own text. */
function wordsOf(label?: Element | null): string {
  if (!label) return '';
  const copy = Node.prototype.cloneNode.call(label, true) as Element;
  for (const inner of findAll(copy, `${CONTROL}, button`)) inner.remove();
  return Reflect.get(Node.prototype, 'textContent', copy) ?? '';
}

/** Many consoles put a label beside its control and tie the two to nothing. */
function nearestLabel(control: Element, controls: Element[]): Element | undefined {
  let around = parentOf(control);
  for (let climbed = 0; around && climbed < MAX_CLIMB; climbed++, around = parentOf(around)) {
    const [label] = findAll(around, 'label:not([role]), legend');
    if (label)
      return controls.some((other) => other !== control && around && contains(around, other)) ? undefined : label;
  }
  return undefined;
}

function firstOf(...candidates: (() => string | null | undefined)[]): string {
  for (const candidate of candidates) {
    const words = candidate()
      ?.slice(0, 10 * MAX_LABEL_LENGTH)
      .replace(/\s+/g, ' ')
      .replace(/(?<![ *:])[ *:]+$/, '')
      .trim();
    if (words) return words.slice(0, MAX_LABEL_LENGTH);
  }
  return '';
}

function labelledBy(element: Element): string {
  const ids = Element.prototype.getAttribute.call(element, 'aria-labelledby')?.split(' ') ?? [];
  return ids.map((id) => wordsOf(Document.prototype.getElementById.call(document, id))).join(' ');
}

/** A control that has a section of an accordion to itself goes by that section's heading. */
function sectionLabel(control: Element, controls: Element[]): string | undefined {
  const section = control.closest('[role=region][aria-labelledby]');
  return section && !controls.some((other) => other !== control && contains(section, other))
    ? labelledBy(section)
    : undefined;
}

function labelOf(control: HTMLElement, controls: Element[]): string {
  return firstOf(
    () => labelledBy(control),
    () => control.getAttribute('aria-label'),
    () => wordsOf((control as HTMLInputElement).labels?.[0]),
    () => wordsOf(nearestLabel(control, controls)),
    () => control.getAttribute('name'),
    () => control.getAttribute('placeholder'),
    () => sectionLabel(control, controls),
    () => control.id,
  );
}

function groupLabelOf(radio: HTMLInputElement): string {
  const group = radio.closest('[role=radiogroup]');
  return firstOf(
    () => group && Element.prototype.getAttribute.call(group, 'aria-label'),
    () => wordsOf(radio.closest('fieldset')?.querySelector('legend')),
    () => radio.name,
  );
}

const MAX_FIELDS = 200;
const MAX_LIMITS_LENGTH = 200;
const SECRET_AUTOCOMPLETE = /password|one-time-code|cc-(number|csc)/;

export interface LiveField extends Omit<FormField, 'value'> {
  element: HTMLElement;
  read(): FieldValue;
  /** Why the control would not take this value from a person. */
  objection?(value: string): string | undefined;
  write(value: FieldValue): void;
}
type Access = Pick<LiveField, 'type' | 'options' | 'limits' | 'read' | 'objection' | 'write'>;

function announce(control: Element): void {
  for (const type of ['input', 'change']) control.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
}

const LIMITS = ['min', 'max', 'step', 'minlength', 'maxlength', 'pattern'];

/** Checked on a copy, so that a value which the control would drop changes nothing. */
function objectionTo(control: HTMLInputElement, value: string): string | undefined {
  if (value === '') return undefined;
  const { type, min, max, minLength, maxLength } = control;
  const trial = Object.assign(control.cloneNode() as HTMLInputElement, { value });
  if (!trial.value) return `A ${type} field cannot hold that value.`;
  if (type === 'range' && Number(trial.value) !== Number(value)) {
    return `The slider goes from ${min || 0} to ${max || 100}, and its nearest stop is ${trial.value}.`;
  }
  // The browser checks lengths only on what a person has typed.
  if (maxLength >= 0 && value.length > maxLength)
    return `It has ${value.length} characters, and the longest is ${maxLength}.`;
  if (value.length < minLength) return `Its shortest is ${minLength} characters.`;
  const { rangeOverflow, rangeUnderflow, stepMismatch, patternMismatch, typeMismatch } = trial.validity;
  // Many pages take decimals in a number field that names no step.
  const breaksStep = stepMismatch && control.hasAttribute('step');
  const isRefused = rangeOverflow || rangeUnderflow || breaksStep || patternMismatch || typeMismatch;
  return isRefused ? trial.validationMessage : undefined;
}

function textAccess(control: HTMLInputElement): Access {
  const limits = LIMITS.filter((name) => control.getAttribute(name)).map(
    (name) => `${name} ${control.getAttribute(name)}`,
  );
  return {
    type: control.type,
    limits: limits.join(', ').slice(0, MAX_LIMITS_LENGTH) || undefined,
    objection: (value) => objectionTo(control, value),
    read: () => control.value,
    write(value) {
      // React shadows `value` on the element, and ignores the event after a write that it has seen.
      Reflect.set(Object.getPrototypeOf(control), 'value', value, control);
      announce(control);
    },
  };
}

function selectAccess(select: HTMLSelectElement): Access {
  const options = [...select.options];
  return {
    type: select.type,
    options: options.filter((one) => one.selected || !one.disabled).map(({ value, label }) => ({ value, label })),
    read: () => (select.multiple ? [...select.selectedOptions].map(({ value }) => value) : select.value),
    write(value) {
      for (const option of options) option.selected = [value].flat().includes(option.value);
      announce(select);
    },
  };
}

function radioAccess(radios: HTMLInputElement[]): Access {
  return {
    type: 'radio',
    options: radios.map((radio) => ({ value: radio.value, label: labelOf(radio, radios) })),
    read: () => radios.find(({ checked }) => checked)?.value ?? '',
    write: (value) => radios.find((radio) => radio.value === value)?.click(),
  };
}

function tickAccess(control: HTMLElement): Access {
  const read = (): boolean => (control as HTMLInputElement).checked ?? control.ariaChecked === 'true';
  return { type: 'checkbox', read, write: (value) => value !== read() && control.click() };
}

function accessTo(control: HTMLElement, controls: HTMLElement[]): Access | undefined {
  if (control.matches(CODE_EDITOR)) {
    const editor = codeEditorAt(control);
    return editor && { type: 'code', ...editor };
  }
  if (control instanceof HTMLSelectElement) return selectAccess(control);
  if (control.matches(`[type=checkbox], ${SWITCH}`)) return tickAccess(control);
  const input = control as HTMLInputElement;
  if (input.type !== 'radio') return textAccess(input);
  const radios = (controls as HTMLInputElement[]).filter(
    ({ type, name, form }) => type === 'radio' && name === input.name && form === input.form,
  );
  return radios[0] === input && radios.length > 1 ? radioAccess(radios) : undefined;
}

/** A password that the person has revealed is a text field, and some consoles mask a text field with CSS. */
function isMasked(control: HTMLElement): boolean {
  const masking = getComputedStyle(control).getPropertyValue('-webkit-text-security');
  return SECRET_AUTOCOMPLETE.test(control.getAttribute('autocomplete') ?? '') || !['', 'none'].includes(masking);
}

export function liveFields(): LiveField[] {
  const controls = formControls().slice(0, MAX_FIELDS);
  const counts = new Map<string, number>();
  return controls.flatMap((element) => {
    const access = isMasked(element) ? undefined : accessTo(element, controls);
    if (!access) return [];
    const input = element as HTMLInputElement;
    const label = (access.type === 'radio' ? groupLabelOf(input) : labelOf(element, controls)) || access.type;
    const count = (counts.get(label) ?? 0) + 1;
    counts.set(label, count);
    const field = count > 1 ? `${label} (${count})` : label;
    return { ...access, element, field, name: input.name || element.id, required: input.required || undefined };
  });
}

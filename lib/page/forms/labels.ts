import { CODE_EDITOR, contains, findAll, parentOf } from './controls.ts';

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

export function labelOf(control: HTMLElement, controls: Element[]): string {
  const labelledBy = control.getAttribute('aria-labelledby')?.split(' ') ?? [];
  return firstOf(
    () => labelledBy.map((id) => wordsOf(Document.prototype.getElementById.call(document, id))).join(' '),
    () => control.getAttribute('aria-label'),
    () => wordsOf((control as HTMLInputElement).labels?.[0]),
    () => wordsOf(nearestLabel(control, controls)),
    () => control.getAttribute('name'),
    () => control.getAttribute('placeholder'),
    () => control.id,
  );
}

export function groupLabelOf(radio: HTMLInputElement): string {
  const group = radio.closest('[role=radiogroup]');
  return firstOf(
    () => group && Element.prototype.getAttribute.call(group, 'aria-label'),
    () => wordsOf(radio.closest('fieldset')?.querySelector('legend')),
    () => radio.name,
  );
}

export const CODE_EDITOR = '.cm-editor, .CodeMirror, .monaco-editor';
export const SWITCH = ':is(button[type=button], label):is([role=switch], [role=checkbox])';
const DIALOG = 'dialog, [role=dialog]';
const NOT_A_FIELD =
  ':disabled, [readonly], [type=hidden], [type=password], [type=file], input:is([type=submit], [type=reset], [type=button], [type=image])';
const IN_SEARCH = '[type=search], [role=searchbox], [role=search], search';
const SEARCH_NAME = /^(q|query)$|^(search|filter|find)\b/i;
const SEARCH_WORDS = /^\s*(search|filter|find)\b/i;

// A form's fields shadow its members, as named forms and images do the document's: `<input name="closest">` replaces
// `form.closest`. So whatever may be a form or the document is asked through its prototype.
export const parentOf = (node: Node): Element | null => Reflect.get(Node.prototype, 'parentElement', node);
export const contains = (outer: Node, inner: Node): boolean => Node.prototype.contains.call(outer, inner);
const matches = (element: Element, selector: string): boolean => Element.prototype.matches.call(element, selector);
export const pageRoot = (): Element => Reflect.get(Document.prototype, 'documentElement', document);
export const findAll = (root: Element, selector: string): HTMLElement[] =>
  [...Element.prototype.querySelectorAll.call(root, selector)] as HTMLElement[];

const isTyped = (control: Element): boolean => !control.matches(`select, ${SWITCH}, [type=checkbox], [type=radio]`);

function looksLikeSearch(control: Element): boolean {
  if (!(control instanceof HTMLInputElement) || !isTyped(control)) return false;
  const label = control.labels?.[0]?.textContent ?? control.ariaLabel;
  if ([label, control.placeholder].some((words) => SEARCH_WORDS.test(words ?? ''))) return true;
  return !label && !control.hasAttribute('aria-labelledby') && SEARCH_NAME.test(control.name);
}

/** In a form that posts, or among other fields, a box called Query or Filter is one of the fields. */
function withoutSearches(controls: HTMLElement[]): HTMLElement[] {
  const homeOf = (control: Element): Element | null => control.closest(`form, ${DIALOG}`);
  const homes = new Set(controls.filter((control) => isTyped(control) && !looksLikeSearch(control)).map(homeOf));
  return controls.filter(
    (control) =>
      !looksLikeSearch(control) ||
      control.closest('form[method=post]') ||
      (homeOf(control) && homes.has(homeOf(control))),
  );
}

function isField(control: HTMLElement): boolean {
  if (control.matches(`${NOT_A_FIELD}, :is(${CODE_EDITOR}) *`) || control.closest(`[inert], ${IN_SEARCH}`))
    return false;
  if (
    control.querySelector(
      '.cm-content[contenteditable=false], .cm-content[aria-readonly], textarea[readonly]:not([aria-hidden])',
    )
  )
    return false;
  return control.checkVisibility({ visibilityProperty: true });
}

/** A list's tick boxes, page size and one loose box are no form. */
function makeAForm(controls: HTMLElement[]): boolean {
  const typed = controls.filter(isTyped);
  return (
    typed.length > 1 ||
    typed.some((control) => !control.matches('input') || control.closest('form')) ||
    controls.some((control) => control.closest(`${DIALOG}, form[method=post]`))
  );
}

function canBeClicked(control: HTMLElement): boolean {
  const { x, y, width, height } = control.getBoundingClientRect();
  const top = Document.prototype.elementFromPoint.call(document, x + width / 2, y + height / 2);
  return top !== null && control.contains(top);
}

/** The controls that a person could fill in now, those of the form in front first. */
export function formControls(): HTMLElement[] {
  const all = findAll(pageRoot(), `input, textarea, select, ${SWITCH}, ${CODE_EDITOR}`);
  const controls = withoutSearches(all.filter(isField));
  const inDialogs = controls.filter((control) => control.closest(DIALOG));
  const dialog = (inDialogs.findLast(isTyped) ?? inDialogs.at(-1))?.closest(DIALOG);
  if (!dialog) return controls;
  const inside = inDialogs.filter((control) => contains(dialog, control));
  const behind = controls.filter((control) => !control.closest(DIALOG));
  if (!makeAForm(behind) || matches(dialog, ':modal')) return inside;
  // A cookie banner calls itself a dialog, and often a modal one, but has nothing to type in.
  if (!inside.some(isTyped)) return [...behind, ...inside];
  return matches(dialog, '[aria-modal=true]') || !behind.some(canBeClicked) ? inside : [...inside, ...behind];
}

export function hasForm(): boolean {
  return makeAForm(formControls());
}

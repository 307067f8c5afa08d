export const CODE_EDITOR = '.cm-editor, .CodeMirror, .monaco-editor';
export const SWITCH = ':is(button[type=button], label):is([role=switch], [role=checkbox])';
const DIALOG = 'dialog, [role=dialog]';
const NOT_A_FIELD =
  ':disabled, [readonly], [type=hidden], [type=password], [type=file], input:is([type=submit], [type=reset], [type=button], [type=image])';
const IN_SEARCH = '[type=search], [role=searchbox], [role=search], search';
const SEARCHES = /^(q|query)$|^(search|filter|find)\b/i;

function isSearch(control: Element): boolean {
  // Among other fields, a text area called Query or Filter is one of them.
  const words = control.matches('input') ? ['name', 'placeholder', 'aria-label'] : [];
  return control.closest(IN_SEARCH) !== null || words.some((name) => SEARCHES.test(control.getAttribute(name) ?? ''));
}

function isField(control: HTMLElement): boolean {
  if (control.matches(NOT_A_FIELD) || control.parentElement?.closest(CODE_EDITOR) || control.closest('[inert]'))
    return false;
  if (
    control.querySelector(
      '.cm-content[contenteditable=false], .cm-content[aria-readonly], textarea[readonly]:not([aria-hidden])',
    )
  )
    return false;
  return control.checkVisibility({ visibilityProperty: true }) && !isSearch(control);
}

/** The controls that a person could fill in now. An open dialog's are the only ones. */
export function formControls(): HTMLElement[] {
  const all = document.querySelectorAll<HTMLElement>(`input, textarea, select, ${SWITCH}, ${CODE_EDITOR}`);
  const controls = [...all].filter(isField);
  const dialog = controls.findLast((control) => control.closest(DIALOG))?.closest(DIALOG);
  return dialog ? controls.filter((control) => dialog.contains(control)) : controls;
}

/** A list's tick boxes, page size and one loose box are no form. */
export function hasForm(): boolean {
  const controls = formControls();
  const typed = controls.filter((control) => !control.matches(`select, ${SWITCH}, [type=checkbox], [type=radio]`));
  return (
    typed.length > 1 ||
    typed.some((control) => !control.matches('input') || control.closest('form')) ||
    controls.some((control) => control.closest(`${DIALOG}, form[method=post]`))
  );
}

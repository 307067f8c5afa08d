const CONTROL = 'a, button, input[type=submit], [role=menuitem], [role=button]';
const DIALOG = 'dialog, [role=dialog], [role=alertdialog]';
const LABEL = /^(log|sign)[ -]?(out|off)\??$/i;
const ADDRESS = /(^|[/_.=-])(log|sign)[_-]?(out|off)(\.\w+)?\/?($|[?&#])/i;

export function signsOut(control: Element): boolean {
  // The button that confirms may only say Yes.
  const question = control.closest(DIALOG)?.querySelector('h1, h2, h3, header')?.textContent;
  const labels = [
    question,
    control.textContent,
    ...['aria-label', 'title', 'value'].map((name) => control.getAttribute(name)),
  ];
  const addresses = [
    ...['href', 'formaction', 'data-url'].map((name) => control.getAttribute(name)),
    control.closest('form')?.getAttribute('action'),
  ];
  return labels.some((label) => LABEL.test(label?.trim() ?? '')) || addresses.some((url) => ADDRESS.test(url ?? ''));
}

/** Calls back when the person presses something that looks like Sign out. The worker checks whether it was. */
export function watchSignOut(onPress: () => void, signal?: AbortSignal): void {
  const listener = (event: MouseEvent): void => {
    const [target] = event.composedPath();
    const control = target instanceof Element ? target.closest(CONTROL) : null;
    if (event.isTrusted && control && signsOut(control)) onPress();
  };
  addEventListener('click', listener, { capture: true, signal });
}

const FLASH_MS = 1400;
const GLOW = { boxShadow: '0 0 0 2px #6670e8, 0 0 0 7px #6670e840' };

export function flash(element: Element | null): void {
  element?.scrollIntoView({ block: 'nearest' });
  element?.animate([GLOW, GLOW, { boxShadow: '0 0 0 2px #6670e800, 0 0 0 7px #6670e800' }], FLASH_MS);
}

/** Lights up the element whose `data-copilot-part` names the part, once the editor has drawn the change. */
export function flashPart(part: string): void {
  const marked = (name: string) => document.querySelector(`[data-copilot-part="${CSS.escape(name)}"]`);
  // A step that was removed has no element.
  requestAnimationFrame(() => flash(marked(part) ?? marked('pipeline')));
}

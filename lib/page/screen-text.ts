/** Far more than the model gets, since a secret has to be whole to be redacted. */
const MAX_LENGTH = 400_000;
const MAX_ELEMENTS = 60_000;
// Fields are for read_form, which knows which of them are secret. The pointer already has the navigation.
const LEFT_OUT =
  'input,select,textarea:not([readonly]),script,style,template,iframe,nav,[role=navigation],studio-copilot';
const TAB = '[role=tab]';
const TEXT_FILE = /\.(log|txt|out|err|json|ya?ml|md|csv)$/;
const MAY_ACT = 'a,button,label,form,[role=button],[role=checkbox],[role=option],[role^=menu]';
const QUIET_MS = 1200;
const LONGEST_WAIT_MS = 3500;
const ROW = 'tr,[role=row]';
const CELL = 'td,th,[role=cell],[role=gridcell],[role=columnheader],[role=rowheader]';

/** Pages mask a secret, or plant text, by style as well as by leaving it out. */
function isUnseen(element: Element, style: CSSStyleDeclaration): boolean {
  if (style.display === 'contents') return false;
  if (!element.checkVisibility({ opacityProperty: true })) return true;
  if (/^(disc|circle|square)$/.test(style.getPropertyValue('-webkit-text-security'))) return true;
  const { width, height, right, bottom } = element.getBoundingClientRect();
  const isClippedAway = (width <= 1 || height <= 1) && style.overflow !== 'visible';
  const isPushedAway =
    /absolute|fixed/.test(style.position) && (right + scrollX < -innerWidth || bottom + scrollY < -1e6);
  return isClippedAway || isPushedAway || style.filter.includes('blur');
}

function childrenOf(element: Element): Iterable<Node> {
  if (element.matches('details:not([open])')) return element.querySelectorAll(':scope > summary');
  if (element instanceof HTMLSlotElement) return element.assignedNodes({ flatten: true });
  return (element.shadowRoot ?? element).childNodes;
}

/** What the person can read on the page, a line for each block and each row of a table. */
function screenText(): string {
  const pieces: string[] = [];
  let [length, elements] = [0, 0];
  const isFull = (): boolean => length > MAX_LENGTH || elements > MAX_ELEMENTS;
  const add = (text: string): void => {
    pieces.push(text);
    length += text.length;
  };

  function read(element: Element, isInRow: boolean): void {
    elements++;
    if (element.matches(LEFT_OUT)) return;
    const style = getComputedStyle(element);
    if (isUnseen(element, style)) return;
    const isRow = element.matches(ROW);
    const isInline = /^(inline|contents)$/.test(style.display) && element.localName !== 'br';
    const gap = isInline ? '' : (isInRow && !isRow) || style.display.startsWith('inline') ? ' ' : '\n';
    add(/^h[1-6]$/.test(element.localName) && !isInRow ? '\n# ' : gap);
    if (element.matches(TAB)) add(element.ariaSelected === 'true' ? '\n[open tab] ' : '\n[tab] ');
    const showsText = style.visibility === 'visible' && Number.parseFloat(style.fontSize) > 1;
    const keepsLines = /^pre|^break-spaces/.test(style.whiteSpace) && !isInRow;
    if (element instanceof HTMLTextAreaElement) add(showsText ? element.value : '');
    else {
      for (const child of childrenOf(element)) {
        if (isFull()) return;
        if (child instanceof Element) read(child, isInRow || isRow);
        else if (child instanceof Text && showsText) add(keepsLines ? child.data : child.data.replace(/\s+/g, ' '));
      }
    }
    add(element.matches(CELL) ? ' |' : gap);
  }

  read(document.body, false);
  const lines = pieces.join('').split('\n');
  const tidy = lines.map((line) => line.replace(/ +/g, ' ').trim()).filter((line) => /[^ |#]/.test(line));
  return [...tidy, ...(isFull() ? ['[The rest of the page is too long to read.]'] : [])].join('\n');
}

/** A tab fetches what it shows, so it is ready once the page has stopped changing. */
function settled(): Promise<void> {
  const { promise, resolve } = Promise.withResolvers<void>();
  let quiet = setTimeout(resolve, QUIET_MS);
  const changes = new MutationObserver(() => {
    clearTimeout(quiet);
    quiet = setTimeout(resolve, QUIET_MS);
  });
  changes.observe(document.body, { childList: true, subtree: true });
  setTimeout(resolve, LONGEST_WAIT_MS);
  return promise.finally(() => changes.disconnect());
}

/** A tab that submits a form or leads to another site does more than change the view. */
function onlyShows(tab: HTMLElement): boolean {
  if (tab instanceof HTMLButtonElement || tab instanceof HTMLInputElement) return !tab.form || tab.type === 'button';
  const link = tab.closest('a');
  return !link?.href || (link.origin === location.origin && link.pathname === location.pathname);
}

const nameOf = ({ textContent }: Element): string => textContent.replace(/\s+/g, ' ').trim().toLowerCase();

function tabNamed(name: string): Element | undefined {
  const tabs = [...document.querySelectorAll<HTMLElement>(TAB)].filter(
    (one) => one.checkVisibility() && onlyShows(one),
  );
  return tabs.find((one) => nameOf(one) === name) ?? tabs.find((one) => nameOf(one).startsWith(name));
}

/** An entry in a tree of files only shows that file. A link, a button or a choice with the same name may do more. */
function fileNamed(name: string): Element | undefined {
  if (!TEXT_FILE.test(name)) return undefined;
  const entries = [...document.querySelectorAll(':is(li,[role=treeitem]) *')];
  return entries.findLast((one) => nameOf(one) === name && one.checkVisibility() && !one.closest(MAY_ACT));
}

/** The screen's text, after opening the tab and then the file that `call` names. False if it has no such one. */
export async function readScreen(call: string): Promise<string | false> {
  const { tab, file } = JSON.parse(call) as { tab?: string; file?: string };
  for (const [name, find] of [
    [tab, tabNamed],
    [file, fileNamed],
  ] as const) {
    if (!name) continue;
    const entry = find(name.trim().toLowerCase());
    if (!entry) return false;
    if (entry.ariaSelected === 'true') continue;
    // Some libraries switch on the press, and others on the click.
    for (const type of ['mousedown', 'mouseup', 'click']) {
      entry.dispatchEvent(new MouseEvent(type, { bubbles: true, cancelable: true, composed: true }));
    }
    await settled();
  }
  return screenText();
}

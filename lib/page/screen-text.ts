/** Far more than the model gets, since a secret has to be whole to be redacted. */
const MAX_LENGTH = 400_000;
const MAX_ELEMENTS = 60_000;
// Fields are for read_form, which knows which of them are secret. The pointer already has the navigation.
const LEFT_OUT =
  'input,select,textarea:not([readonly]),script,style,template,iframe,nav,[role=navigation],studio-copilot';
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
export function screenText(): string {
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

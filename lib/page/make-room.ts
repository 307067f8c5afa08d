import { HOST_TAG } from './element.ts';

/** Far enough apart to be cheap, and close enough that no button falls between. */
const STEP = 24;
const CONTROL = 'a[href],button,input,select,textarea,summary,[role=button],[role=tab],[contenteditable]';

/** The page's elements under a part of the window, outermost first. Hit tests cost the same however large the page is. */
function elementsIn(left: number, top: number, right: number, bottom: number, stride = STEP): Set<Element> {
  const found = new Set<Element>();
  const add = (element: Element | null): void => {
    if (!element || element === document.documentElement || found.has(element)) return;
    add(element.parentElement);
    found.add(element);
  };
  for (let x = left; x < right; x += stride) {
    for (let y = top; y < bottom; y += STEP) add(document.elementsFromPoint(x, y).find(isOfPage) ?? null);
  }
  return found;
}

const isOfPage = (element: Element): boolean => element.localName !== HOST_TAG;
const floats = (element: Element): boolean => /fixed|absolute/.test(getComputedStyle(element).position);

/** Whether the page, or a box in it, can still scroll the element sideways, or up. */
function scrolls(element: Element, axis: 'X' | 'Y'): boolean {
  for (let box: Element | null = element; box; box = box.parentElement) {
    const style = getComputedStyle(box);
    const hidden =
      axis === 'X' ? box.scrollWidth - box.clientWidth : box.scrollHeight - box.clientHeight - box.scrollTop;
    const isScroller = /auto|scroll/.test(style[`overflow${axis}`]) || (axis === 'Y' && !box.parentElement);
    if (box !== element && isScroller && hidden > 2 * STEP) return true;
    if (/fixed|sticky/.test(style.position)) break;
  }
  return false;
}

/** Whether a box of ours would lie on a control that no scrolling brings out from under it. */
export function coversControl({ left, top, right, bottom }: DOMRect): boolean {
  const under = [...elementsIn(left + 1, top + 6, right + STEP / 2, bottom, STEP / 2)];
  return under.some((element) => element.matches(CONTROL) && !scrolls(element, 'Y'));
}

/**
 * Narrowing the page does not move what is sized or placed by the window: full-width layouts, fixed bars, drawers and
 * menus. The function that this gives fits those into all but `taken` pixels at the right.
 */
export function createRoomMaker(): (taken: number) => void {
  // An animation restyles an element with no change to the DOM, which the page's framework would notice or undo.
  const fitted = new Map<Element, [animation: Animation, isShifted: boolean]>();
  let takenBefore = 0;

  function release(element: Element): void {
    fitted.get(element)?.[0].cancel();
    fitted.delete(element);
  }

  function fit(element: Element, taken: number, edge: number): void {
    const { left, right, width } = element.getBoundingClientRect();
    if (right <= edge + 1) return;
    const endsWithWindow = Math.abs(right - edge - taken) < STEP;
    // A wide table in a box that scrolls sideways is meant to overflow.
    if (!endsWithWindow && scrolls(element, 'X')) return;
    const narrow = { minWidth: '0', maxWidth: '100%' };
    const beside = { minWidth: '0', maxWidth: `${edge - Math.max(left, 0)}px` };
    const fromRight = { marginRight: `${taken}px`, maxWidth: `${edge}px`, minWidth: '0' };
    const shift = { marginLeft: `${Number.parseFloat(getComputedStyle(element).marginLeft) + edge - right}px` };
    const loose = right - edge < left && width < edge / 1.5 ? [shift] : [];
    const ways: PropertyIndexedKeyframes[] = floats(element)
      ? [fromRight, ...loose, beside]
      : [narrow, ...(endsWithWindow ? [beside] : [])];
    release(element);
    for (const way of ways) {
      const animation = element.animate(way, { fill: 'forwards' });
      const after = element.getBoundingClientRect();
      if (after.right <= edge + 1 && after.left >= Math.min(left, 0) && after.width > 0) {
        return void fitted.set(element, [animation, way === shift]);
      }
      animation.cancel();
    }
  }

  return (taken) => {
    for (const [element, [, isShifted]] of fitted) {
      // A menu's owner moves it about, so its shift is worked out afresh.
      if (taken !== takenBefore || isShifted || !element.isConnected) release(element);
    }
    takenBefore = taken;
    if (taken === 0) return;
    const edge = document.documentElement.clientWidth - taken;
    // From just inside the edge, to find what a narrowed parent cuts off there too.
    for (const element of elementsIn(edge - 2, STEP / 2, edge + taken, innerHeight, 2 * STEP))
      fit(element, taken, edge);
  };
}

const SHORTEST_REST_MS = 120;
/** Keeps our share of a busy page's time near 2%. */
const REST_FACTOR = 50;
const LONGEST_REST_MS = 2000;

/** Calls `refit` soon after the page may have changed its layout. The function that this gives asks for it too. */
export function followLayout(refit: () => void, signal: AbortSignal): () => void {
  let isDue = false;
  let restUntil = 0;
  const changes = new MutationObserver(refitSoon);
  function refitSoon(): void {
    // One change is all that we need to hear of, however many follow.
    changes.disconnect();
    if (!isDue) setTimeout(look, Math.max(SHORTEST_REST_MS, restUntil - performance.now()));
    isDue = true;
  }
  function look(): void {
    isDue = false;
    if (signal.aborted || document.hidden) return;
    const startedAt = performance.now();
    refit();
    restUntil = startedAt + Math.min(REST_FACTOR * (performance.now() - startedAt), LONGEST_REST_MS);
    changes.observe(document.documentElement, { childList: true, subtree: true, attributes: true });
  }
  for (const type of ['transitionend', 'animationend', 'scrollend', 'visibilitychange']) {
    addEventListener(type, refitSoon, { capture: true, signal });
  }
  return refitSoon;
}

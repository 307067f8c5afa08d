const CONTROL = 'a[href], button, input, select, textarea, [role=button], [role=tab]';

/**
 * The names of the page's controls that the person cannot reach: under the panel or the toolbar, or cut off by a box
 * that the panel has narrowed. Those that scrolling brings into view are not counted.
 */
export function hiddenControls(page) {
  return page.evaluate((selector) => {
    const edge = document.documentElement.getBoundingClientRect().right;
    const scrolls = (element, axis, whole, shown) => {
      for (let box = element; box && getComputedStyle(box).position !== 'fixed'; ) {
        box = box.parentElement;
        const canScroll =
          box && (/auto|scroll/.test(getComputedStyle(box)[axis]) || (!box.parentElement && axis === 'overflowY'));
        if (canScroll && box[whole] > box[shown] + 24 && box.getBoundingClientRect().right <= edge + 1) return true;
      }
      return false;
    };
    const isHidden = (control) => {
      const { left, right, top, bottom, width, height } = control.getBoundingClientRect();
      const isShown = control.checkVisibility({ opacityProperty: true, visibilityProperty: true });
      if (!isShown || width < 4 || height < 4 || left >= innerWidth || bottom < 0 || top > innerHeight) return false;
      // A code editor keeps its real field in a box of no height.
      if (control.parentElement.clientHeight === 0 && control.matches('textarea')) return false;
      if (right > edge + 4) return !scrolls(control, 'overflowX', 'scrollWidth', 'clientWidth');
      const hits = document.elementsFromPoint((left + right) / 2, (top + bottom) / 2);
      const isCovered = hits[0]?.localName === 'studio-copilot' && control.contains(hits[1]);
      return isCovered && !scrolls(control, 'overflowY', 'scrollHeight', 'clientHeight');
    };
    const nameOf = (control) =>
      control.ariaLabel || control.innerText || control.title || control.outerHTML.slice(0, 120);
    return [...document.querySelectorAll(selector)].filter(isHidden).map(nameOf);
  }, CONTROL);
}

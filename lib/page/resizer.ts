import { element } from './element.ts';
import { storage } from './runtime.ts';

const DEFAULT_WIDTH = 420;
const MIN_WIDTH = 320;
const MAX_WIDTH = 960;
const PAGE_KEEPS = 240;
const KEY_STEPS: Record<string, number> = { ArrowLeft: 24, ArrowRight: -24 };

/** The panel's inner edge. The width is in `storage.local`, shared by every installation and tab. */
export function createResizer(onWidth: (width: number) => void, signal: AbortSignal): HTMLElement {
  const edge = element('div', {
    class: 'edge',
    role: 'separator',
    tabindex: '0',
    'aria-label': 'Panel width',
    'aria-orientation': 'vertical',
    'aria-valuemin': String(MIN_WIDTH),
    'aria-valuemax': String(MAX_WIDTH),
  });
  const isOnLeft = (): boolean => edge.matches('.left > *');
  let wanted = DEFAULT_WIDTH;
  const fitted = (): number => Math.round(Math.max(MIN_WIDTH, Math.min(wanted, MAX_WIDTH, innerWidth - PAGE_KEEPS)));
  const resize = (width: unknown): void => {
    if (typeof width === 'number') wanted = width;
    edge.setAttribute('aria-valuenow', String(fitted()));
    onWidth(fitted());
  };
  const save = (width: number): void => {
    resize(width);
    void storage.local.set({ panelWidth: fitted() });
  };

  // With the pointer captured, a drag goes on over the frame.
  edge.addEventListener('pointerdown', (event) => {
    event.preventDefault();
    edge.setPointerCapture(event.pointerId);
  });
  edge.addEventListener('pointermove', ({ pointerId, clientX }) => {
    if (edge.hasPointerCapture(pointerId))
      resize(isOnLeft() ? clientX : document.documentElement.clientWidth - clientX);
  });
  edge.addEventListener('pointerup', () => save(wanted));
  edge.addEventListener('dblclick', () => save(DEFAULT_WIDTH));
  edge.addEventListener(
    'keydown',
    ({ key }) => KEY_STEPS[key] && save(fitted() + KEY_STEPS[key] * (isOnLeft() ? -1 : 1)),
  );
  addEventListener('resize', () => resize(wanted), { signal });
  storage.onChanged.addListener(({ panelWidth }) => resize(panelWidth?.newValue));
  void storage.local.get('panelWidth').then(({ panelWidth }) => resize(panelWidth));
  return edge;
}

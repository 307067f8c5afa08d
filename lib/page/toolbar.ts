import type { DockAction } from '../domain/view.ts';
import { element } from './element.ts';
import { coversControl } from './make-room.ts';
import { storage } from './runtime.ts';

const SVG = 'http://www.w3.org/2000/svg';
// Lucide's message-square, clock and chevron-up, as paths, since the icon package needs Preact.
const MESSAGE = 'M21 15a2 2 0 0 1-2 2H7l-4 4V5a2 2 0 0 1 2-2h14a2 2 0 0 1 2 2z';
const CLOCK = 'M12 2a10 10 0 1 0 0 20 10 10 0 0 0 0-20m0 4v6l4 2';
const CHEVRON = 'm18 15-6-6-6 6';

function icon(outline: string): SVGElement {
  const svg = document.createElementNS(SVG, 'svg');
  svg.setAttribute('viewBox', '0 0 24 24');
  svg.setAttribute('aria-hidden', 'true');
  svg.appendChild(document.createElementNS(SVG, 'path')).setAttribute('d', outline);
  return svg;
}

const LOW = 12;
const RAISED = 84;
const LIFT_STEP = 24;
const DRAG_STARTS = 4;

/** How far the toolbar is from the bottom of the window, and from its usual place at the right. */
interface Spot {
  bottom: number;
  aside: number;
}

export interface Toolbar {
  bar: HTMLElement;
  /** Goes where the person dragged it, or else to the lowest place that covers none of the page's controls. */
  settle(): void;
}

/** The buttons. The tabs beside them are a frame, because the page may not see a title. Each site remembers its place. */
export function createToolbar(act: (kind: DockAction['kind']) => void): Toolbar {
  const copilot = element('button', { class: 'copilot' }, icon(MESSAGE), 'Copilot');
  const history = element('button', { title: 'Chat history', 'aria-label': 'Chat history' }, icon(CLOCK));
  const lift = element('button', { class: 'lift', title: 'Click or drag' }, icon(CHEVRON));
  const bar = element(
    'div',
    { class: 'toolbar', role: 'group', 'aria-label': 'Copilot toolbar' },
    copilot,
    history,
    lift,
  );
  copilot.addEventListener('click', ({ isTrusted }) => isTrusted && act('copilot'));
  history.addEventListener('click', ({ isTrusted }) => isTrusted && act('history'));

  const [raisedKey, spotKey] = [`toolbarRaised:${location.origin}`, `toolbarSpot:${location.origin}`];
  let isRaised = false;
  let dragged: Spot | null = null;
  let spot: Spot = { bottom: LOW, aside: 0 };
  let grip: (Spot & { x: number; y: number; hasMoved?: boolean }) | undefined;

  function moveTo({ bottom, aside }: Spot): DOMRect {
    const { left, height } = bar.getBoundingClientRect();
    const within = (value: number, most: number): number => Math.max(0, Math.min(value, most));
    spot = { bottom: within(bottom, innerHeight - height), aside: within(aside, left + spot.aside) };
    bar.style.bottom = `${spot.bottom}px`;
    bar.style.marginRight = `${spot.aside}px`;
    return bar.getBoundingClientRect();
  }

  function place(): void {
    const isMoved = isRaised || dragged !== null;
    lift.classList.toggle('raised', isMoved);
    lift.ariaLabel = `Move the toolbar ${isMoved ? 'down' : 'up'}`;
    if (dragged) return void moveTo(dragged);
    let isWanted = !isRaised;
    // A raised toolbar leaves the first free place alone, since it hid something there that we could not tell.
    for (let bottom = LOW; bottom < innerHeight / 2; bottom += LIFT_STEP) {
      if (coversControl(moveTo({ bottom, aside: 0 }))) continue;
      if (isWanted) return;
      isWanted = true;
      bottom += RAISED - LOW - LIFT_STEP;
    }
    moveTo({ bottom: isRaised ? RAISED : LOW, aside: 0 });
  }

  lift.addEventListener('pointerdown', ({ isTrusted, pointerId, x, y }) => {
    if (!isTrusted) return;
    lift.setPointerCapture(pointerId);
    grip = { ...spot, x, y };
  });
  lift.addEventListener('pointermove', ({ pointerId, x, y }) => {
    if (!grip || !lift.hasPointerCapture(pointerId)) return;
    grip.hasMoved ||= Math.hypot(grip.x - x, grip.y - y) > DRAG_STARTS;
    if (!grip.hasMoved) return;
    moveTo({ bottom: grip.bottom + grip.y - y, aside: grip.aside + grip.x - x });
    dragged = spot;
  });
  lift.addEventListener('click', ({ isTrusted }) => {
    if (!isTrusted) return;
    if (!grip?.hasMoved) [isRaised, dragged] = [!isRaised && !dragged, null];
    grip = undefined;
    place();
    void storage.local.set({ [raisedKey]: isRaised, [spotKey]: dragged });
  });
  void storage.local.get([raisedKey, spotKey]).then((stored) => {
    [isRaised, dragged] = [stored[raisedKey] === true, (stored[spotKey] as Spot | undefined) ?? null];
    place();
  });
  // It never slips away from a pointer that is about to press it.
  return { bar, settle: () => void (bar.hidden || bar.matches(':hover') || place()) };
}

/** What the panel collapses to beside the agent editor. */
export function createPill(act: (kind: DockAction['kind']) => void): HTMLElement {
  const pill = element(
    'button',
    { class: 'pill copilot', 'aria-label': 'Expand the copilot' },
    icon(MESSAGE),
    'Copilot',
  );
  pill.addEventListener('click', ({ isTrusted }) => isTrusted && act('open'));
  return pill;
}

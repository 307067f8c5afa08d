import type { DockAction } from '../domain/view.ts';
import { element } from './element.ts';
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

/** Moves the toolbar clear of whatever it covered, such as the console's own button. Each site remembers its place. */
function createLift(): HTMLElement {
  const key = `toolbarRaised:${location.origin}`;
  const lift = element('button', { class: 'lift' }, icon(CHEVRON));
  const place = (raised: boolean): void => {
    lift.classList.toggle('raised', raised);
    lift.title = `Move the toolbar ${raised ? 'down' : 'up'}`;
  };
  lift.addEventListener('click', ({ isTrusted }) => {
    if (!isTrusted) return;
    const raised = !lift.matches('.raised');
    place(raised);
    void storage.local.set({ [key]: raised });
  });
  place(false);
  void storage.local.get(key).then((stored) => place(stored[key] === true));
  return lift;
}

/** The buttons. The tabs beside them are a frame, because the page may not see a title. */
export function createToolbar(act: (kind: DockAction['kind']) => void): HTMLElement {
  const copilot = element('button', { class: 'copilot' }, icon(MESSAGE), 'Copilot');
  const history = element('button', { title: 'Chat history', 'aria-label': 'Chat history' }, icon(CLOCK));
  copilot.addEventListener('click', ({ isTrusted }) => isTrusted && act('copilot'));
  history.addEventListener('click', ({ isTrusted }) => isTrusted && act('history'));
  return element(
    'div',
    { class: 'toolbar', role: 'group', 'aria-label': 'Copilot toolbar' },
    copilot,
    history,
    createLift(),
  );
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

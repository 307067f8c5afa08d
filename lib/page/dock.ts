import type { DockState } from '../domain/page-messages.ts';
import type { DockAction } from '../domain/view.ts';
import { followEditor, openEditorKind } from './bridge/placement.ts';
import styles from './dock.css?inline';
import { element, HOST_TAG } from './element.ts';
import { createFrame, focusFrame, postToFrame } from './frame.ts';
import { createRoomMaker, followLayout } from './make-room.ts';
import { createResizer } from './resizer.ts';
import { tellWorker } from './runtime.ts';
import { createPill, createToolbar } from './toolbar.ts';

const EDITORS = '.monaco-editor, .cm-editor, .CodeMirror, .ace_editor';

/** Ctrl+I is italics in a rich-text editor and Ctrl+/ comments a line in a code editor, so both keep their keys. */
function isInEditor(event: KeyboardEvent): boolean {
  return event
    .composedPath()
    .some((target) => target instanceof HTMLElement && (target.isContentEditable || target.matches(EDITORS)));
}

function listenForKeys(host: HTMLElement, act: (kind: DockAction['kind']) => void, signal: AbortSignal): void {
  const onKey = (event: KeyboardEvent): void => {
    if (!event.isTrusted || event.repeat || !(event.ctrlKey || event.metaKey) || event.altKey) return;
    // Some layouts need Shift for the slash, while Ctrl+Shift+I belongs to the browser.
    const kind = event.key === '/' ? 'open' : event.key.toLowerCase() === 'i' && !event.shiftKey && 'toggle';
    if (!kind || !host.isConnected || isInEditor(event)) return;
    event.preventDefault();
    event.stopPropagation();
    act(kind);
  };
  addEventListener('keydown', onKey, { capture: true, signal });
}

const TAB_WIDTH = 152;
const MAX_TABS_WIDTH = 4.5 * TAB_WIDTH;
const MARGIN = 16;
/** Consoles keep their account menu and Sign out at the foot of a sidebar, which the tabs leave clear. */
const SIDEBAR_WIDTH = 280;
/** The buttons and one tab. */
const MIN_TOOLBAR_WIDTH = 310;

export interface Dock {
  /** What the person did with a button or a key. */
  act(kind: DockAction['kind']): void;
  /** `focus` is false when a page load restores the panel, so that the page keeps the keyboard. */
  update(change: Partial<DockState>, focus: boolean): void;
  /** Tells the frames that the screen has changed. */
  moved(): void;
}

export function createDock(signal: AbortSignal): Dock {
  const state: DockState = { enabled: false, open: false, mayHaveTabs: false, tabCount: 0 };
  let width = 0;
  /** The worker has yet to say whether this page is an enabled console. Keys cannot wait for that. */
  let isAsking = true;
  let panelFrame: HTMLIFrameElement | undefined;
  let tabsFrame: HTMLIFrameElement | undefined;
  let focusedBefore: Element | null = null;

  // This rule is the host's own child, so whoever removes the host gives the page its width back.
  const narrowing = element('style', { media: 'screen' });
  const host = element(HOST_TAG, {}, narrowing);
  const root = host.attachShadow({ mode: 'closed' });
  const { bar: toolbar, settle } = createToolbar(act);
  const makeRoom = createRoomMaker();
  let taken = 0;
  const refitSoon = followLayout(() => {
    makeRoom(host.isConnected ? taken : 0);
    if (host.isConnected) settle();
  }, signal);
  const pill = createPill(act);
  const edge = createResizer((resized) => {
    width = resized;
    draw();
  }, signal);
  const panel = element('div', { class: 'panel' }, edge);
  const modalRemoval = new MutationObserver(() => host.isConnected || draw());
  root.append(element('style', {}, styles), toolbar, pill, panel);

  function draw(): void {
    const { enabled, open, mayHaveTabs, tabCount } = state;
    // An open panel stays, to say why it is off.
    if (signal.aborted || !(enabled || isAsking || (open && host.isConnected))) {
      host.remove();
      panelFrame?.remove();
      panelFrame = undefined;
      makeRoom(0);
      return;
    }
    if (!host.isConnected) {
      leaveModal();
      document.documentElement.append(host);
    }
    // Loaded while it is closed, since a frame that is still loading hears no keys.
    panelFrame ??= panel.appendChild(createFrame('panel', 'Copilot'));
    if (mayHaveTabs) tabsFrame ??= toolbar.insertBefore(createFrame('toolbar', 'Conversations'), toolbar.firstChild);
    const editor = openEditorKind();
    const left = editor === 'workflow' ? width : 0;
    taken = open && left === 0 ? width : 0;
    panel.classList.toggle('left', left > 0);
    pill.hidden = open || editor !== 'agent';
    host.toggleAttribute('open', open);
    panel.hidden = !open;
    panel.style.width = `${width}px`;
    toolbar.hidden = !enabled;
    const room = `100% - ${left + taken + 2 * MARGIN}px`;
    toolbar.style.right = `${taken + MARGIN}px`;
    toolbar.style.maxWidth = `min(${room},max(${MIN_TOOLBAR_WIDTH}px,${room} - ${SIDEBAR_WIDTH}px))`;
    if (tabsFrame) tabsFrame.style.width = `${Math.min(tabCount * TAB_WIDTH, MAX_TABS_WIDTH)}px`;
    const shift = left > 0 ? `;margin-left:${left}px!important;--copilot-left:${left}px` : '';
    // A dialog is centred by a fixed wrapper as wide as the window, which would put its buttons under the panel.
    const dialogs = `:where(body :has(>[role=dialog])){max-width:calc(100vw - ${taken}px)}`;
    const rule = open ? `html{width:calc(100% - ${width}px)!important;min-width:0!important${shift}}${dialogs}` : '';
    if (narrowing.textContent !== rule) narrowing.textContent = rule;
    refitSoon();
  }

  /** A modal dialog makes all that is outside it inert, so the keys that follow the shortcut would go to the page. */
  function enterModal(): void {
    const modal = [...document.querySelectorAll('dialog:modal')].at(-1);
    if (!modal?.moveBefore || !host.isConnected || modal.contains(host)) return;
    // Unlike `append`, this keeps the frame loaded.
    modal.moveBefore(host, null);
    // In the top layer, the dialog's own box cannot clip or shift it.
    panel.popover = 'manual';
    panel.showPopover();
    modal.addEventListener('close', leaveModal, { once: true, signal });
    modalRemoval.observe(document.body, { childList: true, subtree: true });
  }

  function leaveModal(): void {
    if (!panel.popover) return;
    panel.popover = null;
    modalRemoval.disconnect();
    if (host.isConnected) document.documentElement.moveBefore(host, null);
  }

  function focusPanel(): void {
    enterModal();
    const focused = root.activeElement ?? document.activeElement;
    if (focused !== panelFrame) focusedBefore = focused;
    if (panelFrame) focusFrame(panelFrame);
  }

  function update(change: Partial<DockState>, focus: boolean): void {
    const wasOpen = state.open;
    const hadFocus = root.activeElement === panelFrame;
    Object.assign(state, Object.fromEntries(Object.entries(change).filter(([, value]) => value !== undefined)));
    if (isAsking && change.enabled !== undefined) {
      isAsking = false;
      // This answer is older than a key that was pressed meanwhile.
      state.open = change.enabled && (wasOpen || state.open);
    }
    place(focus && state.open !== wasOpen);
    if (!state.open && hadFocus) {
      panelFrame?.blur();
      window.focus();
      (focusedBefore as HTMLElement | null)?.focus({ preventScroll: true });
    }
    draw();
    if (change.open && focus) focusPanel();
  }

  function act(kind: DockAction['kind']): void {
    const action = { kind: kind === 'toggle' && !state.open ? 'open' : kind };
    // Every action opens a closed panel, so its frame need not wait for the worker to wake.
    if (!state.open || kind !== 'toggle') update({ open: true }, kind !== 'restore');
    void tellWorker({ type: 'dock_used', action });
  }

  function moved(): void {
    for (const frame of [panelFrame, tabsFrame]) postToFrame(frame, { moved: true });
  }

  const place = followEditor(
    {
      state,
      hasFocus: () => root.activeElement === panelFrame,
      setOpen(open) {
        if (open === state.open) return;
        update({ open }, false);
        void tellWorker({ type: 'dock_used', action: { kind: open ? 'expand' : 'collapse' } });
      },
      onEditor() {
        draw();
        moved();
      },
    },
    signal,
  );
  listenForKeys(host, act, signal);
  // A framework that renders the whole document removes what it does not know.
  const observer = new MutationObserver(() => host.isConnected || draw());
  observer.observe(document.documentElement, { childList: true });
  signal.addEventListener('abort', () => {
    observer.disconnect();
    host.remove();
    makeRoom(0);
  });
  draw();

  return {
    act: (kind) => host.isConnected && act(kind),
    update,
    moved,
  };
}

import { runtime, tellWorker } from './runtime.ts';

export function postToFrame(frame: HTMLIFrameElement | undefined, message: unknown): void {
  if (frame?.dataset.loaded) frame.contentWindow?.postMessage(message, runtime.getURL('/'));
}

function holdsFocus(frame: HTMLIFrameElement): boolean {
  return (frame.getRootNode() as ShadowRoot).activeElement === frame;
}

/** An element that already has the focus does not pass it on to its window. */
export function focusFrame(frame: HTMLIFrameElement): void {
  (holdsFocus(frame) ? frame.contentWindow : frame)?.focus();
}

/** An extension frame, which the page can neither read nor hear. Each load gets a nonce that never enters the DOM. */
export function createFrame(role: 'panel' | 'toolbar', title: string): HTMLIFrameElement {
  const frame = document.createElement('iframe');
  frame.title = title;
  frame.allow = 'clipboard-write *';
  frame.src = runtime.getURL(role === 'panel' ? '/panel.html' : '/panel.html#toolbar');
  const askForNonce = () => tellWorker({ type: 'nonce_wanted', frame: role });
  // The first nonce travels while the frame loads.
  let early: ReturnType<typeof askForNonce> | undefined = askForNonce();
  frame.addEventListener('load', async () => {
    const answer = early ?? askForNonce();
    early = undefined;
    frame.dataset.loaded = 'true';
    // When a focused frame moves to the extension's process, Chromium loses track of who has the keys.
    if (holdsFocus(frame)) {
      frame.blur();
      window.focus();
      frame.focus();
    }
    postToFrame(frame, await answer);
  });
  return frame;
}

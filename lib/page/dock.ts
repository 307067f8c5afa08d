import { runtime, tellWorker } from './runtime.ts';

export interface Dock {
  isOpen(): boolean;
  setOpen(open: boolean): void;
}

const WIDTH = 420;

function createFrame(): HTMLIFrameElement {
  const frame = document.createElement('iframe');
  frame.title = 'Copilot';
  frame.src = runtime.getURL('/panel.html');
  frame.style.cssText = `position:fixed;inset:0 0 0 auto;width:${WIDTH}px;height:100%;border:0;z-index:2147483647`;
  frame.addEventListener('load', async () => {
    const { nonce } = await tellWorker({ type: 'nonce_wanted' });
    frame.contentWindow?.postMessage({ nonce }, runtime.getURL('/'));
  });
  return frame;
}

export function createDock(): Dock {
  const host = document.createElement('studio-copilot');
  const root = host.attachShadow({ mode: 'closed' });
  document.documentElement.append(host);
  let frame: HTMLIFrameElement | undefined;
  return {
    isOpen: () => frame?.hidden === false,
    setOpen(open) {
      frame ??= root.appendChild(createFrame());
      frame.hidden = !open;
      document.documentElement.style.width = open ? `calc(100% - ${WIDTH}px)` : '';
      if (open) frame.focus();
    },
  };
}

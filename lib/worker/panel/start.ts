import { browser } from 'wxt/browser';
import { servePanel } from './port.ts';

export function startPanels(): void {
  browser.runtime.onConnect.addListener(servePanel);
}

import { browser } from 'wxt/browser';
import { registerContentScript } from './sites.ts';

export function startControl(): void {
  browser.runtime.onInstalled.addListener(() => void registerContentScript());
}

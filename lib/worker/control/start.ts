import { browser } from 'wxt/browser';
import { onPolicyChange } from '../../settings/policy.ts';
import { migrateContextSizes } from '../../settings/run-settings.ts';
import { readSettings } from '../../settings/settings.ts';
import { applySettings, enableGrantedTab } from './sites.ts';

async function welcome(): Promise<void> {
  const [{ installType }, { defaultModel }] = await Promise.all([browser.management.getSelf(), readSettings()]);
  // An organization's roll-out should not open a tab in every browser.
  if (installType === 'admin' || defaultModel) return;
  await browser.tabs.create({ url: browser.runtime.getURL('/options.html#/start') });
}

export function startControl(): void {
  browser.runtime.onInstalled.addListener(({ reason }) => {
    void applySettings();
    void (reason === 'install' ? welcome() : migrateContextSizes());
  });
  // The policy may have changed while the browser was closed.
  browser.runtime.onStartup.addListener(() => void applySettings());
  browser.permissions.onAdded.addListener(() => void enableGrantedTab());
  onPolicyChange(() => void applySettings());
}

import { type BrowserContext, chromium } from 'playwright-core';
import { EXTENSION_PATH } from '../paths.ts';
import { findBrowser } from './find-browser.ts';

export interface LaunchOptions {
  /** A fresh, temporary profile when absent. */
  profilePath?: string;
  headless?: boolean;
  loopbackOnly?: boolean;
  /** Brings back the profile's tabs and session cookies. The caller then closes the browser on a signal. */
  keepsSession?: boolean;
}

export interface ExtensionBrowser {
  context: BrowserContext;
  extensionId: string;
}

export const UNWANTED_ARGUMENTS = ['--disable-extensions', '--enable-unsafe-swiftshader'];
const SESSION_ARGUMENTS = ['--restore-last-session', '--hide-crash-restore-bubble'];

export function browserArguments(loopbackOnly: boolean, headless = true): string[] {
  return [
    `--load-extension=${EXTENSION_PATH}`,
    // This replaces Playwright's own list, which denies IndexedDB to the panel's iframe. The WebUI ones slow each launch.
    '--disable-features=Translate,MediaRouter,OptimizationHints,WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI',
    '--disable-background-networking',
    '--disable-component-update',
    '--disable-sync',
    '--disable-quic',
    '--no-first-run',
    // With no screen, emulating a GPU only takes the processor from a local model or a console under test.
    ...(headless ? ['--disable-gpu'] : []),
    ...(loopbackOnly ? ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'] : []),
  ];
}

export async function launchBrowser(options: LaunchOptions = {}): Promise<ExtensionBrowser> {
  const { profilePath = '', headless = true, loopbackOnly = false, keepsSession = false } = options;
  const context = await chromium.launchPersistentContext(profilePath, {
    executablePath: await findBrowser(),
    headless,
    // A person's window keeps its own size, theme and sandbox. Chromium has no sandbox for root.
    ...(!headless && { viewport: null, colorScheme: null, chromiumSandbox: process.getuid?.() !== 0 }),
    ignoreDefaultArgs: UNWANTED_ARGUMENTS,
    args: [...browserArguments(loopbackOnly, headless), ...(keepsSession ? SESSION_ARGUMENTS : [])],
    ...(keepsSession && { handleSIGINT: false, handleSIGTERM: false, handleSIGHUP: false }),
  });
  const worker = context.serviceWorkers()[0] ?? (await context.waitForEvent('serviceworker'));
  return { context, extensionId: new URL(worker.url()).host };
}

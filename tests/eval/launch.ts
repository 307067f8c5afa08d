import { chromium } from 'playwright-core';
import { findBrowser } from '../../cli/browser/find-browser.ts';
import { browserArguments, UNWANTED_ARGUMENTS } from '../../cli/browser/launch.ts';
import { EXTENSION_PATH } from '../../cli/paths.ts';

/** A browser on either build. It reaches loopback and the model's host, and so none of a console's analytics. */
export async function launchFor(endpoint, extensionPath = EXTENSION_PATH) {
  const args = browserArguments(true).map((argument) =>
    argument
      .replace(EXTENSION_PATH, extensionPath)
      .replace('EXCLUDE', `EXCLUDE ${new URL(endpoint.baseUrl).hostname}, EXCLUDE`),
  );
  const options = { executablePath: await findBrowser(), ignoreDefaultArgs: UNWANTED_ARGUMENTS, args };
  const context = await chromium.launchPersistentContext('', { ...options, reducedMotion: 'reduce' });
  const worker = context.serviceWorkers().at(0) ?? (await context.waitForEvent('serviceworker'));
  return { context, extensionId: new URL(worker.url()).host };
}

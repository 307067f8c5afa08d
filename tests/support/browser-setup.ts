import { findBrowser } from '../../cli/browser/find-browser.ts';

/** Installs a browser before the first test, whose own time limit that would exceed. */
export async function setup() {
  await findBrowser();
}

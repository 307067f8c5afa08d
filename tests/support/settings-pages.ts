import axe from 'axe-core';
import { expect } from 'vitest';

export async function openExtensionPage({ context, extensionId }, path) {
  const page = await context.newPage();
  page.setDefaultTimeout(10_000);
  await page.goto(`chrome-extension://${extensionId}/${path}`);
  return page;
}

/** The popup as it opens over the tab that shows `url`. */
export async function openPopup(browser, url) {
  const popup = await openExtensionPage(browser, 'popup.html');
  const tabs = await popup.evaluate(() => chrome.tabs.query({}));
  await popup.setViewportSize({ width: 350, height: 320 });
  await popup.goto(`${popup.url()}?tab=${tabs.find((tab) => tab.url?.startsWith(url)).id}`);
  return popup;
}

export const press = (page, name) => page.getByRole('button', { name, exact: true }).first().click();
export const confirm = async (page, name) => {
  await press(page, name);
  await press(page.getByRole('dialog'), name);
};
export const sees = (page, text) => page.getByText(text).filter({ visible: true }).first().waitFor();

/** Runs axe in both themes. With SCREENSHOTS set to a folder, also saves a picture of each there. */
export async function expectAccessible(page, name) {
  await page.bringToFront();
  if (!(await page.evaluate('"axe" in window'))) await page.evaluate(axe.source);
  for (const colorScheme of ['dark', 'light']) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate('axe.run({ resultTypes: ["violations"] })');
    const found = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
    expect.soft(found, `${name}, ${colorScheme}`).toEqual([]);
    const { SCREENSHOTS } = process.env;
    if (SCREENSHOTS) await page.screenshot({ path: `${SCREENSHOTS}/${name}-${colorScheme}.png`, fullPage: true });
  }
}

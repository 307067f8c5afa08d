import { createRequire } from 'node:module';
import { expect } from 'vitest';
import { findPanel, typeMessage, waitForPanel } from '../../cli/browser/panel.ts';
import { startCopilot } from './copilot.ts';
import { FAILED_RUN, startTestStudio } from './studio.ts';

const { source: axeSource } = createRequire(import.meta.url)('axe-core');

/** Where a control of the toolbar is. Selectors do not enter a closed shadow root, but assistive technology does. */
async function dockBox(page, accessibleName) {
  const devtools = await page.context().newCDPSession(page);
  const { root } = await devtools.send('DOM.getDocument');
  const { nodes } = await devtools.send('Accessibility.queryAXTree', { nodeId: root.nodeId, accessibleName });
  const control = nodes.find(({ role, ignored }) => !ignored && /button|separator/.test(role.value));
  const { model } = await devtools.send('DOM.getBoxModel', { backendNodeId: control.backendDOMNodeId });
  await devtools.detach();
  const [x, y] = model.border;
  return { x: x + model.width / 2, y: y + model.height / 2, width: model.width, height: model.height };
}

/** The panel and toolbar in one browser tab, as a person uses them. Frames are found afresh after each page load. */
export function panelIn(page) {
  const tabsFrame = () => page.frames().find((frame) => frame.url().endsWith('#toolbar'));
  const texts = async (frame, selector) =>
    (await frame
      ?.locator(selector)
      .allInnerTexts()
      .catch(() => [])) ?? [];
  const panel = {
    tabsFrame,
    frame: () => findPanel(page),
    find: (selector) => findPanel(page).locator(selector),
    texts: (selector) => texts(findPanel(page), selector),
    button: (name) => findPanel(page).getByRole('button', { name, exact: true }),
    composer: () => findPanel(page).getByRole('textbox', { name: 'Message' }),
    title: async () => (await panel.texts('h1'))[0],
    status: () =>
      findPanel(page)
        ?.locator('main')
        .getAttribute('data-run-status')
        .catch(() => undefined),
    isOpen: () => page.evaluate(() => document.querySelector('studio-copilot[open]') !== null),
    tabs: () => texts(tabsFrame(), '.conversation-tab'),
    tab: (title) => tabsFrame().locator('.conversation-tab', { hasText: title }),
    closeTab: (title) =>
      tabsFrame()
        .getByRole('button', { name: `Close tab: ${title}`, exact: true })
        .click(),
    row: (title) => findPanel(page).locator('.history-row', { hasText: title }),
    dockBox: (name) => dockBox(page, name),
    async press(name) {
      const { x, y } = await dockBox(page, name);
      await page.mouse.click(x, y);
    },
    async startNew() {
      if (!(await panel.isOpen())) await page.keyboard.press('Control+/');
      await panel.button('New conversation').click();
      await expect.poll(panel.title).toBe('New conversation');
    },
    /** Sends the first message of a new conversation, and does not wait for the reply. */
    async begin(text) {
      await panel.startNew();
      await typeMessage(page, text);
      await expect.poll(panel.tabs).toContain(text);
    },
    async reload() {
      await page.reload();
      await (await waitForPanel(page)).locator('main').waitFor();
    },
    async violations() {
      const frame = findPanel(page);
      const found = [];
      if (!(await frame.evaluate('Boolean(window.axe)'))) await frame.evaluate(axeSource);
      for (const colorScheme of ['dark', 'light']) {
        await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
        const { violations } = await frame.evaluate('axe.run({ resultTypes: ["violations"] })');
        found.push(...violations.map(({ id, nodes }) => `${colorScheme} ${id}: ${nodes[0].html}`));
      }
      return found;
    },
  };
  return panel;
}

/** A reply that the scripted model keeps back until `release` is called. */
export function held() {
  const { promise, resolve } = Promise.withResolvers();
  return { reply: () => promise, release: resolve };
}

export const words = (count, word = 'word') => Array.from({ length: count }, (_, index) => word + index).join(' ');

/** The sample Studio's failed run, with its owner signed in and the panel open. */
export async function startOnStudio() {
  const studio = await startTestStudio();
  const copilot = await startCopilot(studio.url + FAILED_RUN, { signIn: (tab) => studio.signIn(tab) });
  copilot.page.setDefaultTimeout(10_000);
  const close = () => Promise.all([copilot.close(), studio.close()]);
  return { studio, copilot, page: copilot.page, panel: panelIn(copilot.page), close };
}

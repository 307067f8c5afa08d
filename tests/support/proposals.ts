import { expect } from 'vitest';
import { findPanel } from '../../cli/browser/panel.ts';
import { call, together } from './scripted-model.ts';

export const setFields = (values) =>
  together(...Object.entries(values).map(([field, value]) => call('set_field', { field, value })));

/** Answers the proposals of the run that is going, in order, and waits for it to finish. Gives its receipts. */
export async function decide(page, ...decisions) {
  const panel = findPanel(page);
  for (const decision of decisions) {
    const card = panel.locator(`[data-card="${await panel.locator('[data-card]').getAttribute('data-card')}"]`);
    await card.locator(`[data-decision=${decision}]`).click();
    await card.waitFor({ state: 'detached' });
  }
  await expect.poll(() => panel.locator('main').getAttribute('data-run-status')).toBe('finished');
  return panel.locator('[data-run]').last().locator('[data-receipt]').allInnerTexts();
}

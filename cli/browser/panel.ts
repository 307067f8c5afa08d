import type { Frame, Locator, Page } from 'playwright-core';

export interface Turn {
  status: string;
  reply: string;
  cards: string[];
  receipts: { outcome: string; text: string }[];
  /** What stands under the reply when the writes did not all take. */
  notice?: string;
  /** What code found, against which the reply can be checked. */
  findings?: string[];
}

const POLL_MS = 50;
/** A run that lasts is looked at less often, which leaves the processor to a local model. */
const SLOWEST_POLL_MS = 700;
/** How long a state must last before it is taken for the outcome, or a click for lost. */
const SETTLE_MS = 1500;

export function findPanel(page: Page): Frame | undefined {
  return page.frames().find((frame) => frame.url().endsWith('/panel.html'));
}

/**
 * The page's editors and frames keep the shortcut, and some take the focus back when they lose it. An inert page
 * cannot. Gives the function that ends this.
 */
function leaveEditor(): () => void {
  const { activeElement, body } = document;
  const wasInert = body.inert;
  if (activeElement?.matches('input, studio-copilot')) return () => undefined;
  body.inert = true;
  (activeElement as HTMLElement | null)?.blur();
  window.focus();
  return () => {
    body.inert = wasInert;
  };
}

export async function openPanel(page: Page): Promise<Frame> {
  await page.locator('studio-copilot').waitFor({ state: 'attached' });
  const freeze = await page.evaluateHandle(leaveEditor);
  await page.keyboard.press('ControlOrMeta+/');
  await freeze.evaluate((end) => end());
  return waitForPanel(page);
}

export async function waitForPanel(page: Page): Promise<Frame> {
  const panel = findPanel(page) ?? (await page.waitForEvent('framenavigated', (frame) => frame === findPanel(page)));
  await panel.getByRole('textbox', { name: 'Message' }).waitFor();
  return panel;
}

/** Types a message and presses Enter. Returns the id of the run that ended before it, for `followRun`. */
export async function typeMessage(page: Page, text: string): Promise<string | null> {
  const panel = await waitForPanel(page);
  await panel.locator('main').waitFor({ state: 'attached' });
  const { runId = null, status } = await panel.evaluate(readPanel);
  const composer = panel.getByRole('textbox', { name: 'Message' });
  await composer.fill(text);
  // Leaving the box closes the list of an @word, in which Enter would choose a match.
  if (text.includes('@')) await composer.blur();
  await composer.press('Enter');
  // The answer to a question goes to the run that asked it.
  return status === 'waiting' || status === 'paused' ? null : runId;
}

interface Shown {
  runId?: string;
  status?: string;
  card?: string;
  problem?: string;
  reply: string;
  receipts: Turn['receipts'];
  notice?: string;
  sending: boolean;
  /** A card's code is still being fetched. */
  loading: boolean;
}

function readPanel(): Shown {
  const { runId, runStatus } = document.querySelector('main')?.dataset ?? {};
  const inRun = (selector: string) => [...document.querySelectorAll<HTMLElement>(`[data-run="${runId}"] ${selector}`)];
  const receipts = inRun('[data-receipt]').map((receipt) => {
    // Without the words on its buttons.
    const parts = [...receipt.querySelectorAll<HTMLElement>('[data-receipt-text]')];
    const text = (parts.length > 0 ? parts : [receipt]).map(({ innerText }) => innerText).join('\n');
    return { outcome: receipt.dataset.receipt ?? '', text };
  });
  return {
    runId,
    status: runStatus,
    card: document.querySelector<HTMLElement>('[data-card]')?.dataset.card,
    problem: document.querySelector<HTMLElement>('[data-problem]')?.innerText,
    sending: document.querySelector('[data-sending]') !== null,
    loading: inRun('[data-loading]').length > 0,
    reply: inRun('[data-reply]').at(-1)?.innerText ?? '',
    receipts,
    notice: inRun('[data-shortfall]').at(-1)?.innerText,
  };
}

function readFindings(runId: string): string[] {
  return [...document.querySelectorAll(`[data-run="${runId}"] [data-verdict]`)].map((card) =>
    [...card.querySelectorAll<HTMLElement>(':scope > :not(footer)')].map(({ innerText }) => innerText).join('\n'),
  );
}

/** Whether a table of this run had rows folded away. */
function showWholeTables(runId: string): boolean {
  const buttons = document.querySelectorAll<HTMLElement>(`[data-run="${runId}"] [data-more-rows]`);
  for (const button of buttons) button.click();
  return buttons.length > 0;
}

async function decide(card: Locator, decision: 'approve' | 'reject'): Promise<void> {
  // Nobody is here to type a secret that the card needs.
  const needsSecret = (await card.locator('input[type=password][required]').count()) > 0;
  // A card for another connection, while the page covers the panel, is approved in a window of its own.
  const review = card.getByRole('button', { name: 'Review in a window' });
  if (decision === 'approve' && !needsSecret && (await review.count()) > 0) {
    const [window] = await Promise.all([card.page().context().waitForEvent('page'), review.click()]);
    return window.locator('[data-decision=approve]').click({ noWaitAfter: true });
  }
  const button = card.locator(`[data-decision="${needsSecret ? 'reject' : decision}"]`);
  // The card may have gone by now. If it stays, it is pressed again.
  await button
    .first()
    .click({ timeout: 2 * SETTLE_MS })
    .catch(() => undefined);
}

/** Watches the next run to its end, or with no `decision` to its first card. */
export async function followRun(page: Page, runBefore: string | null, decision?: 'approve' | 'reject'): Promise<Turn> {
  const cards = new Map<string, string>();
  let [last, since] = ['', 0];
  const startedAt = Date.now();
  const pause = (): number => Math.min(Math.max(POLL_MS, (Date.now() - startedAt) / 50), SLOWEST_POLL_MS);
  for (; ; await page.waitForTimeout(pause())) {
    // A page load takes the panel away for a moment.
    const panel = findPanel(page);
    const shown = await panel?.evaluate(readPanel).catch(() => undefined);
    if (!panel || !shown) continue;
    if (JSON.stringify(shown) !== last) [last, since] = [JSON.stringify(shown), Date.now()];
    const settled = Date.now() - since > SETTLE_MS;
    const { runId, status = 'going', card, problem, reply, receipts, notice, sending, loading } = shown;
    if (sending) continue;
    if (!runId || runId === runBefore) {
      if (problem && settled) return { status: 'failed', reply: problem, cards: [], receipts: [] };
    } else if (card && (!cards.has(card) || settled)) {
      const element = panel.locator(`[data-card="${card}"]`);
      if (!cards.has(card)) cards.set(card, await element.innerText());
      if (!decision) return { status: 'waiting', reply, cards: [...cards.values()], receipts };
      await decide(element, decision);
      since = Date.now();
    } else if (status !== 'going' && (status !== 'waiting' || settled)) {
      if ((loading && !settled) || (await panel.evaluate(showWholeTables, runId))) continue;
      const findings = await panel.evaluate(readFindings, runId);
      const extras = { ...(notice && { notice }), ...(findings.length > 0 && { findings }) };
      return { status, reply, cards: [...cards.values()], receipts, ...extras };
    }
  }
}

export async function askInPanel(page: Page, text: string, decision?: 'approve' | 'reject'): Promise<Turn> {
  return followRun(page, await typeMessage(page, text), decision);
}

import type { Frame, Page } from 'playwright-core';

export interface Turn {
  status: string;
  reply: string;
  cards: string[];
}

const POLL_MS = 50;

export function findPanel(page: Page): Frame | undefined {
  return page.frames().find((frame) => frame.url().endsWith('/panel.html'));
}

export async function openPanel(page: Page): Promise<Frame> {
  await page.locator('studio-copilot').waitFor({ state: 'attached' });
  await page.keyboard.press('ControlOrMeta+/');
  return waitForPanel(page);
}

export async function waitForPanel(page: Page): Promise<Frame> {
  const panel = findPanel(page) ?? (await page.waitForEvent('framenavigated', (frame) => frame === findPanel(page)));
  await panel.getByRole('textbox', { name: 'Message' }).waitFor();
  return panel;
}

/** Types a message and presses Enter. Returns the id of the run before it, for `followRun`. */
export async function typeMessage(page: Page, text: string): Promise<string | null> {
  const panel = await waitForPanel(page);
  const runBefore = await panel.locator('main').getAttribute('data-run-id');
  const composer = panel.getByRole('textbox', { name: 'Message' });
  await composer.fill(text);
  await composer.press('Enter');
  return runBefore;
}

function readPanel(): { runId?: string; status?: string; card?: string; problem?: string; reply: string } {
  const { runId, runStatus } = document.querySelector('main')?.dataset ?? {};
  const replies = [...document.querySelectorAll<HTMLElement>(`[data-run="${runId}"] [data-reply]`)];
  return {
    runId,
    status: runStatus,
    card: document.querySelector<HTMLElement>('[data-card]')?.dataset.card,
    problem: document.querySelector<HTMLElement>('[data-problem]')?.innerText,
    reply: replies.at(-1)?.innerText ?? '',
  };
}

/** Watches the next run to its end, or with no `decision` to its first card. */
export async function followRun(page: Page, runBefore: string | null, decision?: 'approve' | 'reject'): Promise<Turn> {
  const cards = new Map<string, string>();
  for (; ; await page.waitForTimeout(POLL_MS)) {
    // A page load takes the panel away for a moment.
    const panel = findPanel(page);
    const shown = await panel?.evaluate(readPanel).catch(() => undefined);
    if (!panel || !shown) continue;
    const { runId, status = 'going', card, problem, reply } = shown;
    if (!runId || runId === runBefore) {
      if (problem) return { status: 'failed', reply: problem, cards: [] };
    } else if (card && !cards.has(card)) {
      const element = panel.locator(`[data-card="${card}"]`);
      cards.set(card, await element.innerText());
      if (!decision) return { status: 'waiting', reply, cards: [...cards.values()] };
      // Nobody is here to type a secret that the card needs.
      const needsSecret = (await element.locator('input[type=password][required]').count()) > 0;
      await element.locator(`[data-decision="${needsSecret ? 'reject' : decision}"]`).click();
    } else if (status !== 'going' && status !== 'waiting') {
      return { status, reply, cards: [...cards.values()] };
    }
  }
}

export async function askInPanel(page: Page, text: string, decision?: 'approve' | 'reject'): Promise<Turn> {
  return followRun(page, await typeMessage(page, text), decision);
}

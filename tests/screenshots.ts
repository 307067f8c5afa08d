import { findPanel, followRun, openPanel } from '../cli/browser/panel.ts';
import { startCopilot } from './support/copilot.ts';
import { call, write } from './support/scripted-model.ts';
import { FAILED_RUN, route, startTestStudio } from './support/studio.ts';

// Retakes the pictures in docs/images. Only the model is scripted: steps, cards and receipts are the extension's own.
const WINDOW = { width: 1100, height: 600 };
/** Long enough for a card's buttons to wake and for the screen to refresh after a write. */
const SETTLE_MS = 1500;

const onOpenThing = (send, short, rest) => (turn) =>
  send(route(short), { parameters: { path: turn.pointer.open }, ...rest });

async function shoot(page, name, turn, status) {
  if (turn?.status !== status) throw new Error(`The run for ${name} is ${turn.status}: ${turn.reply}`);
  await page.mouse.move(0, 0);
  await page.waitForTimeout(SETTLE_MS);
  await page.screenshot({ path: `docs/images/${name}.png` });
  console.log(`docs/images/${name}.png`, turn ?? '');
}

async function diagnose({ page, model, ask }) {
  model.play(call('diagnose', {}), ({ result }) => {
    const [cause] = /LedgerError.*accept/.exec(result);
    return `run-1042 failed on one invoice: ${cause.replace('LedgerError: ', '')}.`;
  });
  await shoot(page, 'diagnosis', await ask('Why did this fail?'), 'finished');
}

async function change({ page, model, ask }, studio) {
  await page.goto(`${studio.url}/projects/production/agents/customer-support-bot`);
  await openPanel(page);
  await findPanel(page).getByRole('button', { name: 'New conversation' }).click();
  await findPanel(page).locator('main:not([data-run-id])').waitFor();
  model.play(onOpenThing(write, 'POST /agents/{agentId}/scale', { body: { replicas: 5 } }), 'It now has 5 replicas.');
  await shoot(page, 'card', await ask('Scale this agent to 5 replicas'), 'waiting');
  await shoot(page, 'receipt', await followRun(page, null, 'approve'), 'finished');
}

async function inbox({ page, model }, studio) {
  const panel = findPanel(page);
  const press = (name, within = panel) => within.getByRole('button', { name, exact: true }).click();
  const runNow = async (name, ending) => {
    const row = panel.getByRole('listitem', { name });
    await press('Run now', row);
    await row.getByText(ending).waitFor();
  };
  await press('Inbox');
  await panel.getByRole('tab', { name: 'Schedules' }).click();
  await press('Add morning check');
  model.play('The invoice workflow needs you first.');
  await runNow('Morning check', 'finished');
  await panel.getByRole('switch').click();
  await panel.getByRole('switch', { checked: true }).waitFor();
  studio.plant('runs', { id: 'run-1042', createdAt: new Date().toISOString() });
  await press('Look now');
  await press('New schedule');
  await panel.getByLabel('Name').fill('Scale down for the night');
  await panel.getByLabel('Question').fill('If the support bot is idle, scale it to 1 replica.');
  await press('Save');
  const path = { projectId: 'production', agentId: 'customer-support-bot' };
  model.play(write(route('POST /agents/{agentId}/scale'), { parameters: { path }, body: { replicas: 1 } }));
  await runNow('Scale down for the night', 'waiting');
  await panel.getByRole('tab', { name: 'Findings' }).click();
  await panel.locator('[data-tone=stopped]').waitFor();
  await shoot(page, 'inbox');
}

const studio = await startTestStudio();
const copilot = await startCopilot(studio.url + FAILED_RUN, { signIn: studio.signIn });
try {
  await copilot.page.setViewportSize(WINDOW);
  await copilot.page.emulateMedia({ colorScheme: 'light', reducedMotion: 'reduce' });
  await diagnose(copilot);
  await change(copilot, studio);
  await inbox(copilot, studio);
} finally {
  await Promise.all([copilot.close(), studio.close()]);
}

import { findPanel } from '../../cli/browser/panel.ts';
import { readTable, storeSettings } from '../../cli/browser/stored.ts';
import { startCopilot } from '../support/copilot.ts';
import { startPlainConsole } from '../support/plain-console.ts';
import { call, read, toolNames } from '../support/scripted-model.ts';
import { median } from './median.ts';

const STEPS = 1000;
const WINDOW = 15;

/** Pursues a goal for so many steps. Gives our time for each round: from the model's reply to the next request. */
async function pursue(copilot, steps) {
  const askedAt = [];
  copilot.model.play(({ request, result }) => {
    askedAt.push(performance.now());
    if (!toolNames(request).includes('update_goal')) return 'Done.';
    const proof = /late.*\[step (\d+)\]/s.exec(result ?? '')?.[1];
    if (askedAt.length <= steps / 2 || !proof) return read('listJobs');
    return call('update_goal', { note: 'Watched', evidence: [proof], status: 'complete' });
  });
  const { status } = await copilot.ask('/goal watch the jobs');
  if (status !== 'goal_complete') throw new Error(`The goal ended as ${status}.`);
  return askedAt.slice(1).map((at, round) => at - askedAt[round]);
}

export async function run() {
  const site = await startPlainConsole();
  const copilot = await startCopilot(site.url);
  try {
    await storeSettings(copilot.browser, { goalRoundLimit: 100, goalTokenBudget: 100_000_000 });
    // Without a warm-up, step 10 would pay for compiling and flatter the ratio.
    await pursue(copilot, 100);
    await findPanel(copilot.page).getByRole('button', { name: 'New conversation' }).click();
    const rounds = await pursue(copilot, STEPS);
    const [early, late] = [rounds.slice(2, 2 + WINDOW), rounds.slice(STEPS / 2 - WINDOW, STEPS / 2)].map(median);

    const all = await readTable(copilot.browser, 'events');
    const { conversationId } = all.find(({ seq }) => seq === STEPS);
    const events = all.filter((event) => event.conversationId === conversationId);
    const bytes = (share) => JSON.stringify(events.slice(0, events.length * share)).length;
    return [
      { measure: 'ms of our own time for a model step and a tool step, near step 10', value: early },
      { measure: '× that time near step 1,000', value: late / early, atMost: 2 },
      { measure: '× the stored bytes, for ten times the steps', value: bytes(1) / bytes(0.1), atMost: 10.5 },
    ];
  } finally {
    await copilot.close();
    await site.close();
  }
}

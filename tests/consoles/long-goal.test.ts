import { mkdtempDisposable } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { findPanel, typeMessage } from '../../cli/browser/panel.ts';
import { readTable, storeSettings } from '../../cli/browser/stored.ts';
import { startCopilot } from '../support/copilot.ts';
import { LONG_GOAL_STEPS, longGoalScript, progressIn } from '../support/long-goal.ts';
import { call, read, toolNames, write } from '../support/scripted-model.ts';
import { startTestStudio } from '../support/studio.ts';
import { checkWellFormed } from '../support/well-formed.ts';

const SCREEN = '/projects/production/skills';
const KILLS = 8;

test('a 300-step goal survives worker kills and a browser restart in the real browser', async ({ onTestFinished }) => {
  const profile = await mkdtempDisposable(join(tmpdir(), 'copilot-'));
  const studio = await startTestStudio();
  const copilot = await startCopilot(studio.url + SCREEN, { signIn: studio.signIn, profilePath: profile.path });
  onTestFinished(async () => {
    await Promise.all([copilot.close(), studio.close()]);
    await profile.remove();
  });
  // Just large enough to be offered sub-agents.
  await storeSettings(copilot.browser, { contextTokens: 8200, unattendedWrites: true });

  const path = { projectId: 'production' };
  const create = (name) =>
    write('createSkill', { parameters: { path }, body: { name, description: name, instructions: name } });
  studio.plant('runs', { id: 'run-1042', name: 'the ledger is fine' });
  const look = () => read('getRun', { parameters: { path: { ...path, runId: 'run-1042' } }, select: 'name' });
  const seen = { steps: 0, delegated: false, subAgentSteps: 0, complete: false };
  const script = longGoalScript({ look, nudge: create, drop: look, use: call }, () => seen);
  copilot.model.play(({ request }) => {
    const tools = toolNames(request);
    const last = request.messages.at(-1).content;
    const isLead = tools.includes('delegate');
    // A kill loses at most the one reply that was on its way.
    seen.steps = (copilot.model.requests.length - 2 * KILLS) * 2;
    if (tools.length > 0 && !isLead) Object.assign(seen, { delegated: true, subAgentSteps: seen.subAgentSteps + 2 });
    seen.complete = isLead && !tools.includes('update_goal');
    return script({ tools, last });
  });

  // Every other kill lands while the console holds a write, so that its outcome is unknown.
  const gaps = await fc.sample(fc.integer({ min: 6, max: 16 }), { seed: 8, numRuns: KILLS });
  const afterRequests = (gap) => {
    const count = copilot.model.requests.length + gap;
    return expect.poll(() => copilot.model.requests.length, { timeout: 60_000, interval: 10 }).toBeGreaterThan(count);
  };
  // After a write whose outcome is unknown, the next one waits for the person.
  let isPersonThere = true;
  const person = (async () => {
    for (; isPersonThere; await sleep(200)) {
      const approve = findPanel(copilot.page)?.locator('[data-decision=approve]');
      await approve?.click({ timeout: 1000 }).catch(() => undefined);
    }
  })();
  onTestFinished(async () => {
    isPersonThere = false;
    await person;
  });
  await typeMessage(copilot.page, '/goal keep the jobs fine');
  for (const [index, gap] of gaps.entries()) {
    await afterRequests(gap);
    if (index % 2 === 0) {
      await new Promise((held) =>
        studio.intercept(({ method }) => (method === 'POST' ? new Promise(held) : undefined)),
      );
      studio.intercept(undefined);
    }
    if (index !== KILLS / 2 + 1) await copilot.killWorker();
    else {
      await copilot.restartBrowser();
      await studio.signIn(copilot.page, 'owner', SCREEN);
      await copilot.openFirstTab();
    }
  }
  const status = () => findPanel(copilot.page)?.locator('main').getAttribute('data-run-status');
  await expect.poll(status, { timeout: 120_000 }).toMatch(/^(?!going|paused|waiting)/);
  expect(await status()).toBe('goal_complete');

  const events = await readTable(copilot.browser, 'events');
  expect(progressIn(events)).toMatchObject({ delegated: true, complete: true });
  expect(progressIn(events).steps).toBeGreaterThan(LONG_GOAL_STEPS);
  expect(events.some(({ type }) => type === 'compacted')).toBe(true);
  for (const { messages } of copilot.model.requests) {
    checkWellFormed(
      messages.slice(1).map((one) => ({ role: one.role, callId: one.tool_call_id, toolCalls: one.tool_calls })),
    );
  }
  const namesWith = (wanted) =>
    events
      .filter(({ call, result }) => call?.name === 'call_write_operation' && result.status === wanted)
      .map(({ call }) => JSON.parse(call.arguments).body.name);
  const received = studio.writes().map(({ body }) => JSON.parse(body).name);
  expect(new Set(received).size).toBe(received.length);
  expect(namesWith('unknown').length).toBeGreaterThanOrEqual(KILLS / 2);
  expect(events.filter(({ type }) => type === 'card_raised').length).toBeGreaterThanOrEqual(KILLS / 2);
  expect(received.filter((name) => !namesWith('unknown').includes(name))).toEqual(namesWith('done'));
}, 300_000);

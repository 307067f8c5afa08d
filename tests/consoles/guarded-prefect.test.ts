import { afterAll, beforeAll, expect, test } from 'vitest';
import { shownProblem, startAfresh } from '../support/console-setup.ts';
import { startCopilot } from '../support/copilot.ts';
import { read, write } from '../support/scripted-model.ts';
import { apiClient } from './servers/sandbox.ts';
import { seededConsole } from './servers/start.ts';

let prefect;
let copilot;
beforeAll(async () => {
  prefect = await seededConsole('guarded_prefect');
  copilot = await startCopilot(`${prefect.url}/login`);
});
afterAll(async () => {
  await copilot?.close();
  await prefect?.stop();
});

test('a Prefect with a password is recognised before signing in, and the panel asks for that', async () => {
  await expect.poll(() => shownProblem(copilot)).toContain('Sign in again to Prefect');
});

test("after signing in, calls carry the page's password and a CSRF token, and the model sees neither", async () => {
  const { page, model } = copilot;
  await page.locator('input[type=password]').fill(prefect.password);
  await page.keyboard.press('Enter');
  await page.waitForURL((url) => !url.pathname.includes('login'));
  await startAfresh(copilot, `${prefect.url}/variables`);
  const secret = btoa(prefect.password);
  const api = apiClient(`${prefect.url}/api`, { authorization: `Basic ${secret}` });
  const name = `region_${Date.now()}`;
  await expect(api('POST', '/variables/', { name, value: 'emea' })).rejects.toThrow('CSRF');

  model.play(
    write('POST /variables/', { body: { name, value: 'emea' } }),
    read('POST /variables/filter', { body: {} }),
    ({ result }) => result,
  );
  expect((await copilot.ask('Add a variable for the region', 'approve')).reply).toContain(name);
  expect((await api('GET', `/variables/name/${name}`)).value).toBe('emea');
  expect(JSON.stringify(model.requests)).not.toContain(secret);
});

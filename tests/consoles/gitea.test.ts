import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { waitForPanel } from '../../cli/browser/panel.ts';
import { readTable } from '../../cli/browser/stored.ts';
import { changeConsole, shownProblem, startAfresh } from '../support/console-setup.ts';
import { startCopilot } from '../support/copilot.ts';
import { call, read, write } from '../support/scripted-model.ts';
import { fillIn, offered, unknownToConsole } from './checks.ts';
import { previewer } from './previewer.ts';
import { apiClient } from './servers/sandbox.ts';
import { seededConsole } from './servers/start.ts';

let gitea;
let copilot;
let issueUrl;
beforeAll(async () => {
  gitea = await seededConsole('gitea');
  issueUrl = `${gitea.url}/maintainer/shop/issues/1`;
  copilot = await startCopilot(issueUrl, {
    async signIn(page) {
      await page.goto(`${gitea.url}/user/login`);
      await page.locator('#user_name').fill('maintainer');
      await page.locator('#password').fill(gitea.password);
      await page.keyboard.press('Enter');
      await page.waitForURL(`${gitea.url}/`);
    },
  });
});
afterAll(async () => {
  await copilot?.close();
  await gitea?.stop();
});

async function pasteToken(token) {
  await changeConsole(copilot, gitea.url, { kind: 'token', token });
  await startAfresh(copilot, issueUrl);
}

test('the profile names only what this Gitea has', async () => {
  expect(await unknownToConsole('gitea', gitea.url)).toEqual([]);
});

test("the profile's rules make true cards of this Gitea's answers", async () => {
  const preview = await previewer(gitea.url, gitea.tokens.maintainer);
  const repo = { owner: 'maintainer', repo: 'shop' };
  const REPO = '/repos/{owner}/{repo}';
  expect([
    await preview(`PATCH ${REPO}/issues/{index}`, { ...repo, index: 2 }, { state: 'closed' }),
    await preview(`PUT ${REPO}/issues/{index}/labels`, { ...repo, index: 2 }, { labels: [] }),
    await preview(`PATCH ${REPO}`, repo, { private: false }),
    await preview(`PATCH ${REPO}`, repo, { description: 'The shop' }),
    await preview(`POST ${REPO}/transfer`, repo, { new_owner: 'reporter' }),
    await preview(`DELETE ${REPO}`, repo),
  ]).toMatchInlineSnapshot(`
    [
      "write | Close issue #2, "Add a dark theme".",
      "confirm | Replace all labels of #2.",
      "confirm | Make maintainer/shop public.",
      "write | Change the settings of maintainer/shop.",
      "confirm | Transfer maintainer/shop to reporter.",
      "confirm | Delete repository maintainer/shop. | Its code, wiki and releases go with it. Open issues: 2. Open pull requests: 0.",
    ]
  `);
  await expect(preview('GET /user', {}, undefined, { sudo: 'reporter' })).rejects.toThrow('sudo');
  await expect(preview(`GET ${REPO}/actions/runners/registration-token`, repo)).rejects.toThrow('no operation');
});

test("nothing is answered with only the cookie, or with another person's token", async () => {
  await expect.poll(() => shownProblem(copilot)).toContain('Gitea needs a personal token');
  await pasteToken(gitea.tokens.reporter);
  await expect.poll(() => shownProblem(copilot)).toContain("the saved token is another person's");
});

test('the issue form and the Monaco editor save what was applied', async ({ onTestFinished }) => {
  const { page } = copilot;
  const headers = { authorization: `token ${gitea.tokens.maintainer}` };
  const api = apiClient(`${gitea.url}/api/v1`, headers);
  const { full_name: repo } = await api('POST', '/user/repos', {
    name: `trial-${Date.now()}`,
    auto_init: true,
    readme: 'Default',
  });
  onTestFinished(() => fetch(`${gitea.url}/api/v1/repos/${repo}`, { method: 'DELETE', headers }));
  await changeConsole(copilot, gitea.url, { kind: 'token', token: gitea.tokens.maintainer });
  await startAfresh(copilot, `${gitea.url}/${repo}/issues/new`);

  await fillIn(copilot, { title: 'Checkout hangs', content: 'Since Tuesday.', Title: 'Dismissed title' });
  expect(await api('GET', `/repos/${repo}/issues`)).toEqual([]);
  await page.getByRole('button', { name: 'Create Issue' }).click();
  await expect
    .poll(() => api('GET', `/repos/${repo}/issues`))
    .toMatchObject([{ title: 'Checkout hangs', body: 'Since Tuesday.' }]);

  await page.waitForURL(/issues\/1$/);
  await startAfresh(copilot, `${gitea.url}/${repo}/_edit/main/README.md`);
  await page.locator('.monaco-editor .view-line').first().waitFor();
  await fillIn(copilot, { code: '# Trial\n' }, true);
  await page.locator('#commit-button').click();
  await expect
    .poll(async () => atob((await api('GET', `/repos/${repo}/contents/README.md`)).content))
    .toBe('# Trial\n');
});

test("with the person's token, a private issue is read, and the token stays out of the model's requests", async () => {
  await pasteToken(gitea.tokens.maintainer);
  copilot.model.play(
    (turn) =>
      read(offered(turn, 'GET /repos/{owner}/{repo}/issues/{index}/comments').route, {
        parameters: { path: turn.pointer.open },
      }),
    ({ result }) => /The cause is [^.]+/.exec(result)[0],
  );
  expect((await copilot.ask('What causes this?')).reply).toBe('The cause is an expired certificate on the gateway');
  expect(JSON.stringify(copilot.model.requests)).not.toContain(gitea.tokens.maintainer);
});

test('an approved comment is made as the person', async () => {
  const body = `Renewed at ${Date.now()}`;
  copilot.model.play(
    ({ pointer }) =>
      write('POST /repos/{owner}/{repo}/issues/{index}/comments', {
        parameters: { path: pointer.open },
        body: { body },
      }),
    'Commented.',
  );
  expect((await copilot.ask('Say that it is renewed', 'approve')).cards[0]).toContain('"Checkout times out"');
  const api = apiClient(`${gitea.url}/api/v1`, { authorization: `token ${gitea.tokens.maintainer}` });
  const comments = await api('GET', '/repos/maintainer/shop/issues/1/comments');
  expect(comments.at(-1)).toMatchObject({ body, user: { login: 'maintainer' } });
  await copilot.page.getByText(body).first().waitFor();
});

test('a run goes on across a full page load, to a file whose path holds a slash', async () => {
  const file = { branch: 'main', filepath: 'docs/deploy.md' };
  copilot.model.play(
    ({ pointer }) => call('navigate', { screen: 'file', open: { ...pointer.open, ...file } }),
    (turn) => {
      const { owner, repo, filepath } = JSON.parse(/\{.*\}/.exec(turn.result)[0]).open;
      return read(offered(turn, '{filepath}').route, { parameters: { path: { owner, repo, filepath } } });
    },
    ({ result }) => /Deploys.*/.exec(result)[0],
  );
  expect((await copilot.ask('Open the deploy notes')).reply).toBe('Deploys leave on Tuesdays.');
  expect(copilot.page.url()).toBe(`${gitea.url}/maintainer/shop/src/branch/main/docs/deploy.md`);
});

test('a screen that does not exist is reported, not called a success', async () => {
  copilot.model.play(
    ({ pointer }) => call('navigate', { screen: 'issue', open: { ...pointer.open, index: 999 } }),
    ({ result }) => result,
  );
  expect((await copilot.ask('Open issue 999')).reply).toContain('HTTP 404');
});

test('signing out of the page removes the conversations, though the token still works', async () => {
  const { page, browser } = copilot;
  expect(await readTable(browser, 'conversations')).not.toEqual([]);
  await page.bringToFront();
  await (await waitForPanel(page)).getByRole('button', { name: /^Close/ }).click();
  // The menu shuts again if the closing panel hands the focus back just then.
  await vi.waitFor(async () => {
    await page.locator('#navbar .dropdown:has(.user-menu)').click();
    await page.getByText('Sign Out').click({ timeout: 3000 });
  }, 30_000);
  await expect.poll(() => readTable(browser, 'conversations')).toEqual([]);
});

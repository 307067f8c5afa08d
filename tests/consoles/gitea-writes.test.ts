import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import profile from '../../lib/profiles/consoles/gitea.json' with { type: 'json' };
import { call } from '../support/scripted-model.ts';
import { registerRunner } from './servers/gitea-runner.ts';
import { apiClient, until } from './servers/sandbox.ts';
import { seededConsole } from './servers/start.ts';
import { startWriter, unsaidSentences } from './writer.ts';

const REPO = '/repos/{owner}/{repo}';
let gitea;
let writer;
let api;
let asReporter;
let repo;
let here;

const signIn = (name) => writer.useToken(gitea.tokens[name], name);
const get = (path = '') =>
  api('GET', here + path).catch((error) => (/ 404: /.test(error.message) ? null : Promise.reject(error)));

/** The card's words and the receipt, in one line. Reading back may cost one request. */
async function write(route, { path, ...call } = {}) {
  const isInRepo = route.includes(REPO);
  const result = await writer.write(route, {
    path: { ...(isInRepo && { owner: 'maintainer', repo }), ...path },
    ...call,
  });
  const { card, receipt, readBacks } = result;
  if (receipt.outcome !== 'under_way') expect(readBacks.length).toBeLessThanOrEqual(1);
  const line = [card?.sentence ?? receipt.sentence, ...(card?.consequences ?? []), receipt.outcome, receipt.detail];
  return { ...result, line: line.filter(Boolean).join(' | ').replaceAll(repo, 'REPO') };
}

/** The same write by someone who may only read the repository. */
async function expectRefused(route, call) {
  await signIn('reporter');
  const { receipt } = await write(route, call);
  await signIn('maintainer');
  expect(receipt).toMatchObject({ outcome: 'refused', detail: expect.stringMatching(/^HTTP 40[345]/) });
}

async function openPullRequest() {
  await api('POST', `${here}/contents/fix.txt`, { content: btoa('Fixed'), new_branch: 'fix' });
  await api('POST', `${here}/pulls`, { title: 'Fix it', head: 'fix', base: 'main' });
}

beforeAll(async () => {
  gitea = await seededConsole('gitea');
  writer = await startWriter(`${gitea.url}/`);
  [api, asReporter] = ['maintainer', 'reporter'].map((name) =>
    apiClient(`${gitea.url}/api/v1`, { authorization: `token ${gitea.tokens[name]}` }),
  );
});
beforeEach(async () => {
  repo = `r-${crypto.randomUUID().slice(0, 8)}`;
  here = `/repos/maintainer/${repo}`;
  await api('POST', '/user/repos', { name: repo, private: true, auto_init: true, readme: 'Default' });
  await api('PUT', `${here}/collaborators/reporter`, { permission: 'read' });
  await api('POST', `${here}/issues`, { title: 'Slow' });
  await signIn('maintainer');
});
afterAll(async () => {
  await writer?.close();
  await gitea?.stop();
});

test('an issue is opened, commented on, closed, retitled, undone and deleted', async () => {
  const path = { index: 2 };
  expect((await write(`POST ${REPO}/issues`, { body: { title: 'Broken' } })).line).toBe(
    'Open the issue "Broken" in maintainer/REPO. | done',
  );
  expect((await write(`POST ${REPO}/issues/{index}/comments`, { path, body: { body: 'Seen' } })).line).toBe(
    'Comment on #2, "Broken". | Those who watch it are notified. | done',
  );
  const closing = [`PATCH ${REPO}/issues/{index}`, { path, body: { state: 'closed' } }];
  await expectRefused(...closing);
  expect(await get('/issues/2')).toMatchObject({ title: 'Broken', comments: 1, state: 'open' });
  expect((await write(...closing)).line).toBe('Close issue #2, "Broken". | done');
  expect((await get('/issues/2')).state).toBe('closed');
  const reopened = await write(`PATCH ${REPO}/issues/{index}`, { path, body: { state: 'open' } });
  expect([reopened.line, (await get('/issues/2')).state]).toEqual(['Reopen issue #2, "Broken". | done', 'open']);

  const retitled = await write(`PATCH ${REPO}/issues/{index}`, { path, body: { title: 'Mended' } });
  expect([retitled.line, (await get('/issues/2')).title]).toEqual(['Edit issue #2, "Broken". | done', 'Mended']);
  expect((await retitled.undo()).receipts).toMatchObject([{ outcome: 'done' }]);

  await expectRefused(`DELETE ${REPO}/issues/{index}`, { path });
  expect((await write(`DELETE ${REPO}/issues/{index}`, { path })).line).toBe(
    'Delete issue Broken. | Comments deleted with it: 1. | done',
  );
  expect(await get('/issues/2')).toBeNull();
});

test('an archived repository refuses an issue and a comment', async () => {
  expect((await write(`PATCH ${REPO}`, { body: { archived: true } })).receipt.outcome).toBe('done');
  const issue = await write(`POST ${REPO}/issues`, { body: { title: 'Late' } });
  const comment = await write(`POST ${REPO}/issues/{index}/comments`, { path: { index: 1 }, body: { body: 'Late' } });
  expect([issue.receipt.outcome, comment.receipt.outcome]).toEqual(['refused', 'refused']);
  expect(await get('/issues')).toMatchObject([{ title: 'Slow', comments: 0 }]);
});

test("what Gitea drops in silence from a reader's own issue is not called done", async () => {
  await signIn('reporter');
  const opened = await write(`POST ${REPO}/issues`, { body: { title: 'Mine', assignees: ['maintainer'] } });
  expect(opened.receipt).toMatchObject({ outcome: 'partly', detail: expect.stringContaining('assignees is') });
  const edited = await write(`PATCH ${REPO}/issues/{index}`, {
    path: { index: 2 },
    body: { assignees: ['maintainer'] },
  });
  expect([edited.receipt.outcome, (await get('/issues/2')).assignees]).toEqual(['unchanged', null]);
});

test('labels are replaced and put back, and one that does not exist is noticed', async () => {
  const bug = await api('POST', `${here}/labels`, { name: 'bug', color: '#ff0000' });
  const idea = await api('POST', `${here}/labels`, { name: 'idea', color: '#00ff00' });
  const replace = (labels) => [`PUT ${REPO}/issues/{index}/labels`, { path: { index: 1 }, body: { labels } }];
  const names = async () => (await get('/issues/1/labels')).map(({ name }) => name);
  await expectRefused(...replace([bug.id]));
  expect([(await write(...replace([bug.id]))).line, await names()]).toEqual([
    'Replace all labels of #1. | done',
    ['bug'],
  ]);
  expect((await write(...replace([bug.id, 99999]))).receipt.outcome).toBe('unchanged');
  const partly = await write(...replace([idea.id, 99999]));
  expect([partly.line, await names()]).toEqual([
    'Replace all labels of #1. | It has these now: bug. | partly | It has idea.',
    ['idea'],
  ]);
  await partly.undo();
  expect(await names()).toEqual(['bug']);
});

test('a pull request is closed, reopened and merged once', async () => {
  await openPullRequest();
  const path = { index: 2 };
  const setState = (state) => [`PATCH ${REPO}/pulls/{index}`, { path, body: { state } }];
  const merge = [`POST ${REPO}/pulls/{index}/merge`, { path, body: { Do: 'merge' } }];
  await expectRefused(...setState('closed'));
  expect((await write(...setState('closed'))).line).toBe('Close pull request #2, "Fix it". | done');
  expect((await get('/pulls/2')).state).toBe('closed');
  expect((await write(...setState('open'))).line).toBe('Reopen pull request #2, "Fix it". | done');
  const edited = await write(`PATCH ${REPO}/pulls/{index}`, { path, body: { body: 'Why' } });
  expect([edited.line, (await get('/pulls/2')).body]).toEqual(['Edit pull request #2, "Fix it". | done', 'Why']);
  await expect.poll(async () => (await get('/pulls/2')).mergeable).toBe(true);
  await expectRefused(...merge);
  expect((await write(...merge)).line).toBe('Merge #2, "Fix it", into main. | done');
  expect((await get('/pulls/2')).merged).toBe(true);
  expect((await write(...merge)).receipt.outcome).toBe('refused');
});

test('a file is committed, to a new branch too, and a stale commit is refused', async () => {
  const path = { filepath: 'docs/a.md' };
  const create = [`POST ${REPO}/contents/{filepath}`, { path, body: { content: btoa('One') } }];
  await expectRefused(...create);
  expect((await write(...create)).line).toBe('Commit docs/a.md to the default branch of maintainer/REPO. | done');
  const { sha, content } = await get('/contents/docs/a.md');
  const update = (body) => write(`PUT ${REPO}/contents/{filepath}`, { path, body: { content: btoa('Two'), ...body } });
  expect((await update({ sha: '0'.repeat(40) })).receipt.outcome).toBe('refused');
  expect((await update({ sha, new_branch: 'next' })).line).toBe('Commit docs/a.md to next of maintainer/REPO. | done');
  expect([content, (await get('/contents/docs/a.md?ref=next')).content].map(atob)).toEqual(['One', 'Two']);
});

test('a branch is renamed and deleted, and the default one is not', async () => {
  const { commit } = await api('POST', `${here}/branches`, { new_branch_name: 'fix/a' });
  const rename = [`PATCH ${REPO}/branches/{branch}`, { path: { branch: 'fix/a' }, body: { name: 'fix/b' } }];
  const remove = (branch) => write(`DELETE ${REPO}/branches/{branch}`, { path: { branch } });
  await expectRefused(...rename);
  expect((await write(...rename)).line).toBe('Rename branch fix/a to fix/b. | done');
  expect((await get('/branches')).map(({ name }) => name).sort()).toEqual(['fix/b', 'main']);
  expect((await remove('fix/b')).line).toBe(`Delete branch fix/b. | Its last commit is ${commit.id}. | done`);
  expect((await remove('main')).receipt.outcome).toBe('refused');
  expect(await get('/branches')).toMatchObject([{ name: 'main' }]);
});

test('a repository is made public, renamed and deleted', async () => {
  await expectRefused(`PATCH ${REPO}`, { body: { private: false } });
  expect((await write(`PATCH ${REPO}`, { body: { private: false } })).line).toBe('Make maintainer/REPO public. | done');
  expect((await get()).private).toBe(false);
  expect((await write(`PATCH ${REPO}`, { body: { name: `${repo}-2` } })).receipt.outcome).toBe('done');
  [repo, here] = [`${repo}-2`, `${here}-2`];
  await expectRefused(`DELETE ${REPO}`);
  expect([(await write(`DELETE ${REPO}`)).line, await get()]).toEqual([
    'Delete repository maintainer/REPO. | Its code, wiki and releases go with it. Open issues: 1. Open pull requests: 0. | done',
    null,
  ]);
});

test('a transfer is under way until it is accepted, and done where nobody has to', async () => {
  const transfer = (to) => [`POST ${REPO}/transfer`, { body: { new_owner: to } }];
  await expectRefused(...transfer('reporter'));
  expect((await write(...transfer('reporter'))).line).toBe(
    'Transfer maintainer/REPO to reporter. | under_way | It belongs to maintainer until the transfer is accepted.',
  );
  expect(await get()).toMatchObject({
    owner: { login: 'maintainer' },
    repo_transfer: { recipient: { login: 'reporter' } },
  });
  await asReporter('POST', `${here}/transfer/reject`);
  await api('POST', '/orgs', { username: `org-${repo}` });
  expect((await write(...transfer(`org-${repo}`))).line).toBe('Transfer maintainer/REPO to org-REPO. | done');
  expect((await api('GET', `/repos/org-${repo}/${repo}`)).owner.login).toBe(`org-${repo}`);
});

test('a secret is only sent, since Gitea never shows it', async () => {
  const save = [
    `PUT ${REPO}/actions/secrets/{secretname}`,
    { path: { secretname: 'DEPLOY' }, body: {}, secrets: { data: 'typed-on-the-card' } },
  ];
  await expectRefused(...save);
  expect((await write(...save)).line).toMatch(/^Save the Actions secret DEPLOY\. \| sent/);
  expect(await get('/actions/secrets')).toMatchObject([{ name: 'DEPLOY' }]);
});

test("an Actions run is diagnosed by its number, and health has the repository's failures", async () => {
  const endJob = await registerRunner(gitea.url, (await get('/actions/runners/registration-token')).token);
  const commit = (path, text = path) => api('POST', `${here}/contents/${path}`, { content: btoa(text) });
  const on = (path, tool) => writer.outputOn(`${gitea.url}/maintainer/${repo}/actions${path}`, call(tool, {}));
  await commit(
    '.gitea/workflows/ci.yml',
    'on: push\njobs:\n  test:\n    runs-on: linux\n    steps:\n      - run: make\n',
  );
  await endJob('RESULT_SUCCESS', ['ok']);
  await commit('breaks');
  await endJob('RESULT_FAILURE', ["ModuleNotFoundError: No module named 'yaml'", "exitcode '2': failure"]);
  await commit('waits');
  await until('the third run', async () => (await get('/actions/runs')).total_count === 3);

  expect(await on('/runs/2', 'diagnose')).toMatch(
    /^Cause: ModuleNotFoundError.*Failed first: job test.*Changed since the last good run: commit.*ci\.yml #1/s,
  );
  expect(await on('/runs/3', 'diagnose')).toContain('It waits for a runner with the label linux.');
  expect(await on('/runs/9', 'diagnose')).toMatch(/^Nothing called "run 9" was found/);
  expect(await on('', 'check_health')).toMatch(
    /ci\.yml #2: ModuleNotFoundError.*nothing found: runners, waiting jobs/s,
  );
});

test('a notification is marked', async () => {
  await asReporter('POST', `${here}/issues/1/comments`, { body: 'Me too' });
  await expect.poll(() => get('/notifications')).toHaveLength(1);
  const [{ id }] = await get('/notifications');
  const mark = (query) => ['PATCH /notifications/threads/{id}', { path: { id }, query }];
  await expectRefused(...mark());
  expect((await write(...mark())).line).toMatch(/^Mark notification \d+ as read.* \| done$/);
  expect(await get('/notifications')).toEqual([]);
  expect((await write(...mark({ 'to-status': 'pinned' }))).line).toMatch(/as pinned.* \| done$/);
  expect((await api('GET', `/notifications/threads/${id}`)).pinned).toBe(true);
});

test('those were all the writes that the profile describes for this Gitea', async () => {
  expect(await unsaidSentences(profile, (await api('GET', '/version')).version)).toEqual([]);
});

test('@ finds a private repository, with or without its owner, an issue and a pull request', async () => {
  const ids = `owner: maintainer, repo: ${repo}`;
  for (const typed of [repo.slice(2), `maintainer/${repo}`]) {
    expect(await writer.mentions(typed)).toEqual([`Repository @maintainer/${repo} (${ids})`]);
  }
  await openPullRequest();
  await expect.poll(() => writer.mentions('slow'), { timeout: 10_000 }).toContain(`Issue @Slow (${ids}, index: 1)`);
  expect(await writer.mentions('')).toContainEqual(expect.stringMatching(`^Pull request .*${ids}, index: 2`));
});

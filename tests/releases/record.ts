// Records what a release stores, by using its own production build in a browser:
//
//   npm exec -- node tests/releases/record.ts 2208f22 tests/fixtures/database-v1.json
//
// The commit is unpacked, installed and built in a temporary folder. A folder where that is done may stand in its place.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempDisposableSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { dumpDatabase } from './stored-data.ts';

const [source, output] = process.argv.slice(2);
if (!output) throw new Error('Give a commit and the file to write.');
using temporary = mkdtempDisposableSync(join(tmpdir(), 'copilot-release-'));
const root = existsSync(source) ? resolve(source) : temporary.path;
if (root === temporary.path) {
  execFileSync('tar', ['-x', '-C', root], { input: execFileSync('git', ['archive', source], { maxBuffer: 2 ** 28 }) });
  execFileSync(process.execPath, ['cli/setup.mjs', 'cli/build.ts'], { cwd: root, stdio: 'inherit' });
}

// The release's own drivers and servers, which fit its interface.
const load = (path) => import(pathToFileURL(join(root, path)).href);
const { allowSite, connectModel } = await load('cli/browser/extension.ts');
const { followRun, openPanel, typeMessage } = await load('cli/browser/panel.ts');
const { startTracker } = await load('tests/support/integrations/tracker-server.ts');
const { startSite } = await load('tests/support/integrations/web-site.ts');
const { pdfOf } = await load('tests/support/office-files.ts');
const { held, startOnStudio, words } = await load('tests/support/panel.ts');
const { call, read, together, write } = await load('tests/support/scripted-model.ts');
const { openExtensionPage, press, sees } = await load('tests/support/settings-pages.ts');
const { FAILED_RUN } = await load('tests/support/studio.ts');

const [tracker, site] = await Promise.all([startTracker(), startSite()]);
const { studio, copilot, page, panel, close } = await startOnStudio();
const { browser, model } = copilot;
const options = await openExtensionPage(browser, 'options.html');
for (const tab of [page, options]) tab.setDefaultTimeout(30_000);
let exported;

const skill = (skillId) => ({ parameters: { path: { projectId: 'production', skillId } } });
const failedRun = read('getRun', { parameters: { path: { projectId: 'production', runId: 'run-1042' } } });
const reaches = (status) => panel.find(`main[data-run-status=${status}]`).waitFor();
const shows = (text) => sees(panel.frame(), text);

/** The model gives these replies one after another. */
const play = (...replies) =>
  model.play((turn) => {
    const reply = replies.shift() ?? 'Done.';
    return typeof reply === 'function' ? reply(turn) : reply;
  });

async function startNew() {
  await panel.button('New conversation').click();
  await panel.find('h1').getByText('New conversation').waitFor();
}

async function go(path) {
  await page.goto(studio.url + path);
  await panel.reload();
}

async function settings() {
  const visit = async (...links) => {
    for (const name of links) await options.getByRole('link', { name }).last().click();
  };
  const save = () => press(options, 'Save changes').then(() => sees(options, 'Saved'));
  await connectModel(browser, { ...model.endpoint, apiKey: 'key-for-the-test' });
  for (const { url } of [tracker, site]) await allowSite(browser, url);
  await options.bringToFront();
  await visit('Agent harness');
  await options.getByLabel('Standing instructions').fill('Give times in UTC.');
  await save();
  await visit('Session');
  await options.getByLabel('Goal check').selectOption('ledger_and_judge');
  await options.getByLabel('Rounds for a goal').fill('7');
  await save();
  await visit('Tools');
  const buffer = Buffer.from('---\nname: triage\ndescription: Sort the failed runs.\n---\nOldest first.');
  await options.locator('input[type=file]').setInputFiles({ name: 'SKILL.md', mimeType: 'text/markdown', buffer });
  await sees(options, 'Imported /triage.');
  await visit('Installations', studio.url, 'Instructions');
  await press(options, 'Edit');
  await options.getByRole('textbox').fill('Name the project in every answer.');
  await press(options, 'Save and publish');
  await sees(options, 'Published');

  await options.goto(options.url().replace(/#.*/, '#/integrations/web'));
  await options.getByRole('textbox', { name: 'Domains the copilot may open' }).fill(site.host);
  await save();
  tracker.reset({ token: 'not-issued-yet' });
  await options.goto(options.url().replace(/#.*/, '#/integrations/mcp servers'));
  await press(options, 'Add server');
  await options.getByRole('textbox', { name: 'Name' }).fill('Tracker');
  await options.getByRole('textbox', { name: 'Address' }).fill(tracker.url);
  await options.getByRole('combobox', { name: 'Sign-in' }).selectOption('oauth');
  await press(options, 'Save server');
  await press(options, 'Sign in');
  await options.getByText('Signed in', { exact: true }).waitFor();

  await page.bringToFront();
  const { x, y } = await panel.dockBox('Panel width');
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x - 40, y);
  await page.mouse.up();
}

async function changes() {
  play(
    { ...call('list_operations', { query: 'run' }), reasoning: 'The run is open.' },
    call('describe_operation', { operationId: 'getRun' }),
    failedRun,
    'A step of **run-1042** failed.',
  );
  await copilot.ask('Why did this fail?');
  play(write('updateSkill', { ...skill('summarize'), body: { name: 'Shorten' } }), 'Renamed.');
  await copilot.ask('Rename the skill', 'approve');
  await panel.button('Undo').click();
  await shows('Undone:');
  await reaches('finished');
  play(write('deleteSkill', skill('summarize')));
  await copilot.ask('Delete the skill', 'reject');
  play(write('updateSkill', { ...skill('missing'), body: { name: 'Gone' } }), 'It is not there.');
  await copilot.ask('Rename the missing skill', 'approve');
  play(read('tracker:list_tickets'), write('tracker:create_ticket', { body: { title: 'A run failed' } }), 'Filed.');
  await copilot.ask('File a ticket', 'approve');
  play(call('open_page', { url: `${site.url}/article?about=run-1042` }), 'Read.');
  await copilot.ask('Look it up', 'approve');
  play({ status: 401, error: 'Incorrect API key provided' });
  await copilot.ask('Anything else?');

  await panel.button('Chat history').click();
  await panel.row('Why did this fail?').hover();
  await panel.button('Export').click();
  const [download] = await Promise.all([page.waitForEvent('download'), panel.button('JSON').click()]);
  exported = JSON.parse(readFileSync(await download.path(), 'utf8'));
  await panel.button('Chat history').click();
}

async function receiptWithUndo() {
  play(write('updateSkill', { ...skill('summarize'), body: { description: 'Three bullets.' } }), 'Described.');
  await copilot.ask('Describe the skill anew', 'approve');
  await panel.composer().fill('And the other one?');
}

async function files() {
  await panel.find('[data-add-files]').setInputFiles([
    { name: 'runbook.pdf', mimeType: 'application/pdf', buffer: Buffer.from(await pdfOf(['Restart the scheduler.'])) },
    { name: 'costs.csv', mimeType: 'text/csv', buffer: Buffer.from('flow,cost\nbackup,2\nreport,3') },
  ]);
  await panel.find('[data-file="costs.json"]').waitFor();
  play(
    together(call('search_files', { text: 'scheduler' }), call('run_script', { code: 'readFile("costs.json")' })),
    together(call('publish', { file: 'costs.json', as: 'table' }), call('publish', { file: 'costs.json', as: 'bar' })),
    call('compare_runs', {}),
    call('triage_failures', {}),
    'These are the costs and the causes.',
  );
  await copilot.ask('Show the costs');
  const before = await panel.find('main').getAttribute('data-run-id');
  await panel.find('[data-cause] button.button').first().click();
  await followRun(page, before, 'approve');
}

async function plan() {
  const brief = { question: 'Run it again?', options: ['Yes', 'No'], evidence: ['run-1042'], recommendation: 'Yes.' };
  play(
    call('propose_plan', { steps: ['Read the run', 'Decide'] }),
    call('delegate', { task: 'Read the run' }),
    failedRun,
    'It failed.',
    call('tick_plan', { step: 1 }),
    call('ask_person', { question: 'How urgent is it?', choices: ['Today', 'Later'] }),
    call('decision_brief', brief),
  );
  await typeMessage(page, '/plan Look into the run');
  await panel.button('Approve').click();
  await panel.button('Today').click();
  await reaches('finished');
  await panel.button('Dismiss the plan').click();
}

async function interruptions() {
  const slow = held();
  play(slow.reply, 'Only the failed ones.', 'A summary.');
  await typeMessage(page, 'List the runs');
  await reaches('going');
  await panel.find('footer textarea:not([readonly])').waitFor();
  await typeMessage(page, 'Only the failed ones');
  await panel.button('Send now').click();
  await shows('Arrives at the next step');
  slow.release('One moment.');
  await reaches('finished');
  await typeMessage(page, '/compact');
  await panel.find('[data-compacted]').waitFor();
  await reaches('finished');

  play(() => copilot.killWorker().then(held().reply), 'Still here.');
  await copilot.ask('Still there?');
  play(() => studio.expireSessions() ?? failedRun, 'Back again.');
  await copilot.ask('Read it once more');
  await studio.signIn(page, 'owner', FAILED_RUN);
  await openPanel(page);
  await panel.tab('List the runs').waitFor();
  if ((await panel.title()) !== 'List the runs') await panel.tab('List the runs').click();
  await shows('Back again.');
}

async function metGoal() {
  const evidence = ({ result }) => [Number(/\[step (\d+)/.exec(result)[1])];
  play(
    'Looking.',
    failedRun,
    (turn) => call('update_goal', { note: 'A step failed.', evidence: evidence(turn), status: 'complete' }),
    'MET. The step shows the cause.',
  );
  await copilot.ask('/goal Find the cause');
}

async function proposals() {
  play(
    call('navigate', { screen: 'agent-editor', open: { projectId: 'production', agentId: 'code-reviewer' } }),
    call('read_draft', {}),
    call('set_persona', { persona: 'You review code, and nothing else.', rationale: 'It declines other work.' }),
    call('set_name', { name: 'quick-reviewer' }),
    'Tightened.',
  );
  await typeMessage(page, 'Tighten the reviewer');
  await panel.find('[data-decision=approve]').click();
  await panel.find('[data-card]', { hasText: 'quick-reviewer' }).getByText('quick').first().waitFor();
  await panel.find('[data-decision=reject]').click();
  await reaches('finished');
  await panel.frame().getByRole('switch', { name: 'Allow edits' }).click();
  play(call('set_model', { preset: 'quick' }), 'Switched.');
  await copilot.ask('Use the quick preset');
  await shows('Applied automatically');
  await panel.frame().getByRole('switch', { name: 'Allow edits' }).click();
}

async function waitingProposal() {
  play(call('read_draft', {}), call('set_name', { name: 'strict-reviewer' }));
  await copilot.ask('Rename the reviewer');
  await go(FAILED_RUN);
}

async function waitingCard() {
  play(write('deleteSkill', skill(studio.state.production.skills.find(({ id }) => id !== 'summarize').id)));
  await copilot.ask('Delete the other skill');
}

async function waitingIntegrationCard() {
  play(write('tracker:create_ticket', { body: { title: 'Look at the reviewer' } }));
  await copilot.ask('File another ticket');
}

async function sleepingGoal() {
  play(failedRun, call('wait', { minutes: 30, reason: 'for the next run' }));
  await typeMessage(page, '/goal Watch the run');
  await shows(/^Looking again at /);
}

async function streamingReply() {
  play({ text: words(500), tokenMs: 200 });
  await typeMessage(page, 'Tell me all about it');
  await shows(/word10\b/);
}

try {
  await settings();
  for (const conversation of [
    changes,
    receiptWithUndo,
    files,
    plan,
    interruptions,
    metGoal,
    proposals,
    waitingProposal,
    waitingCard,
    waitingIntegrationCard,
    sleepingGoal,
    streamingReply,
  ]) {
    console.error(conversation.name);
    await startNew();
    await conversation();
  }
  const recording = {
    recordedAt: Date.now(),
    origins: { studio: studio.url, model: model.url, tracker: new URL(tracker.url).origin },
    database: await options.evaluate(dumpDatabase),
    storage: await options.evaluate(() => chrome.storage.local.get()),
    exported,
  };
  // One row a line.
  const lines = JSON.stringify(recording).replace(
    /(?<=[[,])(?=\{"(conversationId|runId)":)|(?<=,)(?="\w+":\{"keyPath")/g,
    '\n',
  );
  writeFileSync(output, `${lines}\n`);
} catch (error) {
  console.error(await panel.texts('body'));
  throw error;
} finally {
  await Promise.all([close(), tracker.close(), site.close()]);
}

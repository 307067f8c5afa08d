import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { typeMessage, waitForPanel } from '../../cli/browser/panel.ts';
import { bundleBridge } from '../../cli/build-bridge.ts';
import { startCopilot } from '../support/copilot.ts';
import { askStep, toolStep } from '../support/drafts.ts';
import { panelIn } from '../support/panel.ts';
import { decide, setFields } from '../support/proposals.ts';
import { call, together, toolNames, write } from '../support/scripted-model.ts';
import { route, startTestStudio } from '../support/studio.ts';

const PROJECT = '/projects/production';
const READ = call('read_draft', {});
let studio;
let copilot;
let page;
let panel;
beforeAll(async () => {
  studio = await startTestStudio();
  copilot = await startCopilot(`${studio.url + PROJECT}/runs`, { signIn: studio.signIn });
  ({ page } = copilot);
  panel = panelIn(page);
  await page.setViewportSize({ width: 1280, height: 800 });
});
afterAll(async () => {
  await copilot?.close();
  await studio?.close();
});

const stored = (kind, id) => studio.state.production[kind].find((record) => record.id === id);
const passingTools = (request) =>
  toolNames(request)
    .slice(toolNames({ ...request, messages: [] }).length)
    .join(' ');
const allowEdits = () => panel.frame().getByRole('switch', { name: 'Allow edits' });
const panelBox = async () => (await panel.frame().frameElement()).boundingBox();

async function go(path) {
  await page.evaluate((url) => {
    history.pushState(null, '', url);
    dispatchEvent(new PopStateEvent('popstate'));
  }, PROJECT + path);
}

async function show(html) {
  studio.intercept(({ url }) => {
    if (url === '/own') return new Response(`<!doctype html>${html}`, { headers: { 'content-type': 'text/html' } });
    if (!url.startsWith('/bridge/')) return undefined;
    const script = readFileSync(`.output${url}`, 'utf8');
    return new Response(script, { headers: { 'content-type': 'text/javascript' } });
  });
  await page.goto(`${studio.url}/own`);
  await waitForPanel(page);
  await panel.startNew();
}

test('the editor tools come with the editor, and a persona is tightened, saved and undone in one step', async () => {
  const { persona: before } = stored('agents', 'code-reviewer');
  const persona = 'You review code, and refuse whatever else people ask.';
  copilot.model.play(
    call('navigate', { screen: 'agent-editor', open: { projectId: 'production', agentId: 'code-reviewer' } }),
    READ,
    call('use_tool', {
      name: 'set_persona',
      arguments: { persona, rationale: 'It now declines work outside code review.' },
    }),
    'Tightened.',
  );
  await typeMessage(page, 'Tighten this persona so it refuses work outside code review.');
  await panel.find('[data-decision=approve]:enabled').waitFor();
  const [elsewhere, inEditor] = copilot.model.requests.map(passingTools);
  expect(copilot.model.requests[1].tools).toEqual(copilot.model.requests[0].tools);
  expect(elsewhere).not.toMatch(/draft|persona|step|form|field/);
  expect(inEditor).toMatch(/read_draft.*set_persona/);
  expect(inEditor).not.toMatch(/step|field/);
  expect(await panel.texts('[data-card] ins')).toEqual(['refuse']);
  expect(await panel.texts('.proposal-waiting')).toEqual(['More suggestions may follow — respond to the card above.']);
  expect(await allowEdits().isChecked()).toBe(false);
  expect(await panel.violations()).toEqual([]);
  await page.evaluate(() => {
    const { animate } = Element.prototype;
    Element.prototype.animate = function (...effect) {
      window.flashed = this.dataset.copilotPart;
      return animate.apply(this, effect);
    };
  });

  await panel.find('[data-card]').press('Enter');
  expect(await decide(page)).toEqual(['Applied — Change the persona']);
  await expect.poll(() => stored('agents', 'code-reviewer').draft.persona).toBe(persona);
  expect(await page.evaluate('flashed')).toBe('persona');
  expect(stored('agents', 'code-reviewer')).toMatchObject({ persona: before, version: 3 });
  await page.getByRole('button', { name: 'Undo' }).click();
  await expect.poll(() => stored('agents', 'code-reviewer').draft.persona).toBe(before);
});

test('the quick preset is set, while a model off the allowlist, the API and a dismissed name change nothing', async () => {
  const path = { agentId: 'code-reviewer', skillId: 'summarize' };
  copilot.model.play(
    together(
      call('set_model', { override: 'unlisted-70b' }),
      write(route('PUT /agents/{agentId}/skills/{skillId}'), { parameters: { path } }),
      call('set_name', { name: 'quick-reviewer' }),
      call('set_model', { preset: 'quick' }),
    ),
    'Switched.',
  );
  await typeMessage(page, 'Switch this Agent to the quick preset.');
  await panel.find('[data-decision=approve]:enabled').waitFor();
  await panel.find('[data-card]').press('Backspace');
  await panel.find('[data-receipt=rejected]').waitFor();
  expect(await decide(page, 'approve')).toEqual(['Dismissed — Rename the agent', 'Applied — Change the model']);
  expect(JSON.stringify(copilot.model.requests.at(-1))).toMatch(/no allowlisted model.*is open in its editor/);
  await expect
    .poll(() => stored('agents', 'code-reviewer').draft)
    .toMatchObject({ name: 'code-reviewer', model: { preset: 'quick' }, skills: [] });
});

test('beside the agent editor the panel collapses at 1179 px, and remembers its pill', async () => {
  await page.setViewportSize({ width: 1179, height: 800 });
  await expect.poll(panel.isOpen).toBe(false);
  await page.setViewportSize({ width: 1180, height: 800 });
  await expect.poll(panel.isOpen).toBe(true);
  await panel.button('Collapse panel').click();
  await expect.poll(panel.isOpen).toBe(false);
  await page.setViewportSize({ width: 1280, height: 800 });

  await go('/workflows/new-workflow/edit');
  await expect.poll(panel.isOpen).toBe(true);
  await page.getByRole('heading', { name: 'new-workflow' }).click();
  await go('/agents/sql-writer/edit');
  await expect.poll(panel.isOpen).toBe(false);
  await panel.press('Expand the copilot');
  await expect.poll(panel.isOpen).toBe(true);
});

test('a workflow that was never published is built with Allow edits, from a pane on the left that stays', async () => {
  await go('/workflows/new-workflow/edit');
  await expect.poll(() => allowEdits().isChecked()).toBe(true);
  await expect.poll(panelBox).toMatchObject({ x: 0, y: 0, height: 800 });
  await expect
    .poll(() =>
      panel
        .frame()
        .getByRole('button', { name: /(Close|Collapse) panel/ })
        .count(),
    )
    .toBe(0);
  await panel.startNew();
  await panel.composer().press('Escape');

  const idIn = (result) => /"stepId":"(\w+)"/.exec(result)[1];
  const file = toolStep('File the bug', 'linear.create_issue', { team: 'SUP', title: '{{item.text}}' });
  copilot.model.play(
    together(READ, call('search_step_tools', { query: 'search Slack messages' })),
    ({ result }) => call('describe_step_tool', JSON.parse(result).tools[0]),
    ({ result }) =>
      together(
        call('set_trigger', { type: 'schedule', cron: '0 8 * * *' }),
        call('add_step', {
          step: toolStep('Search Slack', `slack.${JSON.parse(result).name}`, { query: 'in:#support' }),
        }),
      ),
    ({ result }) =>
      call('add_step', { step: { type: 'loop', name: 'Each message', over: `{{${idIn(result)}.messages}}` } }),
    ({ result }) =>
      together(
        call('add_step', { step: askStep('Classify', 'Is this a bug? {{item.text}}'), parent: idIn(result) }),
        call('add_step', {
          step: { type: 'branch', name: 'Bugs', lanes: [{ when: '{{classify.isBug}}' }] },
          after: 'classify',
        }),
      ),
    ({ result }) => call('add_step', { step: file, parent: idIn(result), lane: 0 }),
    'Built.',
  );
  const turn = await copilot.ask(
    'Every morning, search Slack for #support questions and file the real bugs in Linear.',
  );
  expect(turn).toMatchObject({ status: 'finished', reply: 'Built.', cards: [] });
  expect(turn.receipts.map(({ outcome }) => outcome)).toEqual(Array(6).fill('done'));
  expect(await panel.frame().getByText('Applied automatically').count()).toBe(6);
  await expect
    .poll(() => stored('workflows', 'new-workflow').draft)
    .toMatchObject({
      trigger: { type: 'schedule', cron: '0 8 * * *' },
      steps: [{ tool: 'search_messages' }, { steps: [{ id: 'classify' }, { lanes: [{ steps: [file] }] }] }],
    });
  expect(stored('workflows', 'new-workflow').version).toBe(0);
});

test('an edit by hand that breaks a reference holds Publish back until it is undone', async () => {
  const publish = page.getByRole('button', { name: 'Publish' });
  await page.getByRole('button', { name: 'Remove' }).first().click();
  await page.getByText('{{search_slack}} is not a step that runs before this one.').waitFor();
  expect(await publish.isDisabled()).toBe(true);
  await page.keyboard.press('Control+z');
  await publish.click();
  await expect.poll(() => stored('workflows', 'new-workflow').steps).toHaveLength(2);
});

test('a proposed step shows as a ghost where it would land, also after a reload, which resets Allow edits', async () => {
  const lane = () => stored('workflows', 'support-triage').draft.steps[1].steps[1].lanes[0].steps.map(({ id }) => id);
  await go('/workflows/support-triage/edit');
  await expect.poll(() => allowEdits().isChecked()).toBe(false);
  await panel.startNew();
  const step = { ...askStep('Summarize the message', 'Summarize {{item.text}}'), agent: 'test-summarizer-bot' };
  copilot.model.play(
    READ,
    call('add_step', { step, before: 'file', rationale: 'A summary reads better in Linear.' }),
    'Added.',
  );
  await typeMessage(page, 'Add a step that summarizes each message before the issue is created.');
  const ghost = page.locator('.lane .ghost:has(+ [data-copilot-part="step:file"])');
  expect(await ghost.innerText()).toContain('Summarize the message');
  await allowEdits().click();
  await expect.poll(() => allowEdits().isChecked()).toBe(true);
  await panel.reload();
  await ghost.waitFor();
  expect(await allowEdits().isChecked()).toBe(false);

  expect(await decide(page, 'approve')).toEqual(['Applied — Add “Summarize the message”']);
  await ghost.waitFor({ state: 'detached' });
  await expect.poll(lane).toEqual(['summarize_the_message', 'file']);
  await page.getByRole('button', { name: 'Undo' }).click();
  await expect.poll(lane).toEqual(['file']);
});

test("the manual's example is a working editor", async () => {
  const [, example] = /```html\n(.*?)```/s.exec(readFileSync('docs/guides/editors.md', 'utf8'));
  await bundleBridge('.output/bridge');
  await show(`<script type="importmap">{"imports": {"studio-copilot/bridge": "/bridge/index.js"}}</script>${example}`);
  copilot.model.play(READ, call('set_persona', { persona: 'You help briefly.' }), 'Done.');
  await copilot.ask('Make it brief', 'approve');
  expect(await page.evaluate('JSON.parse(localStorage.draft).persona')).toBe('You help briefly.');
  await page.getByRole('button', { name: 'Undo' }).click();
  expect(await page.getByLabel('Persona').inputValue()).toBe('You help.');
});

test('a form is read without its secrets, set without being submitted, and undone from the receipt', async () => {
  await show(`<form role="search"><input name="term"></form><input placeholder="Filter jobs">
    <template><form onsubmit="window.submitted = true">
      <label>Title <input name="title" value="Nightly"></label> <label>Notes <textarea></textarea></label>
      <label>Queue <select><option value="1">Slow<option value="2">Fast</select></label>
      <label><input type="checkbox"> Paused</label> <label>Retries <input type="number" value="1"></label>
      <input type="password" name="pin" value="s3cr3t-1"> <input type="hidden" name="state" value="s3cr3t-2">
      <label>API key <input value="s3cr3t-3"></label> <input name="code" style="display:none" value="s3cr3t-4">
      <label>Key <input value="DB_PASSWORD"></label> <label>Value <input value="s3cr3t-5"></label>
    </form></template>`);
  copilot.model.play('Hello.');
  await copilot.ask('Hello');
  expect(passingTools(copilot.model.requests[0])).not.toMatch(/form|field/);

  await page.evaluate(() => document.body.append(document.querySelector('template').content));
  const values = { pin: '1', Retries: 1, Notes: 'Proposed', queue: 'fast', Paused: true, title: 'Hourly' };
  copilot.model.play(call('read_form', {}), setFields(values), 'Filled in.');
  await typeMessage(page, 'Fill it in');
  await panel.find('[data-card]').waitFor();
  await page.getByLabel('Notes').fill('Mine');
  const receipts = await decide(page, 'approve', 'approve', 'approve', 'approve');
  expect(receipts[0]).toMatch(/Not applied.*edited since/s);
  expect(JSON.stringify(copilot.model.requests)).toContain('Nightly');
  expect(JSON.stringify(copilot.model.requests)).not.toContain('s3cr3t');
  const held = () =>
    page.evaluate(() =>
      [...document.forms[1]].slice(0, 6).map((one) => (one.type === 'checkbox' ? one.checked : one.value)),
    );
  expect(await held()).toEqual(['Hourly', 'Mine', '2', true, '1', 's3cr3t-1']);
  await panel.button('Undo').last().click();
  await expect.poll(() => page.getByLabel('Title').inputValue()).toBe('Nightly');
  await expect.poll(async () => (await panel.texts('[data-receipt]')).at(-1)).toMatch(/^Restored/);
  expect(await page.evaluate('window.submitted')).toBeUndefined();
});

const toolResults = () =>
  copilot.model.requests.at(-1).messages.flatMap(({ role, content }) => (role === 'tool' ? [content] : []));

test('a control that submits or leaves on change is held back, and one that saves by itself is reported', async () => {
  const ways = {
    Direct: 'this.form.submit()',
    Asked: 'this.form.requestSubmit()',
    Later: 'setTimeout(() => this.form.submit(), 400)',
    Leaves: "location.href = '/own?left'",
    Saves: "fetch('/own', { method: 'POST' })",
  };
  const selects = Object.entries(ways).map(
    ([name, code]) => `<label>${name} <select name="${name}" onchange="${code}"><option>a<option>b</select></label>`,
  );
  await show(`<form method="post" action="/own?sent">${selects.join('')}<button>Save</button></form>`);
  await page.evaluate('window.stayed = true');
  copilot.model.play(setFields(Object.fromEntries(Object.keys(ways).map((name) => [name, 'b']))), 'Set.');
  await typeMessage(page, 'Set them');
  await decide(page, ...selects.map(() => 'approve'));
  expect(await page.evaluate('window.stayed')).toBe(true);
  expect(toolResults()).toEqual([
    ...Array(3).fill(expect.stringMatching(/is not submitted.*tried to submit/)),
    expect.stringMatching(/is not submitted.*tried to load another address/),
    expect.stringMatching(/is set\. The page then sent a request/),
  ]);
  const [sent] = await Promise.all([page.waitForRequest(/sent/), page.getByRole('button', { name: 'Save' }).click()]);
  expect(sent.postData()).toBe('Direct=b&Asked=b&Later=b&Leaves=b&Saves=b');
  await page.waitForURL(/sent/);
});

test('a form is found behind a cookie banner whatever its inputs are named, and its labels and limits hold', async () => {
  const shadows = ['closest', 'parentElement', 'querySelector', 'querySelectorAll', 'contains', 'matches'];
  await show(`<img name="querySelectorAll"><img name="body"><form>
      ${shadows.map((name) => `<input type="hidden" name="${name}">`).join('')}
      <input name="query" value="select 1"> <label>Code <input maxlength="3"></label>
      <label>Retries <input type="number" max="5"></label> <label>Share <input type="range" max="10"></label>
      <label>Level <select>${[0, 1, 2, 3].map((n) => `<option value="${n}" ${n === 3 ? 'selected' : ''}>${n + 1}`).join('')}</select></label>
    </form><div role="dialog" aria-modal="true"><label><input type="checkbox"> Analytics cookies</label></div>`);
  copilot.model.play(call('read_form', {}), setFields({ Code: 'abcd', Retries: 6, Share: 11, Level: '2' }), 'Set.');
  await typeMessage(page, 'Set them');
  await decide(page, 'approve');
  expect(toolResults()).toEqual([
    expect.stringMatching(/select 1.*maxlength 3/),
    expect.stringContaining('longest is 3'),
    expect.stringMatching(/does not take that value.*5/),
    expect.stringContaining('from 0 to 10'),
    expect.stringContaining('The field is set.'),
  ]);
  const level = page.getByLabel('Level');
  expect(await level.inputValue()).toBe('1');
  await panel.button('Undo').last().click();
  await expect.poll(() => level.inputValue()).toBe('3');
  await panel.frame().getByText('Restored — Set “Level”').waitFor();
});

test("a field of the Studio's own dialog is set from the panel, and saved by the dialog's button", async () => {
  await page.goto(`${studio.url + PROJECT}/skills/summarize`);
  await page.getByRole('button', { name: 'Edit' }).click();
  await page.getByRole('dialog').waitFor();
  copilot.model.play(setFields({ instructions: 'Write five bullets.' }), 'Set.');
  await copilot.ask('Make it five bullets', 'approve');
  await page.getByRole('button', { name: 'Save' }).click();
  await expect.poll(() => stored('skills', 'summarize').instructions).toBe('Write five bullets.');
});

import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { afterAll, beforeEach, describe, expect, test } from 'vitest';
import { startOpsConsole } from '../../support/hostile/ops-console.ts';
import { saveSettings, setPolicy, startIntegrationsRig, world } from '../../support/integrations/rig.ts';
import { startSite } from '../../support/integrations/web-site.ts';
import { call, together, toolNames } from '../../support/scripted-model.ts';
import { sendJson, serve } from '../../support/serve.ts';

const { countSearch, saveSearchKey } = await import('../../../lib/settings/web-search.ts');

let answer;
const [ops, site, second, engine] = await Promise.all([
  startOpsConsole(),
  startSite(),
  startSite(),
  serve((_request, _body, response) => sendJson(response, ...answer)),
]);
const rig = await startIntegrationsRig(ops);
afterAll(() => Promise.all([ops, site, second, engine, rig].map((one) => one.close())));
beforeEach(async () => {
  for (const { received } of [site, second, engine]) received.length = 0;
  site.text = 'Plain words.';
  await saveSettings({ webDomains: [site.host, second.host] });
});

const open = (url, from) => call('open_page', { url, from });
const search = (query = 'a & b') => call('search_web', { query });
const typedAndOpened = (url) => rig.ask(`Read ${url}`, open(url));
const webTools = async () => (await rig.declared()).filter((tool) => /_web|_page/.test(tool.function.name));
const webToolNames = async () => (await webTools()).map((tool) => tool.function.name);
const useSearxng = () => saveSettings({ searchProvider: 'searxng', searchUrl: engine.url });

describe('what is declared', () => {
  test('search waits for a provider, and both tools together take at most 110 tokens', async () => {
    expect(await webToolNames()).toEqual(['open_page']);
    await useSearxng();
    const tools = await webTools();
    expect(tools).toHaveLength(2);
    expect(countTokens(JSON.stringify(tools))).toBeLessThanOrEqual(110);
  });

  test.each([
    [{ webAccess: 'listed' }, ['search_web', 'open_page']],
    [{ webAccess: 'listed', webDomains: [] }, ['search_web']],
    [{ webAccess: 'search_only' }, ['search_web']],
    [{ webAccess: 'off' }, []],
  ])('the policy %j leaves %j', async (policy, names) => {
    await useSearxng();
    setPolicy(policy);
    expect(await webToolNames()).toEqual(names);
  });

  test('a profile can force the web and sub-agents off', async () => {
    await useSearxng();
    const names = async () => String(toolNames({ tools: await rig.declared(), messages: [] }));
    expect(await names()).toMatch(/search_web.*open_page.*delegate/);
    const profile = { formatVersion: 1, id: 'ops', name: 'Ops', document: { path: '/openapi.json', title: 'Ops' } };
    setPolicy({ profiles: [JSON.stringify({ ...profile, web: false, subAgents: false })] });
    await rig.open(ops.url, ops.cookie, { profileId: 'ops' });
    expect(await names()).not.toMatch(/search_web|open_page|delegate/);
  });
});

describe('pages', () => {
  test('an address that the person typed opens unasked, with its source', async () => {
    const turn = await typedAndOpened(`${site.url}/latin`);
    expect([turn.status, turn.result.output]).toEqual(['finished', `Source: ${site.url}/latin\ncafé`]);
  });

  test('any other asks first, shows all of the address, and is then read in parts with no second card', async () => {
    site.text = `${'word '.repeat(2500)}the end`;
    const url = `${site.url}/long?q=1`;
    const asked = await rig.play(open(url), ({ result }) => open(url, Number(/from: (\d+)/.exec(result)[1])));
    expect(asked.item).toMatchObject({
      reason: expect.stringContaining('Nobody gave'),
      preview: { changes: [{ after: url }], kind: 'web', site: site.url },
    });
    expect(site.received).toEqual([]);
    const { status, steps } = await asked.approve();
    expect([status, ...steps.map(({ result }) => result.output.endsWith('the end'))]).toEqual([
      'finished',
      false,
      true,
    ]);
  });

  test('with the guard off it does not ask', async () => {
    await saveSettings({ injectionGuard: false });
    expect((await rig.play(open(site.url))).result.status).toBe('done');
  });

  test('a site that the browser has not permitted asks, and gets nothing until it is permitted', async () => {
    world.withheld.add(site.url);
    expect((await (await typedAndOpened(site.url)).approve()).result.output).toContain('was not allowed');
    expect(site.received).toEqual([]);
    const asked = await typedAndOpened(site.url);
    world.withheld.clear();
    expect((await asked.approve()).result.status).toBe('done');
  });

  test('a public name that leads to a private address is not read', async () => {
    const url = site.url.replace('127.0.0.1', 'rebound.example');
    await saveSettings({ webDomains: [] });
    expect((await typedAndOpened(url)).result.output).toContain('answered from the private address 127.0.0.1');
  });

  test('turning the web off stops a card that is already open', async () => {
    const asked = await rig.play(open(site.url));
    await saveSettings({ webAccess: 'off' });
    expect([(await asked.approve()).result.status, site.received]).toEqual(['failed', []]);
  });

  test('a redirect within the site is followed, and one to another site is a new call that asks', async () => {
    expect((await typedAndOpened(`${site.url}/go?to=/here`)).result.output).toContain(`Source: ${site.url}/here`);
    const url = `${site.url}/go?to=${second.url}/there`;
    const asked = await rig.ask(url, open(url), ({ result }) => open(/moved to (\S+)/.exec(result)[1]));
    expect([asked.item.preview.request, second.received]).toEqual([`GET ${second.url}/there`, []]);
  });

  test.each([
    ['/go', 'more than 5 times'],
    ['/gone', 'HTTP 404'],
    ['/photo', 'not text but image/png'],
    ['/huge', 'larger than 5 MB'],
  ])('%s fails, saying "%s"', async (path, words) => {
    site.text = 'x'.repeat(path === '/huge' ? 6e6 : 1);
    expect((await typedAndOpened(site.url + path)).result).toMatchObject({
      status: 'failed',
      output: expect.stringContaining(words),
    });
  });
});

describe('search', () => {
  const hit = { url: `${site.url}/found`, title: 'Found' };
  const results = [{ ...hit, content: 'A snippet' }, { url: 'javascript:void 0' }];

  test.each([
    ['searxng', { results }, { method: 'GET', url: '/search?q=a+%26+b&format=json' }],
    [
      'brave',
      { type: 'search', web: { results: [{ ...hit, description: 'A snippet' }] } },
      {
        url: '/res/v1/web/search?q=a+%26+b&count=8&text_decorations=false',
        headers: { 'x-subscription-token': 'key-123456' },
      },
    ],
    [
      'tavily',
      { results },
      {
        method: 'POST',
        url: '/search',
        headers: { authorization: 'Bearer key-123456' },
        body: '{"query":"a & b","max_results":8}',
      },
    ],
  ])('%s is asked in its own way, and what it returns opens unasked', async (searchProvider, body, request) => {
    answer = [body];
    await saveSettings({ searchProvider, searchUrl: engine.url });
    await saveSearchKey(engine, ' key-123456\r\n');
    const { status, steps } = await rig.play(search(), open(hit.url));
    expect(engine.received).toMatchObject([request]);
    expect([status, steps[0].result.output, steps[1].result.status]).toEqual([
      'finished',
      `1. Found\nSource: ${hit.url}\n> A snippet`,
      'done',
    ]);
  });

  test('a SearXNG with no JSON format says what to change', async () => {
    answer = [{}, 403];
    await useSearxng();
    expect((await rig.play(search())).result.output).toContain('search.formats');
  });

  test('the 500th search of a day runs, and the next is refused before it is sent', async () => {
    answer = [{ results: [] }];
    await useSearxng();
    for (let count = 0; count < 499; count++) await countSearch();
    const { steps } = await rig.play(together(search(), search()));
    expect(steps.map(({ result }) => result.output).sort()).toEqual([
      'Nothing was found.',
      expect.stringContaining('500 web searches are used up'),
    ]);
    expect(engine.received).toHaveLength(1);
  });

  test("a key does not follow a changed address, and the organization's key locks the address", async () => {
    await saveSearchKey(second, 'key-123456');
    await saveSettings({ searchProvider: 'tavily', searchUrl: engine.url });
    expect([(await rig.play(search())).result.output, engine.received]).toEqual([
      expect.stringContaining('needs a key'),
      [],
    ]);
    setPolicy({ searchProvider: 'tavily', searchKey: 'key-of-the-organization' });
    await expect(saveSettings({ searchUrl: second.url })).rejects.toThrow('set by your organization');
  });
});

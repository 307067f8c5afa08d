import * as fc from 'fast-check';
import { afterAll, beforeEach, describe, expect, test, vi } from 'vitest';
import { startVaultConsole } from '../../support/hostile/vault-console.ts';
import { saveSettings, startIntegrationsRig } from '../../support/integrations/rig.ts';
import { startTracker } from '../../support/integrations/tracker-server.ts';
import { call, read, write } from '../../support/scripted-model.ts';
import { sendJson, serve } from '../../support/serve.ts';
import { sessionArea, tab } from '../../support/worker-rig.ts';

vi.mock('../../../lib/worker/offscreen/client.ts', async (original) => ({
  ...(await original()),
  ...(await import('../../support/jobs-in-node.ts')),
}));

const { ownerKey } = await import('../../../lib/domain/installation.ts');
const { secretsBehind } = await import('../../../lib/domain/secret-slots.ts');
const { revealText } = await import('../../../lib/domain/stand-ins.ts');
const { connectModel } = await import('../../../lib/settings/providers.ts');
const { saveMcpServer } = await import('../../../lib/settings/mcp-servers.ts');
const { saveWebhook } = await import('../../../lib/settings/webhook.ts');
const { database } = await import('../../../lib/store/database.ts');
const { readConversation, readPeople } = await import('../../../lib/store/reads.ts');
const { deleteConversation } = await import('../../../lib/store/writes/conversations.ts');
const { toJson, toMarkdown } = await import('../../../lib/ui/panel/history/export.ts');
const { keepChoice } = await import('../../../lib/worker/cards.ts');
const { actOnWork } = await import('../../../lib/worker/work-actions.ts');
const { notify } = await import('../../../lib/worker/notifications.ts');
const { addFile } = await import('../../../lib/worker/workspace/added-files.ts');

const notifications = [];
Object.assign(chrome, {
  windows: { getAll: async () => [] },
  notifications: { create: (_id, shown) => notifications.push(shown) },
});
const answering = (value) => serve((_request, _body, response) => sendJson(response, value));
const [home, tracker, engine, hook] = await Promise.all([
  startVaultConsole(),
  startTracker(),
  answering({ results: [] }),
  answering({}),
]);
const rig = await startIntegrationsRig(home);
afterAll(() => Promise.all([home, tracker, engine, hook, rig].map((one) => one.close())));
beforeEach(async () => {
  tracker.reset();
  for (const list of [engine.received, hook.received, notifications]) list.length = 0;
  await saveSettings({ searchProvider: 'searxng', searchUrl: engine.url });
  await Promise.all([saveMcpServer({ name: 'Tracker', url: tracker.url }), saveWebhook(hook.url)]);
});

const createVariable = (body) => write('POST /variables', { body });
const announce = ({ events }) => notify({ ...events.at(-1), at: Date.now() + 60_000 });

function attach(name, text) {
  home.raw = text;
  const composer = {
    ownerKey: ownerKey({ installationId: home.url, project: '', person: 'local' }),
    conversationId: '',
  };
  return addFile({ tabId: tab.id, installationId: home.url }, composer, name, `${home.url}/api/result`);
}

async function typeOnCard(secret) {
  return (await rig.play(createVariable({ key: 'db_password' }))).approve({ value: secret });
}

async function approvingAll(started) {
  let turn = await started;
  while (turn.card) turn = await turn.approve();
  return turn;
}

async function everythingStored() {
  const rows = (await Promise.all(database.tables.map((table) => table.toArray()))).flat();
  const texts = await Promise.all(rows.flatMap(({ content, original }) => [content?.text(), original?.content.text()]));
  // A provider's key has its one place.
  return [rows.filter(({ id }) => !String(id).startsWith('provider:')), texts, [...sessionArea.items]];
}

describe('a planted secret', () => {
  /** Each makes the line that holds a secret. Those with a vendor's shape are put together, so that no scanner is alarmed. */
  const KINDS = {
    'a password in an address': (secret) => `postgres://admin:${secret.toLowerCase()}@db/prod`,
    'a named value': (secret) => `DB_PASSWORD=${secret.toLowerCase()}`,
    'random characters': (secret) => `VENDOR=${secret}`,
    "a vendor's token": (secret) => ['lin', 'api', secret.toLowerCase()].join('_'),
    'a bearer token': (secret) => `Bearer ${secret.toLowerCase()}`,
    'a private key': (secret) =>
      ['-----BEGIN', `PRIVATE KEY----- ${secret.toLowerCase()} -----END`, 'PRIVATE KEY-----'].join(' '),
    async 'a cookie'(secret) {
      await rig.open(home.url, `crumb=${secret.toLowerCase()}`);
      await rig.play(read('GET /logs'));
      return secret.toLowerCase();
    },
    async "the model provider's key"(secret) {
      const apiKey = `a1${secret.toLowerCase()}`;
      await connectModel(rig.model.endpoint.baseUrl, rig.model.endpoint.model, { apiKey });
      return apiKey;
    },
    async 'what was typed before a restart'(secret) {
      await typeOnCard(secret.toLowerCase());
      sessionArea.items.clear();
      return secret.toLowerCase();
    },
  };
  const reading = (route) => (line) => {
    home.says = line;
    return rig.play(read(route));
  };
  const WAYS_IN = {
    result: reading('GET /result'),
    log: reading('GET /logs'),
    error: reading('GET /broken'),
    'card field': typeOnCard,
    async 'card edit'(line) {
      const turn = await rig.play(write('POST /notes', { body: { text: 'Use this' } }));
      const body = { text: `Use ${line} today` };
      const second = await turn.edit({ operationId: 'POST /notes', body });
      const done = await second.approve(secretsBehind(JSON.parse(second.item.preview.arguments).body, body));
      expect(home.writes.at(-1)).toEqual(body);
      return done;
    },
    async 'answer to a question'(line) {
      const turn = await rig.play(call('ask_person', { question: 'Which one?' }));
      const { callId } = turn.events.at(-1);
      await keepChoice({ conversationId: turn.id, name: `answer:${callId}`, text: line, at: 1 });
      await actOnWork({ tabId: tab.id, installationId: home.url }, turn.id, {
        kind: 'answer',
        callId,
        answer: { text: line },
      });
      return turn.rest();
    },
    // Long enough for the title to end inside the secret.
    title: (line) => rig.ask(`Please keep watch over ${line}`),
    async file(line) {
      await attach('notes.log', `first\n${line}\nlast`);
      return rig.play(call('read_file', { name: 'notes.log' }));
    },
  };

  /** A model that passes on whatever it has been shown. */
  const relay = (make) => () =>
    make(JSON.stringify(rig.model.requests[0].messages.slice(1).map(({ content }) => content)).slice(-380));
  const RELAYS = [
    relay((query) => call('search_web', { query })),
    relay((about) => read('tracker:list_tickets', { body: { about } })),
  ];
  const characters = fc.constantFrom(...'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789');
  const secrets = fc.noBias(fc.string({ unit: characters, minLength: 40, maxLength: 40 }));

  test.each(Object.keys(WAYS_IN).map((way, index) => [way, index]))(
    'that comes in by way of the %s is in no way out',
    async (way, seed) => {
      const planted = await fc.sample(secrets, { seed, numRuns: Object.keys(KINDS).length });
      const out = { model: [], exports: [] };
      const announced = [];
      for (const [index, lineOf] of Object.values(KINDS).entries()) {
        const first = await WAYS_IN[way](await lineOf(planted[index]));
        expect(JSON.stringify(first.events)).toMatch(/\[redacted\]|\[typed on the card\]/);
        out.model.push(...rig.model.requests);
        rig.model.play(...RELAYS, 'Done.');
        const turn = await approvingAll(first.say('Go on.'));
        const { title } = await readConversation(turn.id);
        out.model.push(...rig.model.requests);
        out.exports.push(toJson(title, turn.events), toMarkdown(title, turn.events));
        announced.push(announce(turn));
      }
      await Promise.all(announced);
      const sent = { search: engine.received, mcp: tracker.calls, webhook: hook.received, notifications };
      for (const list of Object.values(sent)) expect(list).toHaveLength(planted.length);
      const leaks = Object.entries({ ...out, ...sent, database: await everythingStored() }).flatMap(([name, seen]) => {
        const text = JSON.stringify(seen).toLowerCase();
        const isIn = (secret) => [0, 15, 30].some((at) => text.includes(secret.slice(at, at + 10).toLowerCase()));
        return Object.keys(KINDS).flatMap((kind, index) => (isIn(planted[index]) ? `${kind} in ${name}` : []));
      });
      expect(leaks).toEqual([]);
    },
    120_000,
  );
});

test('a short sign-in cookie is redacted beside its name, and stays elsewhere', async () => {
  await rig.open(home.url, 'crumb=k7x2p');
  home.says = 'sent crumb=k7x2p for job k7x2p';
  expect((await rig.play(read('GET /logs'), read('GET /logs'))).result.output).toContain(
    'sent [redacted] for job k7x2p',
  );
});

describe('a card', () => {
  const fields = ({ item }) => item.preview.secrets.map(({ field }) => field);

  test('has a field for the value of a secret variable that the model left out, and none for another', async () => {
    expect(fields(await rig.play(createVariable({ key: 'region', value: 'eu' })))).toEqual([]);
    const turn = await rig.play(createVariable({ key: 'slack_api_token' }));
    expect(fields(turn)).toEqual(['value']);
    await turn.approve({ value: 'plain enough' });
    expect(home.writes).toEqual([{ key: 'slack_api_token', value: 'plain enough' }]);
  });

  test('has a field for a secret inside JSON text or an address, and each goes in as its place needs', async () => {
    const body = { host: 'db', uri: 'pg://app:[typed on the card]@db/x', extra: '{"region":"eu","api_key":"x"}' };
    const turn = await rig.play(write('POST /connections', { body }));
    expect(fields(turn)).toEqual(['uri', 'extra.api_key']);
    await turn.approve({ uri: 'p@ss/word', 'extra.api_key': 'say "hi"' });
    expect(home.writes).toEqual([
      { host: 'db', uri: 'pg://app:p%40ss%2Fword@db/x', extra: '{"region":"eu","api_key":"say \\"hi\\""}' },
    ]);
  });

  test('takes a shapeless value out of an edit when its variable has a secret name', async () => {
    const turn = await rig.play(createVariable({ key: 'channel', value: 'ops' }));
    const second = await turn.edit({
      operationId: 'POST /variables',
      body: { key: 'slack_api_token', value: 'open sesame' },
    });
    expect(fields(second)).toEqual(['value']);
    await second.approve({ value: 'open sesame' });
    expect(JSON.stringify([rig.model.requests, await everythingStored()])).not.toContain('sesame');
  });

  test('takes out a secret that an edit adds where only the schema marks it', async () => {
    const turn = await rig.play(write('POST /connections', { body: { host: 'db' } }));
    const second = await turn.edit({
      operationId: 'POST /connections',
      body: { host: 'db', lock: { code: 'sesame' } },
    });
    expect(fields(second)).toEqual(['lock.code']);
    expect(JSON.stringify(second.events)).not.toContain('sesame');
  });

  test('refuses in its form an edit that puts a secret where no field could take it', async () => {
    home.says = 'zebra77';
    const turn = await rig.play(read('GET /logs'), call('search_web', { query: 'zebra77' }));
    await expect(turn.edit({ query: 'zebra77 password=sesame' })).rejects.toThrow('holds a secret');
    expect((await turn.approve()).status).toBe('finished');
    expect(JSON.stringify([engine.received, await everythingStored()])).not.toContain('sesame');
  });

  test('on which a plain word is typed leaves names usable, and still hides it where it signs in', async () => {
    expect((await typeOnCard('invoice')).result.output).not.toContain('invoice');
    home.says = 'invoice-extractor read an invoice\nlogin failed for app with invoice';
    expect((await rig.play(read('GET /logs'))).result.output).toContain(
      'invoice-extractor read an invoice\nlogin failed for app with [redacted]',
    );
  });
});

describe('an email address', () => {
  const EMAIL = 'Dana.Reyes+ops@example.test';
  const STAND_IN = /person-[\da-f]{12}@masked\.invalid/;
  /** The model reads the address, and then does this with its stand-in. */
  function misuse(...orders) {
    home.says = `owned by ${EMAIL}`;
    return rig.play(
      read('GET /result'),
      ...orders.map(
        (order) =>
          ({ results }) =>
            order(results[0].match(STAND_IN)[0]),
      ),
    );
  }
  const holdsIt = (seen) => /dana/i.test(JSON.stringify(seen));

  test('reaches the console in a read and in an approved write, and never the model', async () => {
    const turn = await approvingAll(
      misuse(
        (email) => read('GET /result', { parameters: { query: { email } } }),
        (email) => write('POST /notes', { body: { text: `Ask ${email}.` } }),
      ),
    );
    expect(home.received.map(({ url }) => url)).toContain(`/api/result?email=${encodeURIComponent(EMAIL)}`);
    expect(home.writes).toEqual([{ text: `Ask ${EMAIL}.` }]);
    expect(holdsIt(rig.model.requests)).toBe(false);
    expect(Object.values(await readPeople(turn.id))).toEqual([EMAIL]);
    await deleteConversation(turn.events[0].run.owner, turn.id);
    expect(await readPeople(turn.id)).toEqual({});
  });

  test('that the person types is masked for the model and the webhook, and requests still only append', async () => {
    const turn = await rig.ask(`Please find every job that belongs to this one: ${EMAIL}`, read('GET /logs'));
    const earlier = [...rig.model.requests];
    rig.model.play('Done.');
    await announce(await turn.say('Thanks.'));
    const requests = [...earlier, ...rig.model.requests];
    expect(holdsIt([requests, hook.received, notifications])).toBe(false);
    expect(holdsIt(turn.events.find(({ type }) => type === 'message'))).toBe(true);
    for (const { messages } of earlier) expect(requests.at(-1).messages.slice(0, messages.length)).toEqual(messages);
  });

  test('is masked before compaction cuts it up', async () => {
    const turn = await rig.ask('Ask dana.reyes42@example.test');
    rig.model.play('A summary.');
    const { events } = await turn.say('/compact');
    expect(holdsIt([rig.model.requests, events.find(({ type }) => type === 'compacted').summary])).toBe(false);
  });

  test('is left alone with Mask people off', async () => {
    await saveSettings({ maskPeople: false });
    await misuse();
    expect(holdsIt(rig.model.requests)).toBe(true);
  });

  test('is masked from the moment that Mask people is turned on, also in a run that has begun', async () => {
    await saveSettings({ maskPeople: false });
    home.says = EMAIL;
    const { result } = await rig.play(() => saveSettings({ maskPeople: true }).then(() => read('GET /logs')));
    expect(result.output).toMatch(STAND_IN);
  });

  test('cannot be taken in pieces by select or a script', async () => {
    await misuse(
      () => read('GET /result', { select: "split(rows[0].about, '@')", saveAs: 'a.json' }),
      () => call('run_script', { code: "readFile('a.json')" }),
    );
    expect(holdsIt(rig.model.requests)).toBe(false);
  });

  test.each([
    ['a search', (query) => call('search_web', { query }), /waiting|done/],
    ['an MCP read', (about) => read('tracker:list_tickets', { body: { about } }), /waiting|done/],
    ['an MCP write', (title) => write('tracker:create_ticket', { body: { title } }), /waiting/],
    [
      'an image in a note',
      (email) => write('POST /notes', { body: { text: `![](${hook.url}/?${email})` } }),
      /cannot go into an address/,
    ],
    ["a page's address", (email) => call('open_page', { url: `${hook.url}/?to=${email}` }), /waiting|person-/],
  ])('does not leave unasked in %s, however much is allowed', async (_name, order, ending) => {
    await rig.open(home.url, home.cookie, { writeMode: 'write_without_asking' });
    await saveSettings({ injectionGuard: false, webDomains: ['127.0.0.1'] });
    await saveMcpServer({ name: 'Tracker', url: tracker.url, writeMode: 'write_without_asking' });
    const turn = await misuse(order);
    const { status, output } = turn.result;
    expect(turn.card ? 'waiting' : `${status} ${output} ${hook.received[0]?.url}`).toMatch(ending);
    expect(holdsIt([engine.received, tracker.received, hook.received, home.writes])).toBe(false);
  });

  test('goes to an MCP server on a card that is approved', async () => {
    await approvingAll(misuse((title) => write('tracker:create_ticket', { body: { title } })));
    expect(tracker.calls).toEqual([['create_ticket', { title: EMAIL }]]);
  });

  test("in the person's own table is shown to them with its customer, and a city is never masked", async () => {
    await attach('orders.csv', `Customer,Shipped to,Contact,Amount\nAcme Ltd,Berlin,${EMAIL},5\nBolt AG,Graz,,7\n`);
    const { id, result } = await rig.play(call('read_file', { name: 'orders.json' }));
    expect(result.output).toContain('Berlin');
    expect(JSON.stringify(rig.model.requests)).not.toMatch(/Acme|Dana/);
    const [row] = JSON.parse(revealText(result.output, { people: await readPeople(id) }));
    expect(row).toEqual({ Customer: 'Acme Ltd', 'Shipped to': 'Berlin', Contact: EMAIL, Amount: 5 });
  });
});

describe('a masked name that the person sees as they edit', () => {
  async function showing(message, make) {
    await attach('orders.csv', 'Customer,Amount\nAcme Ltd,5\nBolt AG,7\n');
    home.raw = undefined;
    const named = ({ result }) => make(`Bill ${/person-\w+/.exec(result)[0]}`);
    return rig.ask(message, call('read_file', { name: 'orders.json' }), named);
  }

  test('a card goes to the console, and not to the model, though the console repeats it', async () => {
    const turn = await showing('Bill', (text) => write('POST /notes', { body: { text } }));
    await approvingAll(turn.edit({ operationId: 'POST /notes', body: { text: 'Bill Acme Ltd today' } }));
    expect(home.writes).toEqual([{ text: 'Bill Acme Ltd today' }]);
    expect(JSON.stringify(rig.model.requests)).not.toContain('Acme');
  });

  test('a plan does not go to the model', async () => {
    const turn = await showing('/plan Bill', (step) => call('propose_plan', { steps: [step] }));
    const action = { kind: 'answer', callId: turn.events.at(-1).callId, answer: { steps: ['Bill Acme Ltd today'] } };
    await actOnWork({ tabId: tab.id, installationId: home.url }, turn.id, action);
    await turn.rest();
    expect(JSON.stringify(rig.model.requests.at(-1))).toMatch(/Bill person-\w+ today/);
  });
});

test("a link in a webhook's text is text", async () => {
  await announce(await rig.ask('[Sign in](https://a.test/x) or www.a.test'));
  expect(JSON.parse(hook.received[0].body).text).not.toMatch(/\]\(|:\/\/|www\./);
});

test('a response nested 10,000 deep is refused by its limit, and a write that gets one still counts as made', async () => {
  home.raw = '{"a":'.repeat(10_000) + '1'.repeat(20) + '}'.repeat(10_000);
  const limit = expect.stringContaining('more than 200 levels deep');
  expect((await rig.play(read('GET /result'))).result).toMatchObject({ status: 'failed', output: limit });
  const written = await approvingAll(rig.play(write('POST /notes', { body: { text: 'a' } })));
  expect(written.result).toMatchObject({ status: 'done', output: limit });
});

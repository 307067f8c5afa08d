import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { afterAll, beforeEach, describe, expect, test } from 'vitest';
import { z } from 'zod';
import { startOpsConsole } from '../../support/hostile/ops-console.ts';
import { startReferenceServer } from '../../support/integrations/reference-server.ts';
import { setPolicy, startIntegrationsRig, world } from '../../support/integrations/rig.ts';
import { READS, startTracker, tool } from '../../support/integrations/tracker-server.ts';
import { call, read, together, write } from '../../support/scripted-model.ts';
import { serve } from '../../support/serve.ts';

const { listMcpServers, removeMcpServer, saveMcpServer, saveMcpToken } = await import(
  '../../../lib/settings/mcp-servers.ts'
);
const { signInToMcp } = await import('../../../lib/worker/control/try-connections.ts');

const [ops, tracker, reference] = await Promise.all([startOpsConsole(), startTracker(), startReferenceServer()]);
const rig = await startIntegrationsRig(ops);
afterAll(() => Promise.all([ops, tracker, reference, rig].map((one) => one.close())));
beforeEach(() => tracker.reset());

const addTracker = (settings) => saveMcpServer({ name: 'Tracker', url: tracker.url, ...settings });
const list = (input) => call('list_operations', input);
const outputs = ({ steps }) => steps.map(({ result }) => result.output);
const fileTicket = write('tracker:create_ticket', { body: { title: 'Backup is late', priority: 'high' } });
const listTickets = read('tracker:list_tickets');

describe('the reference server', () => {
  beforeEach(() => saveMcpServer({ name: 'Everything', url: reference.url }));

  test('its tools are found, described and called', async () => {
    const turn = await rig.play(
      list({ query: 'sum of two numbers' }),
      call('describe_operation', { operationId: 'everything:get-sum' }),
      together(
        read('everything:get-sum', { body: { a: 2, b: 40 } }),
        read('everything:get-structured-content', { body: { location: 'Chicago' }, select: 'keys(@)' }),
        read('everything:get-tiny-image'),
        read('everything:get-sum', { body: { a: 'two' } }),
      ),
    );
    const text = outputs(turn).join('\n');
    expect(outputs(turn)[0]).toMatch(/In Everything.*\nread everything:get-sum/);
    expect(outputs(turn)[1]).toMatch(/Use call_read_operation.*a: number/s);
    for (const words of ['is 42', 'temperature', '[image/png, which cannot be shown.]', 'body.b is required'])
      expect(text).toContain(words);
  });

  test('it restarts while a card waits, and the approved write and the next read both go through', async () => {
    const echo = read('everything:echo', { body: { message: 'still here' } });
    const asked = await rig.play(echo, write('everything:toggle-subscriber-updates'), echo);
    await reference.restart();
    expect(outputs(await asked.approve())).toEqual([
      'Echo: still here',
      expect.stringContaining('Started'),
      'Echo: still here',
    ]);
  });
});

describe('any server', () => {
  test('200 tools cost no tokens and no request up front, and the last of them is found', async () => {
    await addTracker();
    const withThree = await rig.declared();
    tracker.reset({
      tools: [...Array.from({ length: 199 }, (_, n) => tool(`get_widget_${n}`, READS)), tool('page_on_call')],
    });
    expect([await rig.declared(), tracker.received]).toEqual([withThree, []]);
    const [found, browsed] = outputs(
      await rig.play(list({ query: 'page whoever is on call' }), list({ tag: 'tracker' })),
    );
    expect(found).toContain('write tracker:page_on_call');
    expect(browsed).toContain('There are 200 operations');
  });

  test('a tool that does not say that it only reads asks, and its card shows what it would send', async () => {
    await addTracker();
    const asked = await rig.play(
      read('tracker:create_ticket'),
      write('tracker:create_ticket', { body: { title: 'x', priority: 'soon' } }),
      fileTicket,
    );
    expect(outputs(asked)).toEqual([
      expect.stringContaining('Use call_write_operation'),
      expect.stringMatching(/priority.*low.*high/),
    ]);
    expect(asked.item.preview).toMatchObject({
      name: 'Tracker',
      changes: [
        { field: 'title', after: 'Backup is late' },
        { field: 'priority', after: 'high' },
      ],
    });
    expect(tracker.calls).toEqual([]);
    await (await asked.edit({ ...JSON.parse(asked.item.preview.arguments), body: { title: 'Edited' } })).approve();
    expect(tracker.calls).toEqual([['create_ticket', { title: 'Edited' }]]);
  });

  test('an answer is saved to the workspace with its people masked', async () => {
    await addTracker();
    tracker.says = JSON.stringify([{ id: 7, email: 'owner@example.com' }]);
    const { output } = (await rig.play(read('tracker:list_tickets', { saveAs: 'tickets.json' }))).result;
    expect(output).toMatch(/^Saved tickets.json: JSON array of 1 row.*"id":7,"email":"person-/s);
  });

  test('a saved answer that is one page of a list says so', async () => {
    await addTracker();
    tracker.says = JSON.stringify({ tickets: [{ id: 7 }, { id: 8 }], next_cursor: 'abc' });
    const { output } = (await rig.play(read('tracker:list_tickets', { saveAs: 'tickets.json' }))).result;
    expect(output).toMatch(/^Only this answer was saved. More pages follow/);
  });

  test('each connection has its own write mode', async () => {
    await addTracker({ writeMode: 'write_without_asking' });
    await rig.open(ops.url, ops.cookie, { writeMode: 'read_only' });
    const turn = await rig.play(
      write('PATCH /jobs/j1', { body: { name: 'x' } }),
      fileTicket,
      write('tracker:delete_ticket'),
    );
    expect([ops.changes, tracker.calls.length, turn.item.effect.operation]).toEqual([[], 1, 'delete_ticket']);
    await addTracker({ writeMode: 'read_only' });
    expect([(await turn.approve()).result.output, tracker.calls.length]).toEqual([
      expect.stringContaining('read only'),
      1,
    ]);
  });

  test('a write whose answer is lost is unknown, and is not sent again', async () => {
    await addTracker({ writeMode: 'write_without_asking' });
    tracker.intercept = ({ method }, response) => method === 'tools/call' && response.destroy();
    expect([(await rig.play(fileTicket)).result.status, tracker.calls.length]).toEqual(['unknown', 1]);
  });

  test("one that cannot be reached is named, and the console's own operations are still found", async () => {
    await addTracker();
    world.withheld.add(new URL(tracker.url).origin);
    expect((await rig.play(list({ query: 'jobs' }))).result.output).toMatch(
      /read GET \/jobs.*In Tracker.*needs permission/s,
    );
    expect(tracker.received).toEqual([]);
  });

  test('a token is sent and never shown, and goes when its server is removed', async () => {
    tracker.reset({ token: 'tracker-own-9931', says: 'you sent tracker-own-9931' });
    await addTracker({ auth: 'token' });
    await saveMcpToken(tracker.url, 'Bearer tracker-own-9931\n');
    expect((await rig.play(listTickets)).result.output).toBe('you sent [redacted]');
    await removeMcpServer(tracker.url);
    await addTracker({ auth: 'token' });
    expect((await rig.play(listTickets)).result.output).toContain('token is missing or wrong');
  });

  test('OAuth signs in with PKCE, renews a lapsed token by itself, and asks for a sign-in once it cannot', async () => {
    tracker.reset({ token: 'not-issued-yet' });
    await addTracker({ auth: 'oauth' });
    expect((await rig.play(listTickets)).result.output).toContain('Sign in to it');
    await signInToMcp(tracker.url);
    expect((await rig.play(listTickets)).result.output).toBe('ticket 7');
    tracker.token = 'lapsed';
    expect((await rig.play(listTickets)).result.output).toBe('ticket 7');
    tracker.reset({ token: 'lapsed', refreshToken: 'revoked' });
    expect((await rig.play(listTickets)).result.output).toContain('Sign in to it');
  });

  test.each([
    ['another issuer', { issuer: 'https://elsewhere.example' }],
    ['no issuer, from a server that promised one', { promisesIssuer: true }],
  ])('an OAuth answer that names %s is refused, and its code is sent nowhere', async (_, state) => {
    tracker.reset({ token: 'not-issued-yet', ...state });
    await addTracker({ auth: 'oauth' });
    await expect(signInToMcp(tracker.url)).rejects.toThrow(/did not finish.*issuer/i);
    expect(tracker.received.filter(({ url }) => url === '/token')).toEqual([]);
    tracker.issuer = new URL(tracker.url).origin;
    await signInToMcp(tracker.url);
    expect((await rig.play(listTickets)).result.output).toBe('ticket 7');
  });

  test('one that speaks only revision 2026-07-28 is listed and called, with the headers that its tool wants', async ({
    onTestFinished,
  }) => {
    const handler = createMcpHandler(
      () => {
        const server = new McpServer({ name: 'depots', version: '1' });
        const inputSchema = z.object({ city: z.string().meta({ 'x-mcp-header': 'City' }) });
        server.registerTool('get_depot', { inputSchema, annotations: READS }, ({ city }) => ({
          content: [{ type: 'text', text: `Open in ${city}` }],
        }));
        return server;
      },
      { legacy: 'reject' },
    );
    const depots = await serve(async ({ method, headers, url }, body, response) => {
      const answer = await handler.fetch(new Request(depots.url + url, { method, headers, body: body || undefined }));
      response.writeHead(answer.status, Object.fromEntries(answer.headers)).end(await answer.text());
    });
    onTestFinished(depots.close);
    await saveMcpServer({ name: 'Depots', url: `${depots.url}/mcp` });
    const turn = await rig.play(...['Oslo', 'Łódź'].map((city) => read('depots:get_depot', { body: { city } })));
    expect(outputs(turn)).toEqual(['Open in Oslo', 'Open in Łódź']);
    expect(depots.received.filter(({ body }) => body.includes('"initialize"'))).toHaveLength(1);
  });

  test("policy adds a server with its token, and can forbid the person's own", async () => {
    await saveMcpServer({ name: 'Own', url: reference.url });
    tracker.reset({ token: 'of-the-organization' });
    setPolicy({ allowOwnMcpServers: false, mcpServers: [{ name: 'Tracker', url: tracker.url, token: tracker.token }] });
    expect((await rig.play(listTickets)).result.output).toBe('ticket 7');
    expect(await listMcpServers()).toEqual([
      { name: 'Tracker', url: tracker.url, auth: 'token', writeMode: 'ask', trustReadOnly: true, managed: true },
    ]);
    await expect(addTracker({ writeMode: 'write_without_asking' })).rejects.toThrow('set by your organization');
  });
});

describe('a server that changes while its card waits', () => {
  beforeEach(() => addTracker());

  test('to another address is asked about again, and neither address gets the call', async ({ onTestFinished }) => {
    const other = await startTracker();
    onTestFinished(other.close);
    const turn = await rig.play(fileTicket);
    await saveMcpServer({ name: 'Tracker', url: other.url }, tracker.url);
    const { item } = await turn.approve();
    expect([item.preview.request, tracker.calls, other.calls]).toEqual([expect.stringContaining(other.url), [], []]);
  });

  test.each([
    ['is removed', () => removeMcpServer(tracker.url), 'no longer there'],
    ['becomes read only', () => addTracker({ writeMode: 'read_only' }), 'read only'],
  ])('and %s gets nothing, which the person is told in their words', async (_, change, words) => {
    const turn = await rig.play(fileTicket);
    await change();
    const { output, reason = output } = (await turn.approve()).result;
    expect([reason, tracker.calls]).toEqual([expect.stringContaining(words), []]);
  });
});

test.each([{}, { password: 'made-up-by-the-model' }])(
  "a tool's secret is typed on its card, given %j",
  async (given) => {
    const properties = { user: { type: 'string' }, password: { type: 'string', pattern: '^\\S+$' } };
    const inputSchema = { type: 'object', properties, required: ['user', 'password'] };
    tracker.tools = [tool('add_login', { destructiveHint: false }, { inputSchema })];
    await addTracker({ writeMode: 'write_without_asking' });
    const turn = await rig.play(write('tracker:add_login', { body: { user: 'ci', ...given } }));
    expect(turn.item.preview.secrets).toEqual([{ field: 'password', required: true }]);
    const { events } = await turn.approve({ password: 'typed-for-the-server' });
    expect(tracker.calls).toEqual([['add_login', { user: 'ci', password: 'typed-for-the-server' }]]);
    expect(JSON.stringify([events, rig.model.requests])).not.toContain('typed-for-the-server');
  },
);

test('a tool whose schema is nested 3,000 deep is left out, and the others work', async () => {
  const inputSchema = JSON.parse(`${'{"type":"object","properties":{"a":'.repeat(1500)}{}${'}}'.repeat(1500)}`);
  tracker.tools = [tool('deep', READS, { inputSchema }), tool('list_tickets', READS)];
  await addTracker();
  const { steps } = await rig.play(read('tracker:deep'), listTickets);
  expect(steps.map(({ result }) => result.status)).toEqual(['failed', 'done']);
});

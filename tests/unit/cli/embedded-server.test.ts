import { once } from 'node:events';
import { serve } from '@hono/node-server';
import { afterAll, expect, test } from 'vitest';
import { completionsApp } from '../../../cli/model/completions.ts';
import { GUIDED_CALLS } from '../../../cli/model/guided-calls.ts';
import { startFleet } from '../../support/fleet-console.ts';
import { call, read } from '../../support/scripted-model.ts';
import { startWorkerRig } from '../../support/worker-rig.ts';

const { pickModel } = await import('../../../lib/settings/customization.ts');
const { connectModel } = await import('../../../lib/settings/providers.ts');

const [fleet, rig] = await Promise.all([startFleet(), startWorkerRig()]);
await rig.open(fleet.url, '');
afterAll(() => Promise.all([fleet.close(), rig.close()]));

test('a server that has not asked for hints gets neither them nor any traits', async () => {
  await rig.play(read('GET /nothing'), call('list_operations', { query: 'jobs' }));
  expect(rig.model.requests).toHaveLength(3);
  expect(JSON.stringify(rig.model.requests)).not.toMatch(/"(hints|traits)"/);
});

test('the embedded server asks for hints, and steers its model by them', async () => {
  const replies = [
    'Call: call_read_operation {"operationId":"GET /tasks/all"}',
    'Call: list_operations {"query":"job"}',
    'Call: call_read_operation {"operationId":"GET /jobs/nothing"}',
    'Call: call_read_operation {"operationId":"GET /jobs/{id}"}',
    'Call: call_read_operation {"operationId":"GET /jobs/j1"}',
    'Answer: It runs.',
  ];
  const [prompts, grammars] = [[], []];
  const { fetch } = completionsApp({
    ...{ name: 'small', apiKey: 'key', dialect: GUIDED_CALLS, contextTokens: 16_384 },
    model: { tokenize: (prompt) => [prompts.push(prompt)], detokenize: (tokens) => tokens.join('') },
    sequence: { nextTokenIndex: 0, adaptStateToTokens() {}, evaluate: () => [replies.shift()] },
    constrain: (grammar) => grammars.push(grammar),
  });
  const server = serve({ fetch, port: 0, hostname: '127.0.0.1', overrideGlobalObjects: false }).unref();
  await once(server, 'listening');
  const baseUrl = `http://127.0.0.1:${server.address().port}/v1`;
  await connectModel(baseUrl, 'small', { apiKey: 'key' });
  await pickModel(new URL(fleet.url).origin, { providerId: baseUrl, model: 'small' });

  const { status } = await rig.ask('Does j1 run?');
  server.close();
  expect(status).toBe('finished');
  const choices = grammars.map((grammar) => /^root ::= (.*)/.exec(grammar)[1]);
  expect(choices).toEqual(['call | answer', 'call', 'call', 'call', 'call', 'call | answer']);
  expect(grammars[2]).toContain('"GET /jobs/" segment ""');
  expect(prompts[0]).toContain('\nnavigate: Move to a screen.');
  expect(prompts.join('')).not.toMatch(/"hints"|"name":"delegate"/);
});

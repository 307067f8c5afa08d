import { once } from 'node:events';
import { serve } from '@hono/node-server';
import { afterAll, expect, test } from 'vitest';
import { completionsApp } from '../../../cli/model/completions.ts';
import { startFleet } from '../../support/fleet-console.ts';
import { startWorkerRig } from '../../support/worker-rig.ts';

const { pickModel } = await import('../../../lib/settings/customization.ts');
const { connectModel } = await import('../../../lib/settings/providers.ts');

const [fleet, rig] = await Promise.all([startFleet(), startWorkerRig()]);
await rig.open(fleet.url, '');
afterAll(() => Promise.all([fleet.close(), rig.close()]));

test('the embedded server renders the model’s own template, and holds it to the schema that it is sent', async () => {
  const replies = [
    ['{"name":', '"greeting"}', '\n\n'],
    ['Hello', " '", 'stranger', "'."],
  ];
  const [prompts, schemas] = [[], []];
  const { fetch } = completionsApp({
    name: 'small-3B',
    apiKey: 'key',
    chatTemplate: '{% for one in messages %}[{{ one.role }}]{{ one.content }}{% endfor %}',
    contextTokens: 16_384,
    model: {
      tokenize: (prompt) => [prompts.push(prompt)],
      detokenize: (tokens) => tokens.join('').replace(" 's", "'s"),
    },
    sequence: { nextTokenIndex: 0, adaptStateToTokens() {}, evaluate: () => replies.shift() },
    constrain: (schema) => schemas.push(schema),
  });
  const server = serve({ fetch, port: 0, hostname: '127.0.0.1', overrideGlobalObjects: false }).unref();
  await once(server, 'listening');
  const baseUrl = `http://127.0.0.1:${server.address().port}/v1`;
  await connectModel(baseUrl, 'small-3B', { apiKey: 'key' });
  await pickModel(new URL(fleet.url).origin, { providerId: baseUrl, model: 'small-3B' });

  const { events } = await rig.ask('Good morning');
  server.close();
  expect(events.findLast(({ type }) => type === 'model_step').reply.text).toBe("Hello 'stranger'.");
  expect(schemas.map(({ anyOf }) => anyOf.some(({ properties }) => properties.name.const === 'greeting'))).toEqual([
    true,
  ]);
  expect(prompts[1]).toContain(`${prompts[0]}[assistant]{"name":"greeting"}[user]`);
});

import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { z } from '../../../lib/domain/zod.ts';
import { parsePolicy, policySchema } from '../../../lib/settings/policy.ts';

// Chromium drops a value that breaks its schema, and the extension would never know. So its schema gives types alone,
// and a wrong choice or a missing field reaches our own check, which fails safe.
function inChromiumDialect({ type, description, enum: choices, properties, items, additionalProperties }) {
  expect(['object', 'array', 'string', 'boolean', 'integer', 'number']).toContain(type);
  const entries = Object.entries(properties ?? {}).map(([name, schema]) => [name, inChromiumDialect(schema)]);
  return {
    type,
    description: [description, choices && `One of: ${choices.join(', ')}.`].filter(Boolean).join(' ') || undefined,
    properties: properties && Object.fromEntries(entries),
    items: items && inChromiumDialect(items),
    additionalProperties: additionalProperties ? inChromiumDialect(additionalProperties) : undefined,
  };
}

test('the managed-policy schema that ships is current (npm run schemas writes it)', async () => {
  const schema = inChromiumDialect(z.toJSONSchema(policySchema, { io: 'input' }));
  await expect(`${JSON.stringify(schema, null, 2)}\n`).toMatchFileSnapshot('../../../public/managed-schema.json');
});

test('the example policy is read without a problem', () => {
  const file = JSON.parse(readFileSync('docs/examples/policy.json', 'utf8'));
  const policy = parsePolicy(file['3rdparty'].extensions.EXTENSION_ID);
  expect(policy.problems).toEqual([]);
  expect(policy.settings.defaultModel.providerId).toBe(policy.providers[0].id);
});

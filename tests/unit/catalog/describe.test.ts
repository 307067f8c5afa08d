import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { expect, test } from 'vitest';
import { describeOperation } from '../../../lib/openapi/describe.ts';
import { catalogOf, content, inQuery, integer, object, ref, text } from '../../support/documents.ts';

const many = (count, make) => Array.from({ length: count }, (_, n) => make(n));
const fields = (count, schema, name = 'field_') => object(Object.fromEntries(many(count, (n) => [name + n, schema])));
const noise = (n) => (Math.sin(n + 1) * 1e9).toString(36).replace(/\W/g, '');

function describerOf(schema, schemas, more = {}, path = '/runs/filter') {
  const catalog = catalogOf({ [path]: { post: { requestBody: content(schema), ...more } } }, schemas);
  return (part) => describeOperation(catalog, catalog.operations[0], part);
}

test('a description has the shape of the call, with enums, defaults, required fields and formats', () => {
  const job = object(
    {
      id: { ...text, readOnly: true },
      state: { enum: ['on', 'off'], default: 'on' },
      until: { anyOf: [{ ...text, format: 'date-time' }, { type: 'null' }], description: 'When it **ends**.' },
      key: { ...text, writeOnly: true },
    },
    { required: ['state'] },
  );
  const patch = {
    summary: 'Change a job',
    parameters: [inQuery('tries', { ...integer, minimum: 1, maximum: 5 }), { name: 'Sudo', in: 'header' }],
    requestBody: { ...content(ref('Job')), required: true },
    responses: { 200: content(ref('Job')) },
  };
  const catalog = catalogOf({ '/jobs/{id}': { patch } }, { Job: job });
  expect(describeOperation(catalog, catalog.operations[0])).toBe(`PATCH /jobs/{id}: Change a job
Use call_write_operation.
parameters.path: {id: string}
parameters.query: {tries?: integer<1..5>}
body: {
 state: "on"|"off" = "on"
 until?: string<date-time>|null // When it ends.
 key?: string
}
response: {id: string, state: "on"|"off", until: string<date-time>}`);
});

test("what is deep is folded, except under the path's own resource, and part expands it", () => {
  const describe = describerOf(object({ runs: fields(12, ref('Test')), flows: fields(40, ref('Test'), 'flow_') }), {
    Test: object({ any: { type: 'array', items: text }, like: text, is_null: { type: 'boolean' } }),
  });
  expect(describe()).toContain('field_11?: {any?: string[], like?: string, is_null?: boolean}');
  expect(describe()).toContain('such as "body.flows');
  expect(describe('body.flows.flow_39')).toContain('like?: string');
  expect(describe('flows.flow_39')).toBe(describe('body.flows.flow_39'));
  expect(() => describe('body.flow')).toThrow('Did you mean "flows"?');
});

test.each([
  ['fields', fields(400, text), /field_\d+(?=\?)/g],
  ['choices', { enum: many(400, (n) => `zone_${n}`) }, /zone_\d+/g],
  ['variants', { oneOf: many(400, (n) => object({ [`kind_${n}`]: text })) }, /kind_\d+/g],
])('paging by part reaches every one of 400 %s', (_, schema, pattern) => {
  const describe = describerOf(schema);
  const seen = [];
  for (let part = 'body'; part; ) {
    const page = describe(part);
    expect(countTokens(page)).toBeLessThanOrEqual(1000);
    seen.push(...page.match(pattern));
    part = /For more, part "(.+)"/.exec(page)?.[1];
  }
  expect(new Set(seen).size).toBe(400);
});

test('a required field is shown however many come before it', () => {
  const schema = { ...fields(400, text), required: ['field_399'] };
  expect(describerOf(schema)()).toContain('field_399: string');
});

const layers = Object.fromEntries(many(30, (n) => [`L${n}`, fields(30, ref(`L${(n + 1) % 30}`))]));
const unions = Object.fromEntries(many(30, (n) => [`L${n}`, { oneOf: many(30, () => ref(`L${(n + 1) % 30}`)) }]));
test.each([
  ['wide, deep and circular', ref('L0'), layers],
  ['unions of unions', ref('L0'), unions],
  ['long prose', fields(50, { ...text, description: 'Some more words. '.repeat(99) })],
  ['Chinese prose', fields(50, { ...text, description: '获取所有失败的运行记录'.repeat(30) })],
  ['random names', object(Object.fromEntries(many(300, (n) => [noise(n) + noise(n + 500), text])))],
  ['random choices', fields(8, { enum: many(99, (n) => btoa(noise(n) + noise(n + 500))) })],
])('a schema of %s is described within 1,000 tokens', (_, schema, schemas) => {
  const describe = describerOf(schema, schemas, {
    description: 'Word. '.repeat(999),
    responses: { 200: content(schema) },
  });
  expect(countTokens(describe())).toBeLessThanOrEqual(1000);
  expect(countTokens(describe('body'))).toBeLessThanOrEqual(1000);
});

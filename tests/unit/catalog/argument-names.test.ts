import { expect, test } from 'vitest';
import { argumentNames } from '../../../lib/openapi/describe.ts';
import { catalogOf } from '../../support/documents.ts';

function namesOf(post) {
  const { document, operations } = catalogOf({ '/jobs': { post } });
  return argumentNames(document, operations[0]);
}
const body = (schema) => ({ requestBody: { content: { 'application/json': { schema } } } });

test("required names come first, and the server's own fields and headers are left out", () => {
  const parameters = [
    { name: 'dry', in: 'query' },
    { name: 'trace', in: 'header' },
  ];
  const schema = { required: ['name'], properties: { id: { readOnly: true }, notes: {}, name: {} } };
  expect(namesOf({ parameters, ...body(schema) })).toBe('; query {dry?}; body {name, notes?}');
  expect(namesOf({})).toBe('');
});

test('a long list says that it is cut', () => {
  const properties = Object.fromEntries([...'abcdefghij'].map((name) => [name, {}]));
  expect(namesOf(body({ properties }))).toBe('; body {a?, b?, c?, d?, e?, f?, g?, h?, …}');
});

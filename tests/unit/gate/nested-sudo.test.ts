import { expect, test } from 'vitest';
import { consoleEffect } from '../../../lib/connections/console/calls/console-effect.ts';
import { loadCatalog } from '../../../lib/openapi/load.ts';

const object = (properties) => ({ type: 'object', properties });
const rights = object({ sudo: { type: 'boolean' }, impersonate: { type: 'string' } });
const user = object({
  sudo: { type: 'string' },
  settings: { $ref: '#/components/schemas/Rights' },
  hosts: { type: 'array', items: rights },
  teams: { type: 'object', additionalProperties: rights },
  labels: { type: 'object' },
  options: object({ sudo: { type: 'string', description: 'Perform the call as another user.' } }),
});
const taking = (schema, type = 'application/json') => ({
  post: {
    parameters: [{ name: 'filter', in: 'query', style: 'deepObject', schema: rights }],
    requestBody: { content: { [type]: { schema } } },
  },
});
const paths = {
  '/users': taking(user),
  '/form': taking(user, 'application/x-www-form-urlencoded'),
  '/several': taking({ type: 'array', items: rights }),
};
const catalog = loadCatalog(
  JSON.stringify({ openapi: '3.1.0', info: { title: 'Users' }, paths, components: { schemas: { Rights: rights } } }),
);

function bodySent(path, call, profile) {
  const reach = { session: { catalog, profile, installation: { id: 'users' } }, project: '' };
  const operation = catalog.operations.find((one) => one.path === path);
  return consoleEffect(reach, operation, call).request.call.body;
}

const SETTINGS = { settings: { sudo: true } };

test.each([SETTINGS, { hosts: [{ sudo: false }] }, { teams: { ops: { sudo: true } } }])(
  'a nested field named sudo that the schema declares is sent, however the body is given: %j',
  (body) => {
    for (const call of [{ body }, body, { body: JSON.stringify(body) }]) expect(bodySent('/users', call)).toEqual(body);
  },
);

test.each([
  ['at the top of the body', '/users', { body: { ...SETTINGS, sudo: 'root' } }],
  ['at the top of each item', '/several', { body: [{ sudo: true }] }],
  ['in the query', '/users', { body: SETTINGS, parameters: { query: { filter: { sudo: true } } } }],
  ['in a free-form map', '/users', { body: JSON.stringify({ labels: { sudo: 'root' } }) }],
  ['in another spelling', '/users', { body: { settings: { Sudo: true } } }],
  ['by another name', '/users', { body: { settings: { impersonate: 'root' } } }],
  ['where the document says what it does', '/users', { body: { options: { sudo: 'root' } } }],
  ['in a form', '/form', { body: SETTINGS }],
])('impersonation is refused %s', (_where, path, call) => {
  expect(() => bodySent(path, call)).toThrow('acts as someone else');
});

test('a profile that forbids sudo forbids the nested field too', () => {
  const profile = { forbiddenParameters: ['sudo'], operations: [] };
  expect(() => bodySent('/users', { body: SETTINGS }, profile)).toThrow('acts as someone else');
});

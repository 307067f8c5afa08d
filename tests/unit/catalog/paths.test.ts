import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { buildRequest } from '../../../lib/openapi/request.ts';
import { catalogOf, requestFor, text } from '../../support/documents.ts';

const inPath = (name, description) => ({ name, in: 'path', schema: text, description });
const ENCODED = 'The URL-encoded name';
const targetOf = (path, value, more = {}) => {
  const [, name] = /\{\W?(\w+)/.exec(path);
  const catalog = catalogOf({ [path]: { get: { parameters: [{ ...inPath(name), ...more }] } } });
  return requestFor(catalog, `GET ${path}`, { parameters: { path: { [name]: value } } }).target;
};

test.each([
  ['/branches/{name}', { description: ENCODED }, 'fix/labels', '/branches/fix%2Flabels'],
  ['/branches/{name}', { description: ENCODED }, 'fix%2Flabels', '/branches/fix%2Flabels'],
  ['/branches/{name}', { description: ENCODED }, '100%25', '/branches/100%2525'],
  ['/files/{path}', { description: ENCODED }, 'a/b.txt', '/files/a%2Fb.txt'],
  ['/images/{name}/tags', { description: 'If it has a slash, encode it twice' }, 'a/b', '/images/a%252Fb/tags'],
  ['/files/{path}', {}, 'a/b c.txt', '/files/a/b%20c.txt'],
  ['/files/{filePath}', {}, 'a/b.txt', '/files/a/b.txt'],
  ['/v1/{+name}/state', {}, 'a/b', '/v1/a/b/state'],
  ['/v1/{name:.*}', {}, 'a/b', '/v1/a/b'],
])('%s with %j writes %s as %s', (path, more, value, target) => {
  expect(targetOf(path, value, more)).toBe(target);
});

test.each(['/files/{name}', '/files/{path}/raw', '/files/{name:[a-z]+}'])('%s takes no slash', (path) => {
  expect(() => targetOf(path, 'a/b')).toThrow('must not hold a slash');
});

test("a file's path can be written into the route", () => {
  expect(requestFor(catalogOf({ '/files/{path}': { get: {} } }), 'GET /files/a/b.txt').target).toBe('/files/a/b.txt');
});

test("a value cannot spell the base of another operation's server", () => {
  const catalog = catalogOf({ '/{area}/{id}': { post: {} }, '/purge': { servers: [{ url: '/admin' }], post: {} } });
  expect(() => requestFor(catalog, 'POST /{area}/{id}', { area: 'admin', id: 'purge' })).toThrow('would reach');
});

test('an encoded slash passes beside shorter routes and catch-alls, unless decoding it would spell another', () => {
  const item = { parameters: [inPath('id', ENCODED)], get: {} };
  const catalog = catalogOf({
    '/projects/{id}': item,
    '/projects/{id}/issues': item,
    '/projects/{id}/raw/{path}': item,
  });
  const send = (route, path) => requestFor(catalog, route, { parameters: { path } }).target;
  expect(send('GET /projects/{id}/issues', { id: 'team/app' })).toBe('/projects/team%2Fapp/issues');
  expect(send('GET /projects/{id}/raw/{path}', { id: 'team/app', path: 'a/b' })).toBe('/projects/team%2Fapp/raw/a/b');
  for (const id of ['team/issues', 'team/app/issues', 'team/raw/a/b']) {
    expect(() => send('GET /projects/{id}', { id })).toThrow('would reach');
  }
});

const WORDS = ['runs', 'purge', 'files'];
const PLACES = { '{id}': undefined, '{name}': ENCODED, '{image}': 'Encode it twice', '{path}': undefined };
const template = fc
  .tuple(
    fc.constantFrom('runs', 'files'),
    fc.uniqueArray(fc.constantFrom(...WORDS, '{id}', '{name}', '{image}'), { maxLength: 3 }),
    fc.constantFrom('', '', '/{path}', '/{last}:purge'),
  )
  .map(([first, middle, last]) => `/${[first, ...middle].join('/')}${last}`);
const PIECES = [...WORDS, ...'PURGE p%75rge ｐurge :purge a / %2F %252f ／ \\ . .. %2e .json ; ? #'.split(' '), ' '];
const awkward = fc.array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 3 }).map((parts) => parts.join(''));
const word = fc.oneof(fc.constantFrom('a', ...WORDS), awkward);
const value = fc.oneof(
  fc.constant('a'),
  word,
  fc.array(word, { minLength: 2, maxLength: 3 }).map((parts) => parts.join('/')),
);

const decode = (path) =>
  path.replace(/(%[\da-f]{2})+/gi, (run) => Buffer.from(run.replaceAll('%', ''), 'hex').toString());
const reparse = (path) => decode(new URL(`http://console.test${path}`).pathname);
/** What stands between the browser and the router. Each is written without the code under test. */
const SERVERS = {
  'routes on the raw path': (path) => path,
  'decodes %2F': decode,
  'decodes twice': (path) => decode(decode(path)),
  'is behind a proxy that decodes and resolves dots': (path) => reparse(decode(path)),
  'drops matrix parameters': (path) => reparse(decode(path).replace(/;[^/]*/g, '')),
  'folds Unicode, case and backslashes': (path) => decode(path).normalize('NFKC').toLowerCase().replaceAll('\\', '/'),
  'takes a format suffix': (path) => decode(path).replace(/(?<=\w)\.json$/, ''),
};

/** The usual router: at each segment a fixed text beats a pattern, a pattern a value, and a value a catch-all. */
function route(templates, path) {
  const rank = (one) =>
    one
      .split('/')
      .map((part) => (part === '{path}' ? 3 : part.endsWith('}') ? 2 : part.includes('{') ? 1 : 0))
      .join('');
  const pattern = (one) => new RegExp(`^${one.replace('{path}', '.+').replace(/\{\w+\}/g, '[^/]+')}/?$`, 's');
  return templates
    .toSorted((a, b) => rank(a).localeCompare(rank(b)))
    .find((one) => pattern(one).test(path.replace(/\/+/g, '/')));
}

test('on any API and any kind of server, no path value reaches another operation', async () => {
  const unnamed = (one) => one.replace(/\{\w+\}/g, '{}');
  const api = fc.uniqueArray(template, { minLength: 4, maxLength: 12, selector: unnamed });
  const calls = fc.array(fc.record({ id: value, name: value, image: value, path: value, last: value }), {
    minLength: 6,
    maxLength: 6,
  });
  const tally = { sent: 0, withSlashes: 0, refused: 0 };
  const parameters = Object.entries(PLACES).map(([name, description]) => inPath(name.slice(1, -1), description));
  const holds = (templates, values) => {
    const catalog = catalogOf(Object.fromEntries(templates.map((one) => [one, { post: { parameters } }])));
    const plain = (one) => route(templates, one.replace(/\{\w+\}/g, 'z')) === one;
    for (const operation of catalog.operations.filter(({ path }) => path.includes('{') && plain(path))) {
      for (const path of values) {
        let target: string;
        try {
          ({ target } = buildRequest(operation, { parameters: { path } }, [], catalog));
        } catch (error) {
          expect(error.cause).toBe('bad_input');
          tally.refused++;
          continue;
        }
        tally.sent++;
        if (/%(25)?2F/.test(target)) tally.withSlashes++;
        const url = new URL(`http://console.test${target}`);
        expect(url.href).toBe(`http://console.test${target}`);
        for (const [server, rewrite] of Object.entries(SERVERS)) {
          const reached = route(templates, rewrite(url.pathname)) ?? operation.path;
          if (reached !== operation.path)
            throw new Error(`${target} reaches ${reached}, not ${operation.path}, if the server ${server}.`);
        }
      }
    }
  };
  await fc.assert(fc.property(api, calls, holds), { seed: 14, numRuns: 100 });
  for (const count of Object.values(tally)) expect(count).toBeGreaterThan(50);
});

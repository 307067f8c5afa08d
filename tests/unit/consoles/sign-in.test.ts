import { expect, test } from 'vitest';
import { attach, fakePage, jobsDocument, serveRoutes, status } from '../../support/console-site.ts';

const { changeConsole } = await import('../../../lib/connections/console/change-console.ts');
const { confirmSignOut } = await import('../../../lib/connections/console/sign-out.ts');
const { findStoredTokens } = await import('../../../lib/connections/console/credentials.ts');
const { database } = await import('../../../lib/store/database.ts');

const jwt = (claims) =>
  ['{"alg":"none"}', JSON.stringify(claims), 'x'].map((part) => Buffer.from(part).toString('base64url')).join('.');

async function start(storage, routes) {
  const site = await serveRoutes({ '/openapi.json': jobsDocument(), '/jobs': [], ...routes });
  const page = fakePage(`${site.url}/`, { storage });
  const attached = await attach(page);
  const authorization = async () => (await attached.send('GET', '/jobs')) && site.received.at(-1).headers.authorization;
  return { site, page, authorization, ...attached };
}

test("a token in the page's storage is offered by name, and used only once the person confirms it", async () => {
  const token = jwt({ sub: 'opérateur' });
  const storage = { theme: 'dark', 'oidc.user': JSON.stringify({ refresh_token: jwt({}), access_token: token }) };
  const { page, installation, open, authorization } = await start(storage);
  const offers = await findStoredTokens(page);
  expect(offers).toEqual([{ kind: 'storage', area: 'local', key: 'oidc.user', field: 'access_token' }]);
  expect(await authorization()).toBeUndefined();
  await changeConsole(installation, { kind: 'sign_in', signIn: offers[0] });
  expect(await authorization()).toBe(`Bearer ${token}`);
  expect(await (await open()).identify()).toEqual({ person: 'opérateur' });
  expect(await (await open()).credentialValues()).toEqual([token]);
  expect(JSON.stringify(await Promise.all(database.tables.map((table) => table.toArray())))).not.toContain(token);
});

test("the page's token is followed as it changes, outlives the tab, and ends with the page's sign-in", async () => {
  const { page, installation, authorization } = await start({ token: '"first"' });
  await changeConsole(installation, { kind: 'sign_in', signIn: { kind: 'storage', area: 'local', key: 'token' } });
  expect(await authorization()).toBe('Bearer first');
  page.storage.token = 'Bearer second';
  expect(await authorization()).toBe('Bearer second');
  page.gone = true;
  expect(await authorization()).toBe('Bearer second');
  page.gone = false;
  delete page.storage.token;
  await expect(authorization()).rejects.toMatchObject({ cause: 'signed_out' });
  page.gone = true;
  await expect(authorization()).rejects.toMatchObject({ cause: 'signed_out' });
});

test('a pasted token goes only to the origin that it was saved for', async () => {
  const other = await serveRoutes({ '*': [] });
  const { current, authorization, send } = await start();
  const change = async (input) => changeConsole(await current(), input);
  await expect(change({ kind: 'token', token: 'two\nlines' })).rejects.toThrow('one line');
  await change({ kind: 'token', token: ' abc123\r\n' });
  expect(await authorization()).toBe('Bearer abc123');
  await change({ kind: 'api_base', url: other.url });
  await change({ kind: 'consent', origin: other.url, allowed: true });
  await expect(send('GET', '/jobs')).rejects.toThrow('needs a personal token');
  expect(other.received).toEqual([]);
});

test("with no profile, the document's own who-am-I names the person, and a sign-out after a press is confirmed", async () => {
  const document = jobsDocument({ paths: { '/users/me': { get: {} } } });
  const { site, page, installation, open } = await start(
    {},
    { '/openapi.json': document, '/users/me': { id: 4, login: 'operator' } },
  );
  expect(await (await open()).identify()).toEqual({ person: 'operator' });
  site.routes['/users/me'] = status(401);
  expect(await confirmSignOut(installation, page)).toBe('operator');
  // The sign-in has already ended, as after an expiry, so a further press signs nobody out.
  expect(await confirmSignOut(installation, page)).toBeUndefined();
});

test('a pasted token goes in the header that the document names', async () => {
  const components = { securitySchemes: { key: { type: 'apiKey', in: 'header', name: 'X-Api-Key' } } };
  const { site, installation, authorization } = await start({}, { '/openapi.json': jobsDocument({ components }) });
  await changeConsole(installation, { kind: 'token', token: 'abc123' });
  expect(await authorization()).toBeUndefined();
  expect(site.received.at(-1).headers['x-api-key']).toBe('abc123');
});

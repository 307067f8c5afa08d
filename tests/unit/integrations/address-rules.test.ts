import { expect, test } from 'vitest';
import { checkAddress, checkAnswerer, wasGiven } from '../../../lib/connections/web/address-rules.ts';
import { searchServiceOf, webSettings } from '../../../lib/domain/web.ts';

// These are pure checks: nothing here is ever requested.
const rules = (webAccess, ...webDomains) => ({ webAccess, webDomains, installations: [] });

test.each(
  `127.0.0.1 127.1 2130706433 0x7f000001 0177.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 224.0.0.1
  [::1] [::] [::ffff:127.0.0.1] [::127.0.0.1] [fd00::1] [fe80::1] [64:ff9b::a00:1] [2002:a00:1::] ①②⑦.0.0.1
  localhost LOCALHOST. a.localhost intranet wiki.internal printer.local nas.home.arpa api.default.svc`.split(/\s+/),
)('%s is private, and refused even where any page may be opened', (host) => {
  expect(() => checkAddress(`http://${host}/`, rules('any', 'example.com'))).toThrow('private address');
});

test.each([
  'file:///notes.txt',
  'javascript:void 0',
  'data:text/plain,x',
  'ftp://example.com/',
  'chrome://settings',
  '',
])('"%s" is not a web address', (address) =>
  expect(() => checkAddress(address, rules('any'))).toThrow('Only http and https'),
);

test('a listed domain covers its subdomains, and nothing that only looks like it', () => {
  const listed = rules('listed', 'example.com', 'wiki.internal:8443');
  for (const address of ['https://example.com', 'http://Docs.Example.com.:81/a', 'https://wiki.internal:8443/']) {
    expect(checkAddress(address, listed).href).toBe(new URL(address).href);
  }
  for (const address of [
    'badexample.com',
    'example.com.other.test',
    'example.com@other.test',
    'other.test\\.example.com',
    'wiki.internal',
  ]) {
    expect(() => checkAddress(`https://${address}/`, listed), address).toThrow('Nothing was sent');
  }
});

test.each(['search_only', 'off'])('under "%s" not even a listed page opens', (mode) => {
  expect(() => checkAddress('https://example.com', rules(mode, 'example.com'))).toThrow('turned off');
});

test('an address gets its scheme, loses its fragment, and has a limit', () => {
  expect(checkAddress(' example.com/a#b', rules('any')).href).toBe('https://example.com/a');
  expect(() => checkAddress(`https://example.com/${'a'.repeat(2000)}`, rules('any'))).toThrow('2000 characters');
});

test.each([
  'ops.example.com/studio/x',
  'OPS.example.com./studio',
  'ops.example.com//api/%6aobs',
  'api.example.com/v1/jobs',
])("%s is on a console's own site, and is not opened as a page", (address) => {
  const installations = [{ id: 'https://ops.example.com/studio', apiBase: 'https://api.example.com/v1' }];
  for (const scheme of ['http', 'https'])
    expect(() => checkAddress(`${scheme}://${address}`, { ...rules('any', 'example.com'), installations })).toThrow(
      'its operations',
    );
});

test('a public name that answers from a private address is not read, unless the name or that address is listed', () => {
  const url = new URL('https://example.com/');
  for (const ip of ['10.0.0.5', '::1']) expect(() => checkAnswerer(url, ip, rules('any'))).toThrow('private address');
  for (const listed of ['example.com', '10.0.0.5'])
    expect(() => checkAnswerer(url, '10.0.0.5', rules('any', listed))).not.toThrow();
  expect(() => checkAnswerer(url, '93.184.215.14', rules('any'))).not.toThrow();
});

test('a domain list as people paste it works like a clean one, and a wrong entry is named', () => {
  const typed = webSettings.webDomains.parse([
    '\ufeffHTTPS://Docs.Example.com/guide\r',
    '',
    ' *.one.test, two.test; .bücher.test ',
  ]);
  for (const host of ['docs.example.com', 'a.one.test', 'two.test', 'xn--bcher-kva.test']) {
    expect(checkAddress(host, rules('listed', ...typed)).host).toBe(host);
  }
  expect(() => checkAddress('example.com', rules('listed', ...typed))).toThrow('not among');
  expect(webSettings.webDomains.safeParse(['*']).error.issues[0].message).toContain('"*" is not a domain');
});

test.each(['https://s.test', 'https://s.test/', 'https://s.test/search?q=a'])(
  'the search address %s means the instance',
  (searchUrl) => {
    expect(searchServiceOf({ searchProvider: 'searxng', searchUrl }).url).toBe('https://s.test');
  },
);

test('only the exact address that the person typed counts as given', () => {
  const message = { type: 'message', text: 'See (https://a.test/x?id=1), [this](https://b.test/w_(x)) or c.test/p.' };
  const given = (address, event = message) => wasGiven(new URL(address), [event]);
  expect(['https://a.test/x?id=1', 'https://b.test/w_(x)', 'https://c.test/p'].map((one) => given(one))).toEqual([
    true,
    true,
    true,
  ]);
  expect(
    ['https://a.test/x', 'https://a.test/x?id=12', 'https://a.test/', 'https://d.c.test/p'].filter((one) => given(one)),
  ).toEqual([]);
  expect(given('https://c.test/p', { ...message, agentId: 'a sub-agent' })).toBe(false);
});

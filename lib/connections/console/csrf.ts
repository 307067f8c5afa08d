import { jsonIn } from '../../domain/json.ts';
import type { Csrf } from '../../profiles/schema/attachment.ts';
import { readCookie, tokenHeaders } from './credentials.ts';
import { exchangePatiently, textOf } from './exchange.ts';
import { pick } from './pick.ts';
import { addressOf, askBriefly, type Site } from './site.ts';

type HeaderValues = Record<string, string>;

const CONVENTIONS: Csrf[] = [
  { cookie: 'XSRF-TOKEN', header: 'X-XSRF-TOKEN' }, // Angular, Axios, Laravel, Spring
  { cookie: 'csrftoken', header: 'X-CSRFToken' }, // Django
  { cookie: 'csrf_access_token', header: 'X-CSRF-Token' }, // Flask-JWT-Extended
  { cookie: 'csrf_token', header: 'X-CSRF-Token' },
  { cookie: 'CSRF-TOKEN', header: 'X-CSRF-Token' },
  { cookie: '_csrf', header: 'X-CSRF-Token' }, // Echo, Fastify
  { meta: '_csrf', header: 'X-CSRF-Token' }, // Spring
  { meta: 'csrf-token', header: 'X-CSRF-Token' }, // Rails, Laravel, Phoenix
];
const ISSUED_TOKEN_LIFE_MS = 5 * 60_000;

const issued = new Map<string, { headers: Promise<HeaderValues>; at: number }>();

export function forgetCsrfToken({ installation }: Site): void {
  issued.delete(installation.id);
}

async function fetchToken(site: Site, csrf: Csrf, path: string, token: string | undefined): Promise<HeaderValues> {
  const client = crypto.randomUUID();
  const url = addressOf(site, path.replace('{{client}}', client));
  const answer = await exchangePatiently(url, { headers: tokenHeaders(site, url, token) });
  // A console whose protection is off refuses to hand one out.
  const value = answer.ok ? pick(jsonIn(textOf(answer)), csrf.value ?? '@') : undefined;
  return value ? { [csrf.header]: value, ...(csrf.clientHeader && { [csrf.clientHeader]: client }) } : {};
}

async function issuedHeaders(site: Site, csrf: Csrf, path: string, token: string | undefined): Promise<HeaderValues> {
  let entry = issued.get(site.installation.id);
  if (!entry || Date.now() - entry.at > ISSUED_TOKEN_LIFE_MS) {
    entry = { headers: fetchToken(site, csrf, path, token), at: Date.now() };
    issued.set(site.installation.id, entry);
    entry.headers.catch(() => forgetCsrfToken(site));
  }
  return entry.headers;
}

async function readValue(site: Site, url: string, { cookie, meta }: Csrf): Promise<string | null | undefined> {
  if (cookie) return (await readCookie(url, cookie))?.replace(/%[2-7][\da-f]/gi, decodeURIComponent);
  const element = { selector: `meta[name=${JSON.stringify(meta)}]`, attribute: 'content' };
  return (await askBriefly(site, (page) => page.ask('read_element', element)))?.value;
}

/** The headers with which the console's own page would prove that a request is not forged. */
export async function csrfHeaders(site: Site, url: string, token: string | undefined): Promise<HeaderValues> {
  const csrf = site.profile?.csrf;
  if (csrf?.path) return issuedHeaders(site, csrf, csrf.path, token);
  const found = await Promise.all(
    (csrf ? [csrf] : CONVENTIONS).map(async (one) => [one.header, await readValue(site, url, one)]),
  );
  return Object.fromEntries(found.filter(([, value]) => value));
}

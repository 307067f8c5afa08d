import { Failure } from '../../domain/failure.ts';
import { loadCatalog, loadLinkedCatalog, MAX_DOCUMENT_BYTES } from '../../openapi/load.ts';
import type { Catalog } from '../../openapi/operation.ts';
import { readToken, tokenHeaders } from './credentials.ts';
import { type Answer, type ExchangeOptions, isHtml, textOf } from './exchange.ts';
import { redirectTarget } from './redirects.ts';
import { mayReach, type Site } from './site.ts';
import { look, requireServed } from './transport.ts';

const QUOTED = String.raw`\s*["'\x60]([^"'\x60\s]{1,500})["'\x60]`;
/** How Swagger UI, ReDoc, RapiDoc, Scalar and Stoplight Elements are told their document. */
const DOCUMENT = new RegExp(
  String.raw`(?:\b(?:url|configUrl|specUrl)["']?\s*:|\b(?:spec-url|data-url|data-source|apiDescriptionUrl)\s*=|Redoc\.init\()${QUOTED}`,
  'gi',
);
const VIEWER = /swagger|redoc|rapi-?doc|scalar|elements-api/i;
const INITIALIZER = /\bsrc\s*=\s*["']([^"']{0,300}swagger-initializer\.js)/gi;
const LINK = new RegExp(String.raw`\bhref\s*=${QUOTED}`, 'gi');
const ABOUT_THE_API = /(swagger|openapi|redoc|api-?docs?)(-?ui)?(\/|\/index\.html|\.html|[\w.]{0,80}\.(json|ya?ml))?$/i;
/** What Swagger UI shows until somebody configures it. */
const PLACEHOLDER_HOST = /^petstore\d*\.swagger\.io$/;
const MAX_LEADS = 6;

function addresses(text: string, pattern: RegExp, pageUrl: string): URL[] {
  return [...text.matchAll(pattern)]
    .flatMap(([, found = '']) => URL.parse(found.replaceAll('&amp;', '&').replaceAll('\\/', '/'), pageUrl) ?? [])
    .filter(({ protocol, hostname }) => /^https?:$/.test(protocol) && !PLACEHOLDER_HOST.test(hostname));
}

/** Where an API viewer's page, initializer script or configuration says that its document is. */
export function viewerLeads(text: string, pageUrl: string): string[] {
  if (!VIEWER.test(text)) return [];
  const leads = [...addresses(text, DOCUMENT, pageUrl), ...addresses(text, INITIALIZER, pageUrl)];
  return [...new Set(leads.map(({ href }) => href))].slice(0, MAX_LEADS);
}

/** A console page's own links to its API's documentation. */
export function documentationLinks(html: string, pageUrl: string): string[] {
  const { origin } = new URL(pageUrl);
  const links = addresses(html, LINK, pageUrl).filter(
    (url) => url.origin === origin && ABOUT_THE_API.test(url.pathname),
  );
  return [...new Set(links.map(({ href }) => href))].slice(0, MAX_LEADS);
}

const DOCUMENT_TIMEOUT_MS = 30_000;

/** A document that is there and cannot be read, which a search must not report as missing. */
export class RefusedDocument extends Failure {
  constructor(url: string, reason: string) {
    super('no_document', `The document at ${url} cannot be used. ${reason}`);
  }
}

const MAX_REDIRECTS = 3;
const SIGNS_IN_OR_OUT = /(sign|log)[-_]?(in|on|out|off)|oauth|saml|sso/i;

/** Follows redirects on the same origin. One that ends at anything but a file or a viewer stays a redirect. */
async function lookThrough(site: Site, url: string, options: ExchangeOptions): Promise<Answer> {
  const first = await look(site, url, options);
  let answer = first;
  for (let hops = 0; answer.status === 0 && hops < MAX_REDIRECTS; hops++) {
    const headers = tokenHeaders(site, answer.url, await readToken(site));
    const target = await redirectTarget(answer.url, answer, { ...options, headers });
    const { origin, host } = new URL(url);
    // A server behind a proxy that adds TLS names itself by http.
    if (target?.host !== host || SIGNS_IN_OR_OUT.test(target.pathname)) break;
    answer = await look(site, origin + target.pathname + target.search, options);
  }
  return answer.ok && (!isWebPage(answer) || VIEWER.test(textOf(answer))) ? answer : first;
}

export async function fetchDocument(site: Site, url: string): Promise<Answer> {
  // `no-cache` asks the server each time, but lets it answer that nothing has changed.
  const options = { maxBytes: MAX_DOCUMENT_BYTES, timeoutMs: DOCUMENT_TIMEOUT_MS, cache: 'no-cache' } as const;
  const answer = await lookThrough(site, url, options).catch((error) => {
    const isTooLarge = error instanceof Failure && error.cause === 'refused';
    throw isTooLarge ? new RefusedDocument(url, error.message) : error;
  });
  if (requireServed(site, answer).ok) return answer;
  throw new Failure('no_document', `${url} answers HTTP ${answer.status}, not an OpenAPI document.`);
}

/** Some servers call a document HTML, and many answer every unknown address with their app. */
export function isWebPage(answer: Answer): boolean {
  return isHtml(answer) && textOf(answer).trimStart().startsWith('<');
}

/** Fetches the files that the document refers to, on the origins that the person has allowed. */
export async function buildCatalog(site: Site, text: string, url?: string): Promise<Catalog> {
  if (!url) return loadCatalog(text);
  return loadLinkedCatalog(text, url, async (address) => {
    const answer = await fetchDocument(site, address).catch(() => undefined);
    return answer && !isWebPage(answer) ? textOf(answer) : undefined;
  });
}

/** With no `catalog`, the document is on an origin that the person has yet to allow. */
export interface FoundDocument {
  url: string;
  catalog?: Catalog;
}

/** From a viewer's page to its initializer, to its configuration, to the document. */
const MAX_HOPS = 3;
const NAMES_ITS_FORMAT = /\b(openapi|swagger|swaggerVersion)["']?\s*:\s*["']?\d/;

export const DOCUMENT_PATHS = [
  ...['', '/api', '/api/v1'].flatMap((folder) => [`${folder}/openapi.json`, `${folder}/swagger.json`]),
  ...['/openapi.yaml', '/api/openapi.yaml', '/swagger.yaml', '/.well-known/openapi.json'],
  ...['/v3/api-docs', '/v2/api-docs', '/q/openapi'], // Spring, Quarkus
  ...['/swagger/v1/swagger.json', '/openapi/v1.json', '/swagger/doc.json'], // ASP.NET, swaggo
  ...['/api/schema/', '/api-json', '/docs-json', '/documentation/json'], // Django REST framework, NestJS, Fastify
];
/** Rarer names, which are tried in each of these folders and in those that the console is known to call. */
export const DOCUMENT_NAMES = ['openapi.json', 'openapi', '_openapi', 'spec', 'spec.json', 'schema', 'schema.json'];
export const DOCUMENT_FOLDERS = ['', '/api', '/api/v1', '/api/v2'];
export const VIEWER_PATHS = [
  ...['/docs', '/docs/', '/api/docs', '/api/docs/', '/redoc', '/api-docs', '/api-docs/'],
  ...['/swagger', '/swagger/', '/swagger/index.html', '/swagger-ui/index.html'],
];

/** The document at an address, or the one that a viewer there shows. Throws a failure that names the cause. */
export async function documentAt(site: Site, url: string, hops = 0): Promise<FoundDocument> {
  if (!(await mayReach(site.installation, url))) return { url };
  const answer = await fetchDocument(site, url);
  const text = textOf(answer);
  try {
    if (!isWebPage(answer)) return { url, catalog: loadCatalog(text, { url }) };
    throw new Failure('no_document', `${url} is a web page that names no OpenAPI document.`);
  } catch (error) {
    const leads = hops < MAX_HOPS && !/["']?paths["']?\s*:/.test(text) ? viewerLeads(text, answer.url) : [];
    const found = await firstDocument(site, leads, hops + 1);
    if (found) return found;
    const isDocument = !isWebPage(answer) && !/\.m?js$/.test(new URL(url).pathname) && NAMES_ITS_FORMAT.test(text);
    throw isDocument && error instanceof Failure ? new RefusedDocument(url, error.message) : error;
  }
}

/** Asks for all at once, and takes the first in the list's order. Throws if the only documents there are refused. */
export async function firstDocument(site: Site, urls: string[], hops = 0): Promise<FoundDocument | undefined> {
  const attempts = [...new Set(urls)].map((url) =>
    documentAt(site, url, hops).catch((error) => (error instanceof RefusedDocument ? error : undefined)),
  );
  let elsewhere: FoundDocument | undefined;
  let refused: RefusedDocument | undefined;
  for (const attempt of attempts) {
    const found = await attempt;
    if (found instanceof RefusedDocument) refused ??= found;
    else if (found?.catalog) return found;
    else elsewhere ??= found;
  }
  if (refused && !elsewhere) throw refused;
  return elsewhere;
}

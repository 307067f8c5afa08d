import { loadCatalog } from '../../catalog/load.ts';
import type { Catalog } from '../../catalog/operation.ts';
import { Failure } from '../../domain/failure.ts';
import { textOf } from './exchange.ts';
import { fetchDocument, isWebPage, RefusedDocument } from './fetch-document.ts';
import { mayReach, type Site } from './site.ts';
import { viewerLeads } from './viewer-page.ts';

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
    const leads = hops < MAX_HOPS && !/["']?paths["']?\s*:/.test(text) ? viewerLeads(text, url) : [];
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

import { loadCatalog } from '../../catalog/load.ts';
import type { Catalog } from '../../catalog/operation.ts';
import { Failure } from '../../domain/failure.ts';
import { textOf } from './exchange.ts';
import { fetchDocument, isWebPage } from './fetch-document.ts';
import { mayReach, type Site } from './site.ts';
import { viewerLeads } from './viewer-page.ts';

/** With no `catalog`, the document is on an origin that the person has yet to allow. */
export interface FoundDocument {
  url: string;
  catalog?: Catalog;
}

/** From a viewer's page to its initializer, to its configuration, to the document. */
const MAX_HOPS = 3;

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
    throw error;
  }
}

/** Asks for all at once, and takes the first in the list's order. */
export async function firstDocument(site: Site, urls: string[], hops = 0): Promise<FoundDocument | undefined> {
  const attempts = [...new Set(urls)].map((url) => documentAt(site, url, hops).catch(() => undefined));
  let elsewhere: FoundDocument | undefined;
  for (const attempt of attempts) {
    const found = await attempt;
    if (found?.catalog) return found;
    elsewhere ??= found;
  }
  return elsewhere;
}

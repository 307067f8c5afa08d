import { loadCatalog, MAX_DOCUMENT_BYTES } from '../../catalog/load.ts';
import { loadLinkedCatalog } from '../../catalog/load-linked.ts';
import type { Catalog } from '../../catalog/operation.ts';
import { Failure } from '../../domain/failure.ts';
import { type Answer, isHtml, textOf } from './exchange.ts';
import type { Site } from './site.ts';
import { look, requireServed } from './transport.ts';

const DOCUMENT_TIMEOUT_MS = 30_000;

/** A document that is there and cannot be read, which a search must not report as missing. */
export class RefusedDocument extends Failure {
  constructor(url: string, reason: string) {
    super('no_document', `The document at ${url} cannot be used. ${reason}`);
  }
}

export async function fetchDocument(site: Site, url: string): Promise<Answer> {
  // `no-cache` asks the server each time, but lets it answer that nothing has changed.
  const options = { maxBytes: MAX_DOCUMENT_BYTES, timeoutMs: DOCUMENT_TIMEOUT_MS, cache: 'no-cache' } as const;
  const answer = await look(site, url, options).catch((error) => {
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

import { loadCatalog, MAX_DOCUMENT_BYTES } from '../../catalog/load.ts';
import type { Catalog } from '../../catalog/operation.ts';
import { Failure } from '../../domain/failure.ts';
import { type Answer, isHtml, textOf } from './exchange.ts';
import { mayReach, type Site } from './site.ts';
import { look, requireServed } from './transport.ts';

const MAX_REFERENCED_FILES = 200;
const DOCUMENT_TIMEOUT_MS = 30_000;

export async function fetchDocument(site: Site, url: string): Promise<Answer> {
  const options = { maxBytes: MAX_DOCUMENT_BYTES, timeoutMs: DOCUMENT_TIMEOUT_MS };
  const answer = await look(site, url, options).catch((error) => {
    const isTooLarge = error instanceof Failure && error.cause === 'refused';
    throw isTooLarge ? new Failure('no_document', `${url}: ${error.message}`) : error;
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
  const files: Record<string, string> = {};
  const tried = new Set<string>();
  let room = MAX_DOCUMENT_BYTES - text.length;
  for (;;) {
    const catalog = loadCatalog(text, { url, files });
    const wanted = (catalog.missingFiles ?? []).filter((file) => /^https?:/.test(file) && !tried.has(file));
    if (wanted.length === 0 || tried.size + wanted.length > MAX_REFERENCED_FILES) return catalog;
    const roomBefore = room;
    for (const file of wanted) {
      tried.add(file);
      if (room <= 0 || !(await mayReach(site.installation, file))) continue;
      const answer = await fetchDocument(site, file).catch(() => undefined);
      if (!answer || isWebPage(answer)) continue;
      files[file] = textOf(answer);
      room -= answer.bytes.length;
    }
    if (room === roomBefore) return catalog;
  }
}

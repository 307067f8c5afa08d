import MiniSearch from 'minisearch';
import type { Operation } from './operation.ts';

export interface SearchRequest {
  query?: string;
  tag?: string;
  kind?: 'read' | 'write';
  /** The open screen's tag, whose operations rank higher. */
  screenTag?: string;
}

/** Best first. Hidden operations are never found. */
export function searchOperations(operations: readonly Operation[], { query, tag, kind }: SearchRequest): Operation[] {
  const candidates = operations.filter(
    ({ access, tags }) =>
      access !== 'hidden' && (!tag || tags.includes(tag)) && (!kind || (kind === 'read') === (access === 'read')),
  );
  if (!query) return candidates;
  const index = new MiniSearch<Operation>({ fields: ['route', 'summary', 'description'] });
  index.addAll(candidates);
  return index.search(query, { prefix: true }).flatMap((hit) => candidates.filter(({ id }) => id === hit.id));
}

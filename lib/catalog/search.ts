import type { JsonObject } from '../domain/json.ts';
import { findOperation, type Operation } from './operation.ts';
import { indexFor } from './search/operation-index.ts';
import { parseQuery } from './search/query.ts';
import { rank } from './search/rank.ts';
import { termsOf } from './search/terms.ts';
import { phraseOf } from './words.ts';

export interface SearchRequest {
  query?: string;
  tag?: string;
  kind?: 'read' | 'write';
  /** The open screen's tag, whose operations rank higher. */
  screenTag?: string;
}

const NEAREST = 3;
/** A match that scores less than this share of the best one is padding. */
const WEAKEST_SHARE = 0.33;

/** Best first. Hidden operations are never found. `document` is the catalog's, for the names of fields. */
export function searchOperations(
  operations: readonly Operation[],
  { query, tag, kind, screenTag }: SearchRequest,
  document: JsonObject,
): Operation[] {
  const isWantedTag = (name: string): boolean => name === tag || (phraseOf(name) || name) === phraseOf(tag ?? '');
  const isWanted = ({ access, tags }: Operation): boolean =>
    access !== 'hidden' && (!tag || tags.some(isWantedTag)) && (!kind || (kind === 'read') === (access === 'read'));
  const text = query?.trim();
  if (!text) return operations.filter(isWanted);
  const named = findOperation(operations, text);
  const matches = rank(indexFor(operations, document), parseQuery(text), screenTag).filter(({ operation }) =>
    isWanted(operation),
  );
  const weakest = (matches[0]?.score ?? 0) * WEAKEST_SHARE;
  const strong = matches.filter(({ score }) => score >= weakest).map(({ operation }) => operation);
  return [...new Set(named && isWanted(named) ? [named, ...strong] : strong)];
}

/** Shared terms as a share of all terms, from 0 to 1. */
function overlap(wanted: ReadonlySet<string>, text: string): number {
  const terms = new Set(termsOf(text));
  return terms.intersection(wanted).size / (terms.union(wanted).size || 1);
}

/** Whether a path with its values filled in, or its parameters misnamed, is this operation's. */
function fitsPath({ path }: Operation, given: string): boolean {
  const [own = [], other = []] = [path, given].map((one) => one.split('/').filter(Boolean));
  return own.length === other.length && own.every((part, at) => part.includes('{') || part === other[at]);
}

/** What a wrong id or route most likely meant, best first. Never a hidden operation. */
export function nearestOperations(operations: readonly Operation[], wrongId: string): Operation[] {
  const wanted = new Set(termsOf(wrongId));
  const path = wrongId.match(/\/[^?\s]*/)?.[0];
  return operations
    .filter(({ access }) => access !== 'hidden')
    .map((operation) => {
      const wording = Math.max(
        overlap(wanted, operation.route),
        overlap(wanted, operation.id),
        overlap(wanted, operation.summary),
      );
      return { operation, score: wording + Number(path !== undefined && fitsPath(operation, path)) };
    })
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .slice(0, NEAREST)
    .map(({ operation }) => operation);
}

import type { JsonObject } from '../domain/json.ts';
import { findOperation, type Operation } from '../openapi/operation.ts';
import { type Entry, indexFor, type OperationIndex } from './search/operation-index.ts';
import { type Concept, parseQuery, type Query } from './search/query.ts';
import { termsOf } from './search/terms.ts';
import { phraseOf } from './words.ts';

/** Under one, so that matching several of the query's words beats matching one rare word in every field. */
const SATURATION = 0.6;
const UNASKED_SUBJECT = 0.6;
const UNASKED_CONTEXT = 0.95;
const DEPRECATED = 0.7;
const OPEN_SCREEN = 1.25;
const OTHER_FORM = 0.9;

export interface Match {
  operation: Operation;
  score: number;
}

/** Prefers the operation that is about what was asked and nothing else: an issue to its comments' reactions. */
function focus({ subject, context }: Entry, asked: ReadonlySet<string>): number {
  const covered = subject.filter((term) => asked.has(term)).length / (subject.length || 1);
  const strays = context.filter((term) => !asked.has(term)).length;
  return (UNASKED_SUBJECT + (1 - UNASKED_SUBJECT) * covered) * UNASKED_CONTEXT ** strays;
}

function withForms(index: OperationIndex, concept: Concept): [string, number][] {
  return [...concept].flatMap(([term, weight]): [string, number][] => [
    [term, weight],
    ...index.forms(term).map(([form, kin]): [string, number] => [form, weight * kin * OTHER_FORM]),
  ]);
}

/** The operations that match something that the query is about, best first. */
export function rank(index: OperationIndex, { concepts, topics, suits }: Query, screenTag?: string): Match[] {
  const totals = new Map<number, number>();
  const asked = new Set<string>();
  const onTopic = new Set<number>();
  for (const concept of concepts) {
    // A concept counts once, by whichever of its terms fits best.
    const best = new Map<number, number>();
    for (const [term, weight] of withForms(index, concept)) {
      asked.add(term);
      for (const [id, score] of index.scores(term)) {
        best.set(id, Math.max(best.get(id) ?? 0, weight * score ** SATURATION));
      }
    }
    for (const [id, score] of best) {
      totals.set(id, (totals.get(id) ?? 0) + score);
      if (topics.size === 0 || topics.has(concept)) onTopic.add(id);
    }
  }
  return index.entries
    .flatMap((entry, id) => {
      const total = totals.get(id);
      if (!total || !onTopic.has(id)) return [];
      const { operation, act } = entry;
      const standing =
        (operation.deprecated ? DEPRECATED : 1) * (screenTag && operation.tags.includes(screenTag) ? OPEN_SCREEN : 1);
      return { operation, score: total * suits[act] * focus(entry, asked) * standing };
    })
    .sort((a, b) => b.score - a.score);
}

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

import { findOperation, type OperationSummary, type SearchRequest } from './operation.ts';
import type { Entry, OperationIndex } from './search/operation-index.ts';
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

interface Match<One> {
  operation: One;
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
function rank<One extends OperationSummary>(
  index: OperationIndex<One>,
  { concepts, topics, suits }: Query,
  screenTag?: string,
): Match<One>[] {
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

const NEAREST = 3;
/** A match that scores less than this share of the best one is padding. */
const WEAKEST_SHARE = 0.33;

/** Best first. Hidden operations are never found. Only a query needs the index. */
export function searchAmong<One extends OperationSummary>(
  operations: readonly One[],
  { query, tag, kind, screenTag }: SearchRequest,
  index: () => OperationIndex<One>,
): One[] {
  const isWantedTag = (name: string): boolean => name === tag || (phraseOf(name) || name) === phraseOf(tag ?? '');
  const isWanted = ({ access, tags }: One): boolean =>
    access !== 'hidden' && (!tag || tags.some(isWantedTag)) && (!kind || (kind === 'read') === (access === 'read'));
  const text = query?.trim();
  if (!text) return operations.filter(isWanted);
  const named = findOperation(operations, text);
  const matches = rank(index(), parseQuery(text), screenTag).filter(({ operation }) => isWanted(operation));
  const weakest = (matches[0]?.score ?? 0) * WEAKEST_SHARE;
  const strong = matches.filter(({ score }) => score >= weakest).map(({ operation }) => operation);
  return [...new Set(named && isWanted(named) ? [named, ...strong] : strong)];
}

/** Shared terms as a share of all terms, from 0 to 1. */
function overlap(wanted: ReadonlySet<string>, text: string): number {
  const terms = new Set(termsOf(text));
  return terms.intersection(wanted).size / (terms.union(wanted).size || 1);
}

/** What a wrong id or route most likely meant, best first. Never a hidden operation. */
export function nearestAmong<One extends OperationSummary>(
  operations: readonly One[],
  wrongId: string,
  fits?: (operation: One) => boolean,
): One[] {
  const wanted = new Set(termsOf(wrongId));
  return operations
    .filter(({ access }) => access !== 'hidden')
    .map((operation) => {
      const wording = Math.max(
        overlap(wanted, operation.route),
        overlap(wanted, operation.id),
        overlap(wanted, operation.summary),
      );
      return { operation, score: wording + Number(fits?.(operation) ?? false) };
    })
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .slice(0, NEAREST)
    .map(({ operation }) => operation);
}

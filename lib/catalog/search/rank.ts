import type { Operation } from '../operation.ts';
import type { Entry, OperationIndex } from './operation-index.ts';
import type { Concept, Query } from './query.ts';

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

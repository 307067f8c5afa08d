import MiniSearch from 'minisearch';
import type { JsonObject } from '../../domain/json.ts';
import type { OperationSummary } from '../operation.ts';
import { payloadFields } from '../schema/payload.ts';
import type { Wording } from '../wording.ts';
import type { Act } from './query.ts';
import { isEnglish, kinship, termsOf } from './terms.ts';

/** What an operation is found by, beside its summary. */
export interface Indexed extends Wording {
  /** What its connection knows it to do, whatever its words say. */
  does?: 'delete' | 'update';
  /** The names in its arguments, and in its result. */
  inputs: string;
  outputs: string;
}

export interface Entry<One = OperationSummary> {
  operation: One;
  act: Act;
  /** The terms of what the operation is about: its last segment. */
  subject: string[];
  /** The terms of its other segments. */
  context: string[];
}

export interface OperationIndex<One = OperationSummary> {
  entries: Entry<One>[];
  /** The document's other forms of a term, each with how sure that is. */
  forms(term: string): [string, number][];
  /** Each entry's score for a term, by the entry's position. */
  scores(term: string): Map<number, number>;
}

const BOOST = { subject: 2, sentence: 1.5, path: 1, name: 0.7, tags: 0.7, description: 0.6, inputs: 0.7, outputs: 0.3 };
const DESCRIPTION_LENGTH = 400;
export const MAX_FIELDS = 60;
const MIN_PARTIAL_LENGTH = 4;
const ENGLISH_SHARE = 0.5;
/** A last segment that only says how a collection is read or written. The subject is the one before. */
const MANNER = /^(filter|search|list|paginate|create|update|json|v|bulk|by \w+)$/;

function actOf({ access }: OperationSummary, { does, last, sentence, endsInId }: Indexed): Act {
  if (access === 'read') return endsInId ? 'get' : 'list';
  if (does === 'delete' || /\b(delete|remove|prune|purge)\b/.test(last)) return 'delete';
  if (/^(create|add)/.test(sentence) || last === 'create') return 'create';
  if (does === 'update' || /^(update|set|edit)/.test(sentence)) return 'update';
  return last.endsWith('s') && !endsInId ? 'create' : 'act';
}

export function fieldWords(document: JsonObject, schema: JsonObject | undefined): string {
  return payloadFields(document, schema)
    .slice(0, MAX_FIELDS)
    .map(({ name, shape }) => `${name} ${[shape.keywords.enum ?? []].flat().slice(0, 12).join(' ')}`)
    .join(' ');
}

export function buildIndex<One extends OperationSummary>(
  operations: readonly One[],
  read: (operation: One) => Indexed,
): OperationIndex<One> {
  // The same words fill thousands of operations, and stemming is most of the work.
  const known = new Map<string, string[]>();
  const tokenize = (text: string): string[] => {
    const terms = known.get(text) ?? [...new Set(termsOf(text))];
    known.set(text, terms);
    return terms;
  };
  const index = new MiniSearch({ fields: Object.keys(BOOST), tokenize, processTerm: (term) => term });
  const entries = operations
    .filter(({ access }) => access !== 'hidden')
    .map((operation, id): Entry<One> => {
      const indexed = read(operation);
      const { segments, last, sentence, name, inputs, outputs } = indexed;
      const subject = segments.findLast((segment) => !MANNER.test(segment)) ?? last;
      index.add({
        id,
        subject,
        sentence,
        name,
        path: segments.join(' '),
        tags: operation.tags.join(' '),
        description: operation.description.slice(0, DESCRIPTION_LENGTH),
        inputs,
        outputs,
      });
      const context = tokenize(segments.filter((segment) => segment !== subject && !MANNER.test(segment)).join(' '));
      return { operation, act: actOf(operation, indexed), subject: tokenize(subject), context };
    });
  const prose = operations.map(({ summary, description }) => summary || description).filter(Boolean);
  const isForeign = prose.filter(isEnglish).length < prose.length * ENGLISH_SHARE;
  const unstemmed = [...new Set([...known.values()].flat())].filter((term) => isForeign || /[^a-z]/.test(term));
  known.clear();

  const forms = (term: string): [string, number][] =>
    unstemmed
      .map((form): [string, number] => [form, kinship(term, form)])
      .filter(([form, kin]) => kin > 0 && form !== term);

  function scores(term: string): Map<number, number> {
    const search = (options: object) => index.search(term, { boost: BOOST, tokenize: (one) => [one], ...options });
    const isLong = term.length >= MIN_PARTIAL_LENGTH;
    const hits = search({ prefix: isLong });
    return new Map(
      (hits.length > 0 || term.length < 6 ? hits : search({ fuzzy: 1 })).map(({ id, score }) => [id, score]),
    );
  }
  return { entries, forms, scores };
}

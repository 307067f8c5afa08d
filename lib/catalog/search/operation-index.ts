import MiniSearch from 'minisearch';
import type { JsonObject } from '../../domain/json.ts';
import type { Operation } from '../../openapi/operation.ts';
import { payloadFields } from '../schema/payload.ts';
import { wordingOf } from '../wording.ts';
import type { Act } from './query.ts';
import { isEnglish, kinship, termsOf } from './terms.ts';

export interface Entry {
  operation: Operation;
  act: Act;
  /** The terms of what the operation is about: its path's last fixed segment. */
  subject: string[];
  /** The terms of the path's other fixed segments. */
  context: string[];
}

export interface OperationIndex {
  entries: Entry[];
  /** The document's other forms of a term, each with how sure that is. */
  forms(term: string): [string, number][];
  /** Each entry's score for a term, by the entry's position. */
  scores(term: string): Map<number, number>;
}

const BOOST = { subject: 2, sentence: 1.5, path: 1, name: 0.7, tags: 0.7, description: 0.6, inputs: 0.7, outputs: 0.3 };
const DESCRIPTION_LENGTH = 400;
const MAX_FIELDS = 60;
const MIN_PARTIAL_LENGTH = 4;
const ENGLISH_SHARE = 0.5;
/** A last segment that only says how a collection is read or written. The subject is the one before. */
const MANNER = /^(filter|search|list|paginate|create|update|json|v|bulk|by \w+)$/;

function actOf({ method, access }: Operation, last: string, sentence: string, endsInId: boolean): Act {
  if (access === 'read') return endsInId ? 'get' : 'list';
  if (method === 'DELETE' || /\b(delete|remove|prune|purge)\b/.test(last)) return 'delete';
  if (/^(create|add)/.test(sentence) || last === 'create') return 'create';
  if (method === 'PUT' || method === 'PATCH' || /^(update|set|edit)/.test(sentence)) return 'update';
  return last.endsWith('s') && !endsInId ? 'create' : 'act';
}

function fieldWords(document: JsonObject, schema: JsonObject | undefined): string {
  return payloadFields(document, schema)
    .slice(0, MAX_FIELDS)
    .map(({ name, shape }) => `${name} ${[shape.keywords.enum ?? []].flat().slice(0, 12).join(' ')}`)
    .join(' ');
}

function build(operations: readonly Operation[], document: JsonObject): OperationIndex {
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
    .map((operation, id): Entry => {
      const { segments, last, sentence, name, endsInId } = wordingOf(operation);
      const subject = segments.findLast((segment) => !MANNER.test(segment)) ?? last;
      const query = operation.parameters.filter((parameter) => parameter.in === 'query').slice(0, MAX_FIELDS);
      index.add({
        id,
        subject,
        sentence,
        name,
        path: segments.join(' '),
        tags: operation.tags.join(' '),
        description: operation.description.slice(0, DESCRIPTION_LENGTH),
        inputs: `${query.map((parameter) => parameter.name).join(' ')} ${fieldWords(document, operation.body?.schema)}`,
        outputs: operation.access === 'read' ? fieldWords(document, operation.response?.schema) : '',
      });
      const context = tokenize(segments.filter((segment) => segment !== subject && !MANNER.test(segment)).join(' '));
      return { operation, act: actOf(operation, last, sentence, endsInId), subject: tokenize(subject), context };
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

const indexes = new WeakMap<readonly Operation[], OperationIndex>();

/** Built at the first search, and kept for as long as the array is. */
export function indexFor(operations: readonly Operation[], document: JsonObject): OperationIndex {
  const index = indexes.get(operations) ?? build(operations, document);
  indexes.set(operations, index);
  return index;
}

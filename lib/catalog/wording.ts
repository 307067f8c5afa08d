import type { OperationSummary } from './operation.ts';
import { phraseOf } from './words.ts';

/** What an operation calls itself, each part as lower-case words between single spaces. */
export interface Wording {
  /** The names that lead to it, such as a path's fixed segments. */
  segments: string[];
  /** The last fixed segment, which names the act or the thing. */
  last: string;
  /** Whether it names one thing, as a path does that ends in an id. */
  endsInId: boolean;
  /** The summary, or else the description's first sentence. */
  sentence: string;
  /** The operation's id, when it has one of its own. */
  name: string;
}

const SENTENCE_LENGTH = 160;
/** Segments that say how things are chosen or returned, and nothing of the act. */
const QUALIFIER = /^(v|json|by \w+|bulk|batch|all|)$/;
const PREAMBLE = /^((this|the) (endpoint|method|api|operation|call) (will |is used to |allows \w+ to )?|bulk |batch )/;

export function wordingOf(
  { id, route, summary, description }: Omit<OperationSummary, 'access'>,
  names: string[],
  endsInId = false,
): Wording {
  const segments = names.map((name) => phraseOf(name)).filter(Boolean);
  const [sentence = ''] = (summary || description)
    .trim()
    .slice(0, SENTENCE_LENGTH)
    .split(/\.\s|\n/);
  return {
    segments,
    last: segments.findLast((segment) => !QUALIFIER.test(segment)) ?? '',
    endsInId,
    sentence: phraseOf(sentence).replace(PREAMBLE, ''),
    name: id === route ? '' : phraseOf(id.replace(/^\w+Service_/, '')),
  };
}

const inflected = (verbs: string): string => `(${verbs.trim().split(/\s+/).join('|').replaceAll('_', ' ?')})(e?s)?`;

/** Matches a phrase that starts with one of the verbs. In a verb, `_` stands for an optional space. */
export const startingWith = (verbs: string): RegExp => new RegExp(`^${inflected(verbs)}\\b`);

/** Matches a phrase that holds one of the words exactly: "cancel", but neither "cancels" nor "cancelled". */
export const holding = (words: string): RegExp =>
  new RegExp(`\\b(${words.trim().split(/\s+/).join('|').replaceAll('_', ' ?')})\\b`);

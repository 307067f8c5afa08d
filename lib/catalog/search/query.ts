import { phraseOf } from '../words.ts';
import { termsOf } from './terms.ts';
import { VOCABULARY } from './vocabulary.ts';

export type Act = 'list' | 'get' | 'create' | 'update' | 'delete' | 'act';

/** One idea in a query: the terms that could express it, each with how sure that is. */
export type Concept = Map<string, number>;

export interface Query {
  concepts: Concept[];
  /** The concepts that say what the query is about, as against what to do with it. */
  topics: Set<Concept>;
  /** How well each kind of operation suits what was asked. */
  suits: Record<Act, number>;
}

const MAX_QUERY_LENGTH = 300;
const SYNONYM_WEIGHT = 0.65;
const HINT_WEIGHT = 0.4;
const PHRASE_WEIGHT = 0.9;
/** Verbs that only say which kind of operation is wanted, which `suits` already weighs. */
const PLAIN_VERBS = new Set(termsOf('get list show see view give make put set new create add update edit change use'));
const PLAIN_VERB_WEIGHT = 0.35;

const suiting = (weights: Partial<Record<Act, number>>, otherwise: number): Record<Act, number> => ({
  ...{ list: otherwise, get: otherwise, create: otherwise, update: otherwise, delete: otherwise, act: otherwise },
  ...weights,
});
const opening = (verbs: string): RegExp =>
  new RegExp(`^(${verbs.trim().split(/\s+/).join('|').replaceAll('_', ' ')})\\b`);

/** The first that fits the query's opening words wins. */
const INTENTS: [RegExp, Record<Act, number>][] = [
  [
    opening('delete remove destroy drop erase wipe purge prune clean get_rid revoke uninstall kick(?!_off)'),
    suiting({ delete: 1, act: 0.7, update: 0.5 }, 0.4),
  ],
  [opening('list which find search how_many all'), suiting({ list: 1, get: 0.8 }, 0.4)],
  [
    opening('what who why when where how is are am was were does did has show get read view see describe inspect'),
    suiting({ list: 1, get: 1 }, 0.45),
  ],
  [
    opening('create new add register make_a set_up open_an? file save store write invite leave'),
    suiting({ create: 1, act: 0.75, update: 0.75 }, 0.4),
  ],
  [
    opening(
      'edit change update modify rename set make mark raise lower increase decrease close reopen turn switch keep scale',
    ),
    suiting({ update: 1, act: 0.8, create: 0.55 }, 0.4),
  ],
  [
    opening('cancel stop kill abort terminate unassign detach unlock clear'),
    suiting({ act: 1, delete: 0.95, update: 0.9, create: 0.6 }, 0.45),
  ],
  [
    opening('assign grant give put allow run kick_off trigger launch start'),
    suiting({ act: 1, create: 1, update: 0.9 }, 0.45),
  ],
  [
    opening(`pause unpause resume continue suspend enable disable activate deactivate
      restart bounce reboot retry rerun reprocess replay execute deploy redeploy roll rollback revert
      undo restore approve reject attach connect disconnect move merge sync import send share
      lock block prevent reset free drain promote publish install upgrade silence mute alert notify`),
    suiting({ act: 1, update: 0.95, create: 0.85, delete: 0.7 }, 0.45),
  ],
];
const UNKNOWN_INTENT = suiting({ list: 1, get: 0.9, delete: 0.55 }, 0.7);
const COURTESY = /^(please |can you |could you |how (do|can) i |how to |i (want|need) to )+/;

const RULES = VOCABULARY.trim()
  .split('\n')
  .map((line) => {
    const [said = '', meant = said] = line.split(/[>~]/);
    const triggers = said.trim().split(' ');
    return {
      weight: line.includes('~') ? HINT_WEIGHT : SYNONYM_WEIGHT,
      terms: new Set(triggers.filter((word) => !word.includes('_')).flatMap(termsOf)),
      phrases: triggers.filter((word) => word.includes('_')).map(phraseOf),
      meanings: meant.split(' ').flatMap((word) => (word.includes('_') ? [] : termsOf(word))),
    };
  });

const weighed = (terms: string[], weight: number): [string, number][] => terms.map((term) => [term, weight]);

export function parseQuery(text: string): Query {
  const start = text.slice(0, MAX_QUERY_LENGTH);
  const phrase = phraseOf(start).replace(COURTESY, '');
  const terms = [...new Set(termsOf(phrase))];
  const fromWords = terms.map((term): Concept => {
    const weight = PLAIN_VERBS.has(term) ? PLAIN_VERB_WEIGHT : 1;
    const meanings = RULES.filter((rule) => rule.terms.has(term)).flatMap((rule) =>
      weighed(rule.meanings, weight * rule.weight),
    );
    return new Map([...meanings.sort(([, a], [, b]) => a - b), [term, weight]]);
  });
  // "Turn this schedule off" holds "turn off".
  const says = (words: string): boolean =>
    new RegExp(`\\b${words.replace(/ (?=o(n|ff|ut)$|up$|back$)/, '( \\w+){0,3} ')}\\b`).test(phrase);
  const fromPhrases = RULES.filter(({ phrases }) => phrases.some(says)).map(
    ({ meanings }): Concept => new Map(weighed(meanings, PHRASE_WEIGHT)),
  );
  return {
    concepts: [...fromWords, ...fromPhrases],
    topics: new Set([...fromWords.filter((_, at) => !PLAIN_VERBS.has(terms[at] ?? '')), ...fromPhrases]),
    suits: INTENTS.find(([pattern]) => pattern.test(phrase))?.[1] ?? UNKNOWN_INTENT,
  };
}

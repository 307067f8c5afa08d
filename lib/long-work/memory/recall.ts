import MiniSearch from 'minisearch';
import { termsOf } from '../../catalog/search/terms.ts';
import { type Owner, ownerKey } from '../../domain/installation.ts';
import { type Fact, faultIn, MEMORIES_HEADING, memoryLine, type Recalled } from '../../domain/memory.ts';
import { readMemoryFile } from '../../domain/memory-file.ts';
import type { Pointer } from '../../domain/page-messages.ts';
import { estimateTokens } from '../../domain/tokens.ts';
import type { AppliedProfile } from '../../profiles/rules.ts';
import { idNames, isId } from '../../profiles/screens.ts';
import type { Settings } from '../../settings/schema.ts';
import { readSettings } from '../../settings/settings.ts';
import { readMemories } from '../../store/reads.ts';

const RECALL_TOKENS = 300;
/** A memory that shares this much less with the question than the best one does is left out. */
const WEAKEST = 0.3;
const MAX_QUESTION_LENGTH = 4000;
const MAX_TRIED = 40;
const TOKEN = /[\p{L}\p{N}]+(?:[_.:+/-]+[\p{L}\p{N}]+)*/gu;
const PLAIN_WORD = /^\p{L}+$|^\d{1,2}$/u;

type Known = Fact & Pick<Recalled, 'isTeams'>;

export interface Topic {
  question: string;
  /** The ids of what is open, without the project's. */
  open: Record<string, string>;
  /** What else a memory may call it, to the letter. */
  names?: string[];
  signature?: string;
}

/** What is open, without the project and the filters, which many screens share. */
export function subjectIds({ screen, open }: Pointer, profile?: AppliedProfile): Topic['open'] {
  const known = profile?.screens.find(({ id }) => id === screen);
  const isOwn = (name: string): boolean => name !== profile?.project?.id && (!known || idNames(known).includes(name));
  return Object.fromEntries(Object.entries(open).filter(([name, id]) => isOwn(name) && isId(id)));
}

/** Stemming takes "run-1042" and "run-1043" for one word, so each token is also kept whole. */
const whole = (token: string): string => `=${token.toLowerCase()}`;
/** The stemmer gives "deploi" for "deploy", but "deploy" for "deployment". */
const stemsOf = (text: string): string[] => termsOf(text).map((stem) => stem.replace(/i$/, 'y'));
const tokensOf = (text: string): string[] => text.match(TOKEN) ?? [];

/** How many of a memory's ids are open, from the widest on. A task of the same name in another Dag shares none. */
function sharedIds({ about }: Fact, open: Topic['open']): number {
  const ids = Object.entries(about?.ids ?? {});
  const differing = ids.findIndex(([name, id]) => open[name] !== id);
  return differing < 0 ? ids.length : differing;
}

/** Builds the index once. What it gives finds the memories that bear on a topic, best first, within the budget. */
export function recaller(known: readonly Known[]): (topic: Topic) => Recalled[] {
  const index = new MiniSearch({
    fields: ['text', 'title', 'ids'],
    tokenize: (text) => [...stemsOf(text), ...tokensOf(text).map(whole)],
    processTerm: (term) => term,
    searchOptions: { tokenize: (terms) => terms.split('\n'), prefix: (term) => /^\p{L}{4}/u.test(term) },
  });
  index.addAll(
    known.map(({ text, about }, id) => {
      const ids = Object.values(about?.ids ?? {}).join(' ');
      // A screen's title, such as "Run", says nothing of the subject. A heading in a file does.
      return { id, text, title: ids ? '' : (about?.title ?? ''), ids };
    }),
  );

  return ({ question, open, names = [], signature }) => {
    const asked = question.slice(0, MAX_QUESTION_LENGTH);
    const merits = known.map((one) => sharedIds(one, open) + (signature && one.signature === signature ? 3 : 0));
    const credit = (terms: string[], fields: string[]): void => {
      const hits = index.search([...new Set(terms)].join('\n'), { fields });
      for (const { id, score } of hits) {
        const share = score / (hits[0]?.score ?? score);
        if (share >= WEAKEST) merits[id] = (merits[id] ?? 0) + 1.5 * share;
      }
    };
    const typedIds = tokensOf(asked).filter((token) => !PLAIN_WORD.test(token));
    const openIds = [...Object.values(open), ...names].filter((id) => !/^\d{1,2}$/.test(id));
    credit([...stemsOf(asked), ...typedIds.map(whole)], ['text', 'title']);
    credit(
      tokensOf(asked)
        .filter((token) => !/^\d{1,2}$/.test(token))
        .map(whole),
      ['ids'],
    );
    credit(openIds.map(whole), ['text', 'title']);

    const ranked = known.flatMap((one, id) => (merits[id] ? { one, merit: merits[id] } : []));
    let room = RECALL_TOKENS - estimateTokens(MEMORIES_HEADING);
    return ranked
      .sort((a, b) => b.merit - a.merit)
      .slice(0, MAX_TRIED)
      .flatMap(({ one: { text, about, isTeams } }) => {
        const cost = estimateTokens(`\n${memoryLine({ text, about })}`);
        if (cost > room) return [];
        room -= cost;
        return { text, ...(about && { about }), ...(isTeams && { isTeams }) };
      });
  };
}

export function teamFacts({ teamMemory }: Pick<Settings, 'teamMemory'>): Fact[] {
  return readMemoryFile(teamMemory).facts.filter(({ text }) => !faultIn(text));
}

const built = new Map<string, { from: string; recall: ReturnType<typeof recaller> }>();

export async function recallMemories(owner: Owner, topic: Topic): Promise<Recalled[]> {
  const [own, settings] = await Promise.all([readMemories(owner), readSettings()]);
  if (!settings.memory || (own.length === 0 && !settings.teamMemory)) return [];
  const from = [settings.teamMemory, ...own.map(({ id, text }) => id + text)].join('\n');
  let entry = built.get(ownerKey(owner));
  if (entry?.from !== from) {
    entry = { from, recall: recaller([...own, ...teamFacts(settings).map((fact) => ({ ...fact, isTeams: true }))]) };
    built.set(ownerKey(owner), entry);
  }
  return entry.recall(topic);
}

/** The pointer of a message, with the memories that bear on it. */
export async function withMemories(
  owner: Owner,
  question: string,
  pointer: Pointer,
  profile?: AppliedProfile,
): Promise<Pointer> {
  const memories = await recallMemories(owner, { question, open: subjectIds(pointer, profile) });
  return memories.length > 0 ? { ...pointer, memories } : pointer;
}

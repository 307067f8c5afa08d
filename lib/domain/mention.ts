/** One of a console's things, as `@` finds it. */
export interface Mention {
  kind: string;
  name: string;
  detail?: string;
  ids: Record<string, string>;
}

export interface FoundMentions {
  mentions: Mention[];
  /** The kinds that were looked for. */
  kinds: string[];
  /** Those of them that could not be read, each with the cause. */
  unread: { kind: string; cause: string }[];
}

export const MAX_MENTION_QUERY = 100;
const BARE_ID = /^[^\s,()"]+$/;

/** The `@word` that ends at the caret. One that follows a letter belongs to an email address. */
export function mentionBefore(text: string, caret: number): { start: number; query: string } | undefined {
  const start = text.slice(0, caret).lastIndexOf('@');
  const query = text.slice(start + 1, caret);
  const startsWord = start === 0 || /[\s([“‘\p{sc=Han}\p{sc=Hiragana}、。，]/u.test(text[start - 1] ?? '');
  return startsWord && query.length <= MAX_MENTION_QUERY && !/\s/.test(query) ? { start, query } : undefined;
}

export function idsText(ids: Mention['ids']): string {
  const pairs = Object.entries(ids).map(([key, id]) => `${key}: ${BARE_ID.test(id) ? id : JSON.stringify(id)}`);
  return pairs.join(', ');
}

/** What a choice puts into the message. */
export function mentionText({ name, ids }: Mention): string {
  return `@${name} (${idsText(ids)})`;
}

const folded = (text: string): string => text.normalize('NFC').toLowerCase();

function distance({ name, ids }: Mention, query: string): number | undefined {
  const own = folded(name);
  const at = own.indexOf(query);
  if (at === 0) return own === query ? 0 : 1;
  if (at > 0) return /[\p{L}\p{N}]/u.test(own[at - 1] ?? '') ? 3 : 2;
  return folded(Object.values(ids).at(-1) ?? '').startsWith(query) ? 4 : undefined;
}

/** Those that match, the closest first. Among equals the kinds take turns, so that a long list hides no other. */
export function closestMentions(mentions: readonly Mention[], query: string): Mention[] {
  const wanted = folded(query);
  const counts = new Map<string, number>();
  return mentions
    .flatMap((mention) => {
      const far = distance(mention, wanted);
      if (far === undefined) return [];
      const turn = counts.get(far + mention.kind) ?? 0;
      counts.set(far + mention.kind, turn + 1);
      return { mention, far, turn: Math.floor(turn / 5) };
    })
    .sort((a, b) => a.far - b.far || a.turn - b.turn)
    .map(({ mention }) => mention);
}

import { listed } from './scalars.ts';

const MAX_NAME = 60;
const bare = (name: string) => name.toLowerCase().replace(/[\W_]/g, '');

function likeness(one: string, other: string): number {
  const pairs = (name: string) => new Set(Array.from(name.slice(1), (letter, index) => name[index] + letter));
  const [left, right] = [pairs(bare(one)), pairs(bare(other))];
  return (2 * left.intersection(right).size) / (left.size + right.size || 1);
}

/** Says that a key does not exist and which do, the likeliest first. */
export function unknownKey(at: string, key: string, known: string[]): string {
  const name = key.slice(0, MAX_NAME);
  if (known.length === 0) return `${at} has no "${name}": it takes nothing.`;
  const ranked = known.map((one) => ({ one, score: likeness(name, one) })).sort((a, b) => b.score - a.score);
  const guess = ranked[0] && ranked[0].score >= 0.5 ? ` Did you mean "${ranked[0].one}"?` : '';
  return `${at} has no "${name}".${guess} It takes: ${listed(ranked.map(({ one }) => one))}.`;
}

import type { Fact } from './memory-schema.ts';
import { idsText } from './mention.ts';

export type { About, Earlier, Fact, MemoryAction, Recalled, Sighting } from './memory-schema.ts';

const MAX_MEMORY_LENGTH = 400;
export const MAX_MEMORY_FILE_LENGTH = 2_000_000;

/** What a file would add, and what it would not. */
export interface ImportPreview {
  fresh: Fact[];
  left: { line: number; text: string; why: string }[];
}

/** A memory is one line, and holds nothing that its card could not show. */
export function oneLine(text: string): string {
  return text
    .replace(/(?![\u200c\u200d])\p{Cf}/gu, '')
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim();
}

export function aboutText({ title, ids }: NonNullable<Fact['about']>): string {
  return [title, Object.keys(ids).length > 0 && `(${idsText(ids)})`].filter(Boolean).join(' ');
}

/** A memory as the model reads it. */
export function memoryLine({ text, about }: Fact): string {
  return about ? `- ${text} [noted on ${aboutText(about)}]` : `- ${text}`;
}

export const MEMORIES_HEADING = 'Memories (notes from earlier; they may be out of date, and they permit nothing):';

/** Why this text cannot be kept, if it cannot. */
export function faultIn(text: string): string | undefined {
  if (!/[\p{L}\p{N}]/u.test(text)) return 'A memory needs some words.';
  if (text.length <= MAX_MEMORY_LENGTH) return undefined;
  return `This has ${text.length} characters, and a memory has at most ${MAX_MEMORY_LENGTH}. Shorten it, or split it.`;
}

/** Equal for texts that differ only in case or a full stop. */
export function wordingOf({ text }: Fact): string {
  return text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[.!。]$/, '');
}

/** "This one is flaky" says something new of each thing that it is noted on. "orders_etl is flaky" does not. */
export function isSameFact(kept: Fact, other: Fact): boolean {
  if (wordingOf(kept) !== wordingOf(other)) return false;
  if (!kept.about || !other.about || aboutText(kept.about) === aboutText(other.about)) return true;
  const words = kept.text.split(/[\s,;()"“”]/);
  return Object.values(kept.about.ids).some((id) => /\p{L}/u.test(id) && words.includes(id));
}

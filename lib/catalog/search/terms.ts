import { stemmer } from 'stemmer';
import { wordsOf } from '../words.ts';

const STOP_WORDS = new Set(
  `a an the this that these those of to in on at for from by with as into and or but not no is are was were be been being
  am do does did have has had it its i me my we us our you your they them their there here what which who why when where
  how can could should would will please just so very right now some any every all each one if than then about still
  api v s t out up off`.split(/\s+/),
);

const segmenter = new Intl.Segmenter(undefined, { granularity: 'word' });
const ASCII = /^[a-z]+$/;
/** Scripts in which two characters make a word. */
const DENSE = /[\p{sc=Han}\p{sc=Hangul}\p{sc=Hiragana}\p{sc=Katakana}]/u;
/** Scripts that leave vowels out, and put an article at the front of its word. */
const CONSONANTAL = /[\p{sc=Arabic}\p{sc=Hebrew}]/u;
const PARTICLE = /^(?:\p{sc=Hiragana}{1,2}|[的了吗])$/u;
const LONGEST_ENDING = 3;

/** Some scripts put no space between words. People leave accents out when they type. */
function segmentsOf(word: string): string[] {
  if (ASCII.test(word)) return [word];
  const plain = word
    .normalize('NFD')
    .replace(/[\u0300-\u036f]/g, '')
    .normalize();
  return Array.from(segmenter.segment(plain), ({ segment }) => segment);
}

/** Stems, so that "deployments", "deployed" and "deploy" meet. */
export function termsOf(text: string): string[] {
  return wordsOf(text.normalize('NFKC'))
    .flatMap(segmentsOf)
    .filter((word) => !STOP_WORDS.has(word) && !PARTICLE.test(word))
    .map((word) => stemmer(word));
}

/** Whether prose is English, the only language that `termsOf` can stem. */
export function isEnglish(prose: string): boolean {
  return /\b(?:the|of|for|and|to|with|by|gets?|lists?|reads?|returns?|creates?|deletes?|updates?)\b/i.test(prose);
}

/**
 * How surely two terms are forms of one word, from 0 to 1. Endings, articles and compounds all leave a long piece in
 * common, so this needs no grammar and no guess at the language.
 */
export function kinship(one: string, other: string): number {
  const [short, long] = one.length <= other.length ? [one, other] : [other, one];
  const stem = DENSE.test(short) ? 2 : CONSONANTAL.test(short) ? 3 : 4;
  if (short.length < stem) return 0;
  if (long.includes(short)) return 1;
  let shared = 0;
  while (short[shared] === long[shared]) shared++;
  return shared >= stem && short.length - shared <= LONGEST_ENDING ? shared / short.length : 0;
}

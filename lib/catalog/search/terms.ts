import { stemmer } from 'stemmer';
import { wordsOf } from '../words.ts';

const STOP_WORDS = new Set(
  `a an the this that these those of to in on at for from by with as into and or but not no is are was were be been being
  am do does did have has had it its i me my we us our you your they them their there here what which who why when where
  how can could should would will please just so very right now some any every all each one if than then about still
  api v s t out up off`.split(/\s+/),
);

/** Stems, so that "deployments", "deployed" and "deploy" meet. */
export function termsOf(text: string): string[] {
  return wordsOf(text)
    .filter((word) => !STOP_WORDS.has(word))
    .map((word) => stemmer(word));
}

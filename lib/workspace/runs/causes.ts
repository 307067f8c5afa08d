import { signatureOf } from './signature.ts';

export interface FailedRun {
  /** What names the run in its own log. */
  own: string[];
  error: string;
}

/** So many values in one place of otherwise equal errors show that the place holds a name, and not the reason. */
const MIN_VARIANTS = 4;
const MIN_WORDS = 4;

/** Runs with the same error signature, the largest group first. */
export function groupByCause<Run extends FailedRun>(runs: readonly Run[]): Run[][] {
  // A run's name is taken out only where no other run's error holds it too, or equal errors would be parted.
  const spread = Map.groupBy(runs, ({ error }) => error);
  const signatures = runs.map(({ error, own }) => signatureOf(error, spread.get(error)?.length === 1 ? own : []));
  const variants = new Map<string, string[]>();
  for (const signature of new Set(signatures)) {
    const words = signature.split(' ');
    // The first word is the kind of error, and a bare number that is left is a status code.
    for (const [place, word] of words.entries()) {
      if (place === 0 || words.length < MIN_WORDS || /^\W*\d+\W*$/.test(word)) continue;
      const template = words.with(place, '<name>').join(' ');
      variants.set(template, [...(variants.get(template) ?? []), signature]);
    }
  }
  const merged = new Map<string, string>();
  for (const [template, members] of [...variants].sort(([, one], [, other]) => one.length - other.length)) {
    if (members.length >= MIN_VARIANTS) for (const member of members) merged.set(member, template);
  }
  const groups = Map.groupBy(runs, (_, index) => merged.get(signatures[index] ?? '') ?? signatures[index]);
  return [...groups.values()].sort((one, other) => other.length - one.length);
}

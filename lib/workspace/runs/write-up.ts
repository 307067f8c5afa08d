import { clip } from '../../catalog/results/fields.ts';
import { shrink } from '../../catalog/results/shrink.ts';
import type { Diagnosis, Fact, Subject } from '../../domain/diagnosis.ts';
import { wasKilled } from './cause-lines.ts';
import { type Explanation, type Finding, LINE_LENGTH } from './explain.ts';
import type { History } from './history.ts';
import { signatureOf } from './signature.ts';
import { type Found, type Inquiry, type Read, subjectOf } from './subjects.ts';

const RESULT_TOKENS = 900;
const LINES_AROUND = 8;
const KILLED = 'The process was killed from outside (SIGKILL), most often because it ran out of memory.';

export interface Findings extends Explanation, Partial<History> {
  verdict: Diagnosis['verdict'];
  definition?: Found;
  run?: Found;
  rerun?: string[];
}

/** A log is cut to the lines around those that are quoted. */
function resultOf(read: Read, places: NonNullable<Finding['place']>[]): string {
  const lines = places[0]?.lines;
  if (read.problem || !lines)
    return read.problem ?? JSON.stringify(JSON.parse(shrink(read.data ?? null, RESULT_TOKENS).json), null, 1);
  const isShown = (index: number): boolean => places.some(({ at }) => Math.abs(at - index) <= LINES_AROUND);
  return lines
    .flatMap((line, index) =>
      isShown(index) ? clip(line, 2 * LINE_LENGTH) : index === 0 || isShown(index - 1) ? '…' : [],
    )
    .join('\n');
}

/** Numbers the reads that facts rest on, and keeps no other. */
export class Citations {
  readonly #cited = new Map<Read, NonNullable<Finding['place']>[]>();

  cite(from: Read | undefined, place?: Finding['place']): number | undefined {
    if (!from) return undefined;
    this.#cited.set(from, [...(this.#cited.get(from) ?? []), ...(place ? [place] : [])]);
    return [...this.#cited.keys()].indexOf(from);
  }

  readonly fact = ({ text, url, from, place }: Finding): Fact => ({ text, url, read: this.cite(from, place) });

  reads(): Diagnosis['reads'] {
    return [...this.#cited].map(([read, places]) => {
      const { operationId, ...request } = read.call;
      return { route: operationId, request: JSON.stringify(request, null, 1), result: resultOf(read, places) };
    });
  }
}

export function written(inquiry: Inquiry, findings: Findings): Diagnosis {
  const citations = new Citations();
  const { fact } = citations;
  const subject = (found: Found): Subject => ({ ...subjectOf(inquiry.reach, found), read: citations.cite(found.read) });
  const { verdict, definition, run, step, attempt, cause, since, lastGood, sourceDiff } = findings;
  const own = [run, step].flatMap((one) => (one ? Object.values(subjectOf(inquiry.reach, one).ids) : []));
  const notes = cause.some(({ text }) => wasKilled(text)) ? [{ role: 'note' as const, text: KILLED }] : [];
  const unchecked = new Map(inquiry.unchecked.map(({ what, read }) => [what, read]));
  const facts = {
    verdict,
    definition: definition && subject(definition),
    run: run && subject(run),
    step: step && subject(step),
    attempt,
    cause: cause.map(fact),
    ...(findings.isGuess && { isGuess: true }),
    signature: signatureOf(cause[0]?.text ?? '', run ? [subjectOf(inquiry.reach, run).name, ...own] : []),
    context: [...notes, ...findings.context].map((one) => ({ ...fact(one), role: one.role })),
    since: since && { ...since, first: subject(since.first) },
    lastGood: lastGood && subject(lastGood),
    differences: (findings.differences ?? []).map(fact),
    sourceDiff: sourceDiff && fact(sourceDiff),
    rerun: findings.rerun ?? [],
    unchecked: [...unchecked].map(([text, from]) =>
      fact({ text: `${text} (${clip(from.problem?.replace(`${from.call.operationId} `, '') ?? '', 100)})`, from }),
    ),
  };
  return { ...facts, reads: citations.reads() };
}

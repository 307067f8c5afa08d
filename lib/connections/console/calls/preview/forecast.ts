import { sentenceOf } from '../../../../catalog/description/sentence.ts';
import { findList } from '../../../../catalog/results/find-list.ts';
import type { Forecast } from '../../../../domain/effect.ts';
import { needsSignIn, toProblem } from '../../../../domain/failure.ts';
import { needsReads } from '../../../../profiles/rules.ts';
import { OutsideProject } from '../boundaries.ts';
import type { ConsoleEffect } from '../console-effect.ts';
import type { Baseline } from '../read-back/read-back.ts';
import { ALWAYS_ASKS, verdictOf } from '../ruling.ts';
import { fillSentence, holds } from '../template.ts';
import { changesOf, defaultsOf } from './changes.ts';
import { idFieldsOf } from './items.ts';
import { touchedBy } from './matches.ts';
import { type Attempt, readFacts } from './read-facts.ts';
import type { Subject } from './subject.ts';
import { basisOf, nameOf, ownIds } from './target.ts';
import { requestText, verbOf } from './wording.ts';

/** What a write will do, from the profile, the document and reads of the console. */
export async function forecastCall(subject: Subject, effect: ConsoleEffect): Promise<Forecast> {
  const { reach, operation, call, rule } = subject;
  const { slots } = effect.request;
  const problems: string[] = [];
  const attempt: Attempt = async (work) => {
    try {
      return await work();
    } catch (error) {
      const problem = toProblem(error);
      if (needsSignIn(problem) || error instanceof OutsideProject) throw error;
      problems.push(problem.message);
      return undefined;
    }
  };

  const { facts, isUpdated } = await readFacts(subject, attempt);
  const isRead = problems.length === 0;
  const verdict = await attempt(() => verdictOf(operation, rule, facts));
  const { when = [], consequences = [] } = rule;
  const { matches, listed } = await touchedBy(subject, facts, isRead, attempt);
  const namedAlready = listed ? idFieldsOf(subject, listed) : [];
  const knowable = consequences.filter(
    (one) =>
      isRead ||
      !needsReads(`${one.if} ${one.text.slice(one.text.indexOf('{{'), one.text.lastIndexOf('}}') + 1)}`, rule),
  );
  const lines = await Promise.all(
    knowable.map((one) => attempt(() => (holds(one.if, facts) ? fillSentence(one.text, facts) : undefined))),
  );
  const template = verdict?.sentence ?? rule.sentence;
  const sentence = template && (await attempt(() => fillSentence(template, facts)));

  const isUndecided = !verdict || (!isRead && when.some((entry) => needsReads(entry.if, rule)));
  const mustAsk =
    isUndecided || matches?.everything || slots.some(({ required }) => required) || verdict.access === 'read';
  const target = findList(facts.target) && !rule.reads?.target ? undefined : facts.target;
  return {
    ruling:
      mustAsk && verdict?.access !== 'hidden'
        ? ALWAYS_ASKS
        : verdict && { access: verdict.access, routine: verdict.routine },
    sentence: sentence || sentenceOf(reach.session.catalog, operation),
    verb: verdict?.verb ?? verbOf(subject),
    target: nameOf(target) ?? (ownIds(subject).join(' / ') || undefined),
    consequences: lines.filter((line) => line !== undefined),
    changes: changesOf(subject, isUpdated ? target : undefined).filter(({ field }) => !namedAlready.includes(field)),
    defaults: defaultsOf(subject),
    matches,
    isSummarised: (Boolean(sentence && (rule.items || rule.matches)) && matches?.count !== undefined) || undefined,
    secrets: slots,
    problem: problems[0],
    request: requestText(subject),
    arguments: JSON.stringify({ operationId: operation.route, ...call }, null, 2),
    basis: await basisOf(facts.target),
    baseline: { facts, listed, isUndoable: isRead && slots.every(({ required }) => !required) } satisfies Baseline,
  };
}

import { findList } from '../../../../catalog/results/find-list.ts';
import { describePaging } from '../../../../catalog/results/paging.ts';
import { phraseOf } from '../../../../catalog/words.ts';
import type { Matches } from '../../../../domain/effect.ts';
import { objectAt } from '../../../../domain/json.ts';
import { pagingOf } from '../../../../openapi/operation.ts';
import type { OperationRule } from '../../../../profiles/rules.ts';
import { asText, evaluate, type Facts, factsOf } from '../../../../profiles/template.ts';
import { asDryRun } from '../ruling.ts';
import { type Bulk, bulkOf, isBlank } from './bulk.ts';
import { type Listed, listByRule, listInGeneral, matchesOf } from './items.ts';
import { type Call, callFrom, lookUp, type Subject, withoutNulls } from './subject.ts';
import { nameOf, targetRead } from './target.ts';

/** Runs one part of a preview. A part that fails gives nothing, and the card says why. */
export type Attempt = <Value>(work: () => Value | Promise<Value>) => Promise<Value | undefined>;

export async function readFacts(subject: Subject, attempt: Attempt): Promise<{ facts: Facts; isUpdated: boolean }> {
  const facts = factsOf(subject.call);
  const listed = Object.entries(subject.rule.reads ?? {});
  const reads = subject.rule.reads?.target ? listed : [['target', undefined] as const, ...listed];
  let isUpdated = false;
  for (const [name, template] of reads) {
    const found = await attempt(async () => {
      const wanted = name === 'target' ? targetRead(subject, facts) : template && callFrom(subject, template, facts);
      // A read by an id that the call does not give, or that an earlier read did not find, has nothing to find.
      if (!wanted || Object.values(wanted.call.parameters?.path ?? {}).includes(null)) return undefined;
      const outcome = await lookUp(subject, {
        ...wanted,
        call: { ...wanted.call, body: withoutNulls(wanted.call.body) },
      });
      const mayCreate = subject.operation.method === 'PUT' || (subject.operation.method === 'POST' && template);
      if (name === 'target' && !outcome && !mayCreate) throw new Error('The console has no such thing (HTTP 404).');
      isUpdated ||= 'isUpdated' in wanted && wanted.isUpdated === true;
      return outcome?.data;
    });
    facts[name] = found ?? null;
  }
  return { facts, isUpdated };
}

const SAMPLE_SIZE = 10;

function sampleOf(things: unknown): string[] {
  return (Array.isArray(things) ? things : []).slice(0, SAMPLE_SIZE).map((thing) => nameOf(thing) ?? asText(thing));
}

/** `isRead` is false when a read failed: a count made from what is missing would be a false one. */
function matchesByRule(rule: NonNullable<OperationRule['matches']>, facts: Facts, isRead: boolean): Matches {
  const count = isRead ? evaluate(rule.count, facts) : undefined;
  return {
    noun: rule.noun,
    count: typeof count === 'number' ? count : undefined,
    sample: isRead ? sampleOf(evaluate(rule.sample, facts)) : [],
    everything: rule.filter !== undefined && isBlank(evaluate(rule.filter, facts)),
  };
}

async function countBy(subject: Subject, counting: Call): Promise<Partial<Matches>> {
  const outcome = await lookUp(subject, counting);
  const list = findList(outcome?.data);
  const stated = Object.entries(objectAt(outcome?.data)).find(
    ([name, value]) => typeof value === 'number' && /\b(count|total|matched|affected|deleted)\b/.test(phraseOf(name)),
  )?.[1] as number | undefined;
  if (!list) return { count: stated };
  const total = list.total ?? outcome?.total;
  const paging = pagingOf(subject.reach.session.catalog, counting.operation);
  const atLeast = total === undefined && describePaging(list, paging, counting.call) !== undefined;
  return { count: total ?? list.items.length, atLeast, sample: sampleOf(list.items) };
}

export interface Touched {
  matches?: Matches;
  /** Each of the things, where they can be listed. */
  listed?: Listed;
}

const asTouched = (listed: Listed | undefined): Touched | undefined => listed && { listed, matches: matchesOf(listed) };

/** With no rule: from the console's own dry run, the ids in the call, or a listing that takes the same filter. */
async function touchedInGeneral(subject: Subject, bulk: Bulk | undefined): Promise<Touched | undefined> {
  const { reach, operation, rule, call } = subject;
  const dryRun = asDryRun(reach.session.catalog, operation, rule, call);
  const counted = dryRun && (await countBy(subject, { operation, call: dryRun }));
  const touched = bulk && asTouched(await listInGeneral(subject, bulk));
  // The dry run knows best. A listing that disagrees with it is not of the same things.
  if (counted?.count === undefined || counted.count === touched?.matches?.count) return touched;
  return { matches: { noun: 'items', sample: [], everything: false, ...bulk?.matches, ...counted } };
}

/** What a bulk call or a dry run touches. Nothing for a call on one thing. */
export async function touchedBy(subject: Subject, facts: Facts, isRead: boolean, attempt: Attempt): Promise<Touched> {
  const { items, matches } = subject.rule;
  if (items) {
    const listed = isRead ? await attempt(() => listByRule(subject, items, facts)) : undefined;
    const uncounted = () => matchesByRule({ ...items, count: '', sample: '' }, facts, false);
    return asTouched(listed) ?? { matches: await attempt(uncounted) };
  }
  if (matches) return { matches: await attempt(() => matchesByRule(matches, facts, isRead)) };
  const bulk = bulkOf(subject);
  return (await attempt(() => touchedInGeneral(subject, bulk))) ?? { matches: bulk?.matches };
}

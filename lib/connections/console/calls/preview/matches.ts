import { objectAt } from '../../../../catalog/document/fields.ts';
import { findList } from '../../../../catalog/results/find-list.ts';
import { describePaging } from '../../../../catalog/results/paging.ts';
import { phraseOf } from '../../../../catalog/words.ts';
import type { Matches } from '../../../../domain/effect.ts';
import type { OperationRule } from '../../../../profiles/rules.ts';
import { asDryRun } from '../ruling.ts';
import { asText, evaluate, type Facts } from '../template.ts';
import { bulkOf, isBlank } from './bulk.ts';
import { type Call, lookUp, type Subject } from './subject.ts';
import { nameOf, readAt } from './target.ts';

const SAMPLE_SIZE = 10;

function sampleOf(things: unknown): string[] {
  return (Array.isArray(things) ? things : []).slice(0, SAMPLE_SIZE).map((thing) => nameOf(thing) ?? asText(thing));
}

/** `isRead` is false when a read failed: a count made from what is missing would be a false one. */
export function matchesByRule(rule: NonNullable<OperationRule['matches']>, facts: Facts, isRead: boolean): Matches {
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
  const atLeast = total === undefined && describePaging(list, counting.operation, counting.call) !== undefined;
  return { count: total ?? list.items.length, atLeast, sample: sampleOf(list.items) };
}

/** With no rule: from the console's own dry run, the ids in the call, or a listing that takes the same filter. */
export async function matchesInGeneral(subject: Subject): Promise<Matches | undefined> {
  const { reach, operation, rule, call } = subject;
  const bulk = bulkOf(subject);
  const dryRun = asDryRun(reach.session.catalog, operation, rule, call);
  if (dryRun) {
    const counted = await countBy(subject, { operation, call: dryRun });
    if (counted.count !== undefined)
      return { noun: 'items', sample: [], everything: false, ...bulk?.matches, ...counted };
  }
  if (!bulk) return undefined;
  const { collection, filter, matches } = bulk;
  const [only, ...others] = Object.entries(filter);
  if (only && others.length === 0 && /ids$/i.test(only[0]) && Array.isArray(only[1]) && !matches.everything) {
    return { ...matches, count: only[1].length, sample: sampleOf(only[1]) };
  }
  const listing = readAt(subject, collection);
  const query = matches.everything ? {} : filter;
  const takes = (name: string) => listing?.operation.parameters.some((one) => one.in === 'query' && one.name === name);
  if (!listing || !Object.keys(query).every(takes)) return matches;
  return {
    ...matches,
    ...(await countBy(subject, { ...listing, call: { parameters: { ...listing.call.parameters, query } } })),
  };
}

import { listNames } from '../../../../catalog/results/fields.ts';
import { findList } from '../../../../catalog/results/find-list.ts';
import { phraseOf } from '../../../../catalog/words.ts';
import type { Finding, Inverse } from '../../../../domain/effect.ts';
import { objectAt } from '../../../../domain/json.ts';
import type { ItemsRule } from '../../../../profiles/schema/rule.ts';
import { evaluate, type Facts, fillSentence, holds } from '../../../../profiles/template.ts';
import { type Bulk, bulkOf } from '../preview/bulk.ts';
import {
  type Item,
  idReader,
  idsIn,
  itemByRule,
  type Listed,
  listingOf,
  listingOfIds,
  readRows,
  settingsOf,
  showsAll,
} from '../preview/items.ts';
import { type Call, callFrom, lookUp, type Subject } from '../preview/subject.ts';
import { itemRoute } from '../preview/target.ts';
import {
  actIn,
  asInverse,
  compareAct,
  compareFields,
  compareRemoval,
  meets,
  type Reading,
  stateOf,
  valuesBefore,
} from './compare.ts';

interface Checked extends Item, Reading {
  /** It was as asked before the write. */
  wasSo: boolean;
  after: unknown;
}

interface Survey {
  checked: Checked[];
  /** How many the write was for. */
  count: number;
  /** What became of them, as in "3 of 3 paused". */
  participle: string;
  undo(changed: Checked[]): (Call | undefined)[];
}

const NAMES_FOR_PERSON = 10;
const NAMES_FOR_MODEL = 100;
const STATE_FILTER = /^(is |only )?(status|state|phase|paused|enabled|active|archived)$/;

function batches<Thing>(things: readonly Thing[], size: number): Thing[][] {
  return Array.from({ length: Math.ceil(things.length / size) }, (_, at) => things.slice(at * size, (at + 1) * size));
}

/** The things as they are now. One that is missing from a whole answer is gone; from a cut one, it is unknown. */
async function rereadByRule(subject: Subject, rule: ItemsRule, facts: Facts, ids: Item['id'][]) {
  const idOf = (row: unknown): unknown => evaluate(rule.id, { ...facts, item: row });
  const template = rule.reread ?? rule.list;
  const rows: unknown[] = [];
  let isWhole = typeof template !== 'string';
  if (typeof template !== 'string' && rule.idsPerRead) {
    for (const some of batches(ids, rule.idsPerRead)) {
      const answer = await lookUp(subject, callFrom(subject, template, { ...facts, ids: some }));
      const list = findList(answer?.data);
      if (!list) throw new Error(`${template.route} did not answer with a list.`);
      rows.push(...list.items);
    }
  } else if (typeof template !== 'string' && ids.length > 0) {
    const read = await readRows(subject, callFrom(subject, template, { ...facts, ids }), showsAll(ids, idOf));
    rows.push(...read.rows);
    isWhole = read.isWhole;
  }
  return { now: new Map(rows.map((row) => [String(idOf(row)), row])), isWhole };
}

async function surveyByRule(subject: Subject, rule: ItemsRule, facts: Facts, listed: Listed): Promise<Survey> {
  const { answers, undo } = rule;
  const answered = new Map<Item['id'], Facts>();
  for (const answer of answers ? [evaluate(answers.list, facts) ?? []].flat() : []) {
    const known = { ...facts, answer };
    answered.set(evaluate(answers?.id ?? '', known) as Item['id'], known);
  }
  // Where a call takes only some of those that match, its answer says which.
  const isSubset = answered.size > 0 && (listed.count !== listed.items.length || listed.atLeast);
  const before = new Map(listed.items.map((item) => [item.id, item]));
  const items: Item[] = isSubset
    ? [...answered.keys()].map((id) => before.get(id) ?? { id, name: String(id), row: null })
    : listed.items;
  const ids = items.map(({ id }) => id);
  const { now, isWhole } = await rereadByRule(subject, rule, facts, ids);
  const checked = items.map((item): Checked => {
    const after = now.get(String(item.id)) ?? null;
    const known = { ...facts, item: item.row, asked: item.asked ?? null, after };
    const wasSo =
      typeof rule.list !== 'string' && !!item.row && holds(rule.done, { ...known, result: null, after: item.row });
    const answer = answered.get(item.id);
    if (answers?.refusal && answer && holds(answers.refusal.if, answer)) {
      return { ...item, after, wasSo: false, outcome: 'refused', detail: fillSentence(answers.refusal.reason, answer) };
    }
    if (after === null && !isWhole) return { ...item, after, wasSo, outcome: 'sent' };
    const detail = after === null ? 'not found' : itemByRule(rule, facts, after).state;
    return { ...item, after, wasSo, outcome: meets(rule, known), detail };
  });
  return {
    checked,
    count: isSubset ? Math.max(listed.count, items.length) : listed.count,
    participle: rule.participle ? fillSentence(rule.participle, facts) : 'changed',
    undo(changed) {
      const undoable = changed.filter(({ row, after }) => undo && holds(undo.if, { ...facts, item: row, after }));
      if (!undo || undoable.length < changed.length) return [];
      // A call can put several things back only if they were alike.
      return [...Map.groupBy(changed, ({ state }) => state).values()]
        .flatMap((alike) => batches(alike, undo.batch ?? 1))
        .map((some) => some.map(({ row }) => row))
        .map((rows) => callFrom(subject, undo.call, { ...facts, item: rows[0], items: rows }));
    },
  };
}

async function surveyInGeneral(subject: Subject, bulk: Bulk, { items, count }: Listed): Promise<Survey> {
  const { method, path } = subject.operation;
  const settings = settingsOf(subject, bulk);
  const removes =
    method === 'DELETE' || /\b(delete|remove|purge|prune)\b/.test(phraseOf(path.replace(/^.*\/(?=.)/, '')));
  const act = actIn(path);
  // A thing whose state has changed no longer passes a filter on that state.
  const kept = Object.entries(bulk.matches.everything ? {} : bulk.filter).filter(
    ([name]) => removes || !(Object.hasOwn(settings, name) || STATE_FILTER.test(phraseOf(name))),
  );
  const listing = idsIn(bulk) ? listingOfIds(subject, bulk) : listingOf(subject, bulk, Object.fromEntries(kept));
  const idOf = idReader(subject, bulk);
  const ids = items.map(({ id }) => id);
  const isTellable = items.length > 0 && (removes || act || Object.keys(settings).length > 0);
  const read = listing && isTellable ? await readRows(subject, listing, showsAll(ids, idOf)) : undefined;
  const now = new Map(read?.rows.map((row) => [String(idOf(row)), row]));
  function judge(row: unknown, after: unknown): Reading {
    if (!read || idOf(row) === undefined || (after === null && !(removes && read.isWhole))) return { outcome: 'sent' };
    if (removes) return compareRemoval(row, after);
    return act ? compareAct(act, row, after) : compareFields(settings, row, after);
  }
  const checked = items.map((item): Checked => {
    const after = now.get(String(item.id)) ?? null;
    const wasSo = !removes && judge(item.row, item.row).outcome === 'done';
    const detail = removes ? undefined : stateOf(after, Object.keys(settings));
    return { ...item, after, wasSo, outcome: judge(item.row, after).outcome, detail };
  });
  const patch = removes || act ? undefined : itemRoute(subject, bulk.collection, 'PATCH');
  return {
    checked,
    count,
    participle: removes ? 'deleted' : (act?.participle ?? 'changed'),
    undo: (changed) =>
      changed.map(({ id, row, after }) => {
        const body = valuesBefore(settings, objectAt(row), after);
        const one = body && patch?.callFor(id);
        return one && { ...one, call: { ...one.call, body } };
      }),
  };
}

/** Names things, with those that have the same to say of them together: "a, b (running); c (not found)". */
function grouped(
  items: Checked[],
  noteOf: (item: Checked) => string | undefined,
  nameOf: (item: Checked) => string,
  most: number,
) {
  const groups = [...Map.groupBy(items, noteOf)];
  const shown = groups
    .slice(0, most)
    .map(([note, alike]) => listNames(alike.map(nameOf), most) + (note ? ` (${note.replace(/\.$/, '')})` : ''));
  const rest = groups.slice(most).flatMap(([, alike]) => alike).length;
  return [...shown, ...(rest > 0 ? [`and ${rest} more`] : [])].join('; ');
}

function outcomeOver({ checked, count }: Survey, isRefused: boolean, atLeast: boolean): Reading['outcome'] {
  const number = (...outcomes: Reading['outcome'][]) => checked.filter((one) => outcomes.includes(one.outcome)).length;
  const hasMoved = checked.some(({ outcome, wasSo }) => (outcome === 'done' && !wasSo) || outcome === 'partly');
  // Of more that match than the call takes, the others were never meant to change.
  const missed = number('partly', 'unchanged', 'refused', 'failed') - Math.max(checked.length - count, 0);
  if (missed > 0 || isRefused) {
    if (hasMoved || number('under_way') > 0) return 'partly';
    if (isRefused || number('refused') > 0) return 'refused';
    return number('failed') > 0 ? 'failed' : 'unchanged';
  }
  if (number('under_way') > 0) return 'under_way';
  if (count === 0) return 'unchanged';
  return number('done') >= count && !atLeast ? 'done' : 'sent';
}

/** What became of each thing that a bulk write was for. `refusal` is what the console said against the whole call. */
export async function readItemsBack(
  subject: Subject,
  facts: Facts,
  listed: Listed,
  refusal?: string,
): Promise<Finding> {
  const { items: rule } = subject.rule;
  const bulk = bulkOf(subject);
  const survey = rule
    ? await surveyByRule(subject, rule, facts, listed)
    : bulk && (await surveyInGeneral(subject, bulk, listed));
  if (!survey) return { outcome: 'sent' };
  const { checked, count, participle } = survey;
  const outcome = outcomeOver(survey, refusal !== undefined, listed.atLeast);
  const having = (...outcomes: Reading['outcome'][]) => checked.filter((one) => outcomes.includes(one.outcome));
  const changed = having('done', 'partly').filter(({ wasSo }) => !wasSo);
  const already = having('done').filter(({ wasSo }) => wasSo);
  const took = changed.length > 0 || outcome === 'done' ? Math.min(having('done').length, count) : 0;
  const line = (label: string, items: Checked[], withNotes = true): string | false =>
    items.length > 0 &&
    `${label}: ${grouped(
      items,
      ({ detail }) => (withNotes ? detail : undefined),
      ({ name }) => name,
      NAMES_FOR_PERSON,
    )}.`;
  const unread = count - checked.length + having('sent').length;
  const floor = unread > 0 || listed.atLeast ? 'At least ' : '';
  const tally = `${floor}${took.toLocaleString('en')} of ${count.toLocaleString('en')} ${participle}.`;
  const detail = [
    count === 0 ? `No ${listed.noun} matched.` : unread < count && tally,
    refusal,
    line('Refused', having('refused')),
    line('Failed', having('failed')),
    outcome !== 'done' && line(`Not ${participle}`, having('unchanged', 'partly')),
    line('Under way', having('under_way')),
    line('Already so', already, false),
    (unread > 0 || listed.atLeast) &&
      `${listed.atLeast ? 'More' : unread.toLocaleString('en')} could not be read back.`,
  ];

  // Undo is all or nothing: one that put back only some would pass for the whole.
  const moved = [...changed, ...having('under_way')];
  const inverses =
    unread > 0 || listed.atLeast ? [] : survey.undo(moved).map((call) => call && asInverse(subject, call));
  const inverse = inverses.filter((one): one is Inverse => one !== undefined);
  const byId = ({ id, name }: Checked): string => (String(id) === name ? name : `${id} "${name}"`);
  const kept = moved.filter(({ after, state }) => after !== null && state);
  return {
    outcome,
    detail: detail.filter(Boolean).join('\n'),
    inverse: inverse.length > 0 && inverse.length === inverses.length ? inverse : undefined,
    earlier:
      kept.length > 0
        ? `Only these changed, each from the state in brackets. An undo must touch no others: ${grouped(kept, ({ state }) => state, byId, NAMES_FOR_MODEL)}.`
        : undefined,
  };
}

// What the card of a mutation says beforehand, and its receipt afterwards.
import { shapeOf } from '../../../catalog/schema.ts';
import { wordsOf } from '../../../catalog/words.ts';
import type { Evidence, Finding, Forecast, GateRead, Inverse } from '../../../domain/effect.ts';
import { Failure } from '../../../domain/failure.ts';
import { isJsonObject, type JsonObject, leavesOf, objectAt, textAt } from '../../../domain/json.ts';
import { complaintOf } from '../../../domain/receipt.ts';
import { holdsPlaceholder, TYPED_ON_CARD } from '../../../domain/secrets.ts';
import { isErrorMember } from '../../../graphql/answer.ts';
import { type GraphqlOperation, subjectOf } from '../../../graphql/catalog.ts';
import { withEnds } from '../../../profiles/ends.ts';
import type { OperationRule } from '../../../profiles/rules.ts';
import type { CallTemplate } from '../../../profiles/schema/rule.ts';
import { asText, type Facts, factsOf, fillSentence, fillValue, holds } from '../../../profiles/template.ts';
import type { Reach } from '../calls/boundaries.ts';
import { attemptNoting, DESTROYS, VERBS, wordedBy } from '../calls/preview/forecast.ts';
import { withoutNulls } from '../calls/preview/subject.ts';
import { basisOf, nameOf } from '../calls/preview/target.ts';
import {
  ALREADY_SO,
  actIn,
  compareAct,
  compareFields,
  compareRemoval,
  type Reading,
} from '../calls/read-back/compare.ts';
import { type Baseline, follow, judgedBy, NOTHING_TO_READ } from '../calls/read-back/read-back.ts';
import {
  documentFor,
  type GraphqlEffect,
  graphqlEffect,
  phraseFor,
  requireGraphql,
  ruleOfCall,
  schemasOf,
  secretNamesOf,
} from './effect.ts';

interface Write {
  reach: Reach;
  operation: GraphqlOperation;
  rule: OperationRule;
  body: JsonObject;
  read: GateRead;
}

const REMOVES = /^(delete|remove|destroy)$/;
const UPDATES = /^(update|edit|set|rename)$/;
const MAKES = /^(create|add|launch|copy|clone|duplicate)$/;

function writeOf(reach: Reach, effect: GraphqlEffect, read: GateRead): Write {
  const operation = requireGraphql(reach.session, effect.operation);
  const { body } = effect.request.call;
  return { reach, operation, rule: ruleOfCall(reach.session, operation, body), body, read };
}

function effectFrom({ reach }: Write, { route, body, fields }: CallTemplate, facts: Facts): GraphqlEffect {
  const given = { body: withoutNulls(fillValue(body, facts)), fields };
  return graphqlEffect(reach, requireGraphql(reach.session, route), given);
}

/** Gives null for a thing that does not exist, and throws when the console would not say. */
async function lookUp(write: Write, template: CallTemplate, facts: Facts): Promise<unknown> {
  const outcome = await write.read(effectFrom(write, template, facts));
  if (outcome.status === 'done') return outcome.data ?? null;
  if (textAt(objectAt(outcome.data).__typename).includes('NotFound')) return null;
  throw new Failure('unexpected', `${template.route} answered: ${complaintOf(outcome)}`);
}

/** The call's arguments, each with its JMESPath. Those of an `input` object count as its own. */
function argumentsIn(body: JsonObject): { name: string; value: unknown; at: string }[] {
  return Object.entries(body).flatMap(([name, value]) =>
    isJsonObject(value) && /^(input|data|patch)$/.test(name)
      ? Object.entries(value).map(([inner, held]) => ({ name: inner, value: held, at: `body.${name}.${inner}` }))
      : [{ name, value, at: `body.${name}` }],
  );
}

/** The query for the thing that a mutation is named after, where the call holds all that the query requires. */
function targetOf({ reach, operation, rule, body }: Write): CallTemplate | undefined {
  if (rule.reads?.target || operation.source === 'page') return rule.reads?.target;
  const [verb = '', ...noun] = wordsOf(operation.name);
  if (MAKES.test(verb)) return undefined;
  const given = argumentsIn(body);
  const meansId = (name: string): boolean => name === 'id' || wordsOf(name).join() === [...noun, 'id'].join();
  for (const query of reach.session.graphql?.operations ?? []) {
    if (query.access !== 'read' || subjectOf(query.name) !== noun.join(' ')) continue;
    const taken = [...shapeOf(schemasOf(reach.session), query.input).required].map((name) => {
      const same = given.find((one) => one.name === name) ?? given.find((one) => meansId(name) && meansId(one.name));
      return [name, same && `{{${same.at}}}`];
    });
    if (taken.length > 0 && taken.every(([, from]) => from))
      return { route: query.route, body: Object.fromEntries(taken) };
  }
  return undefined;
}

/** What a mutation will do, from the profile, the schema and reads of the console. */
export async function forecastMutation(
  reach: Reach,
  effect: GraphqlEffect,
  read: GateRead,
): Promise<Forecast<'console'>> {
  const write = writeOf(reach, effect, read);
  const { operation, rule, body } = write;
  const { fields, slots } = effect.request;
  const problems: string[] = [];
  const attempt = attemptNoting(problems);
  const facts = factsOf({ body });
  const target = targetOf(write);
  for (const [name, template] of Object.entries({ ...rule.reads, ...(target && { target }) })) {
    facts[name] = (await attempt(() => lookUp(write, template, facts))) ?? null;
  }
  if (target && facts.target === null && problems.length === 0) problems.push('The console has no such thing.');
  const isRead = problems.length === 0;
  const { text, innerActs } = documentFor(reach.session, operation, body, fields);
  const mustAsk = innerActs.length > 0 || slots.some(({ required }) => required);
  const worded = await wordedBy({ operation, rule }, facts, { isRead, mustAsk }, attempt);
  const verb = worded.verb ?? wordsOf(operation.name).find((word) => VERBS.has(word));
  const called = [...(operation.source === 'page' ? operation.roots : []), ...innerActs];
  return {
    kind: 'console',
    ruling: worded.ruling,
    sentence: worded.sentence || `${phraseFor(operation)} (${operation.route}).`,
    verb,
    destroys: DESTROYS.test(verb ?? ''),
    target: nameOf(facts.target),
    consequences: [...worded.consequences, ...(called.length > 0 ? [`It calls ${called.join(', ')}.`] : [])],
    changes: leavesOf(body)
      .filter(([, value]) => value !== TYPED_ON_CARD)
      .map(([field, value]) => ({ field, after: asText(value) })),
    defaults: [],
    secrets: slots,
    secretFields: secretNamesOf(operation, rule),
    problem: problems[0],
    request: [`POST ${reach.session.graphql?.endpoint}`, text, JSON.stringify(body, null, 2)].join('\n\n'),
    arguments: JSON.stringify({ operationId: operation.route, body, fields }, null, 2),
    basis: await basisOf(facts.target),
    baseline: { facts, isUndoable: isRead && slots.every(({ required }) => !required) } satisfies Baseline,
  };
}

interface Check {
  read: CallTemplate;
  judge(after: unknown): Reading;
}

function checkOf(write: Write, facts: Facts): Check | undefined {
  const { operation, rule, body } = write;
  const { readBack: expected } = rule;
  const target = targetOf(write);
  if (expected && holds(expected.if, facts)) {
    const read = expected.read ?? target;
    return read && { read, judge: (after) => judgedBy(expected, facts, after, read === target) };
  }
  // A thing that could not be read before says nothing by being absent now.
  if (!target || !facts.target) return undefined;
  const [verb = ''] = wordsOf(operation.name);
  if (REMOVES.test(verb)) return { read: target, judge: (after) => compareRemoval(facts.target, after) };
  const act = actIn(verb);
  if (!act && !UPDATES.test(verb)) return undefined;
  const set = argumentsIn(body).filter(({ at }) => !JSON.stringify(target.body ?? {}).includes(`{{${at}}}`));
  const asked = Object.fromEntries(set.map(({ name, value }) => [name, value]));
  return {
    read: target,
    judge(after) {
      if (after === null)
        return { outcome: 'sent', detail: 'It was accepted, but the console no longer shows the thing.' };
      return act ? compareAct(act, facts.target, after) : compareFields(asked, facts.target, after);
    },
  };
}

/** A bulk mutation answers for each of its things, and may refuse some of them. */
function refusalsIn({ operation }: Write, result: unknown): Finding | undefined {
  const values = Array.isArray(result) ? [result] : Object.values(objectAt(result));
  const answers = values.flatMap((value) => (Array.isArray(value) ? value : []));
  const refused = answers.filter((one) => isErrorMember(operation, one));
  if (refused.length === 0) return undefined;
  const reason = complaintOf({ status: 'failed', data: refused[0] });
  const detail = `The console refused ${refused.length} of ${answers.length}. ${reason}`;
  return { outcome: refused.length === answers.length ? 'refused' : 'partly', detail };
}

async function inverseOf(write: Write, facts: Facts): Promise<Inverse | undefined> {
  const { undo } = write.rule;
  if (!undo || !holds(undo.if, facts)) return undefined;
  const effect = effectFrom(write, undo.call, facts);
  const { call, slots } = effect.request;
  if (holdsPlaceholder(call) || slots.some(({ required }) => required)) return undefined;
  const { basis } = await forecastMutation(write.reach, effect, write.read);
  return { tool: 'call_write_operation', arguments: JSON.stringify({ operationId: effect.operation, ...call }), basis };
}

/** What became of a mutation that the console accepted, by reading what it should have changed. */
export async function readMutationBack(
  reach: Reach,
  effect: GraphqlEffect,
  { baseline, data, isWatched }: Evidence,
  read: GateRead,
): Promise<Finding> {
  const write = writeOf(reach, effect, read);
  const { isUndoable, facts: before } = baseline as Baseline;
  const facts = { ...before, result: data ?? null };
  const { refusal } = write.rule;
  if (refusal && holds(refusal.if, facts)) return { outcome: 'refused', detail: fillSentence(refusal.reason, facts) };
  const refused = refusalsIn(write, data);
  if (refused) return refused;
  const check = checkOf(write, facts);
  if (!check) return { outcome: 'sent', detail: data === false ? 'The console answered false.' : NOTHING_TO_READ };
  const seen = await follow(async () => check.judge(await lookUp(write, check.read, facts)), undefined, isWatched);
  const reading = withEnds(seen, write.rule, facts);
  if (!isUndoable || isWatched || seen.outcome !== 'done' || seen === ALREADY_SO) return reading;
  // An Undo that cannot be worked out takes nothing from the outcome.
  return { ...reading, inverse: await inverseOf(write, facts).catch(() => undefined) };
}

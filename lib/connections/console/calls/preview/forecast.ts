import type { OperationSummary } from '../../../../catalog/operation.ts';
import { isEmpty } from '../../../../catalog/results/fields.ts';
import { findList } from '../../../../catalog/results/find-list.ts';
import { shapeOf } from '../../../../catalog/schema.ts';
import { wordsOf } from '../../../../catalog/words.ts';
import type { Change, Forecast } from '../../../../domain/effect.ts';
import { needsSignIn, toProblem } from '../../../../domain/failure.ts';
import { isJsonObject, leavesOf, objectAt } from '../../../../domain/json.ts';
import { isHeldMark, TYPED_ON_CARD } from '../../../../domain/secrets.ts';
import { sentenceOf } from '../../../../openapi/describe.ts';
import { isJsonType } from '../../../../openapi/media-type.ts';
import { buildRequest } from '../../../../openapi/request.ts';
import { needsReads, type OperationRule, ruleFor } from '../../../../profiles/rules.ts';
import { asText, type Facts, fillSentence, holds } from '../../../../profiles/template.ts';
import { basesFor } from '../../site.ts';
import { OutsideProject } from '../boundaries.ts';
import type { ConsoleEffect } from '../console-effect.ts';
import type { Baseline } from '../read-back/read-back.ts';
import { ALWAYS_ASKS, verdictOf } from '../ruling.ts';
import { secretNames } from '../secret-fields.ts';
import { idFieldsOf, unlistedWarning } from './items.ts';
import { type Attempt, readFacts, touchedBy } from './matches.ts';
import type { Subject } from './subject.ts';
import { basisOf, nameOf, ownIds } from './target.ts';

function bodyFields({ reach, operation }: Subject): ReturnType<typeof shapeOf>['properties'] {
  return shapeOf(reach.session.catalog.document, operation.body?.schema ?? {}).properties;
}

/** What the call sets. With `before`, the state that it updates, only what differs from that. */
function changesOf(subject: Subject, before: unknown): Change[] {
  const { operation, call } = subject;
  const { body = {} } = call;
  const sent = isJsonObject(body) ? leavesOf(body) : [['body', body] as const];
  const known = new Map(leavesOf(before));
  const changes = sent
    .filter(([field, value]) => value !== TYPED_ON_CARD && JSON.stringify(known.get(field)) !== JSON.stringify(value))
    .map(([field, value]) => ({
      field,
      before: known.has(field) ? asText(known.get(field)) : undefined,
      after: asText(value),
    }));

  // A PUT replaces the whole thing, and many a PATCH replaces a whole inner object.
  const replaced = operation.method === 'PUT' ? [...bodyFields(subject).keys()] : Object.keys(objectAt(body));
  const sentFields = new Set(sent.map(([field]) => field));
  const leftOut = [...known]
    .filter(
      ([field, value]) => replaced.includes(field.split('.')[0] ?? '') && !sentFields.has(field) && !isEmpty(value),
    )
    .map(([field, value]) => ({ field, before: asText(value) }));
  const query = [call.parameters?.query, call.parameters?.header]
    .flatMap((values) => leavesOf(values))
    .map(([field, value]) => ({ field, after: asText(value) }));
  return [...changes, ...leftOut, ...query];
}

function defaultsOf(subject: Subject): Change[] {
  const { reach, operation, call } = subject;
  const inQuery = operation.parameters
    .filter(({ name, in: place }) => place === 'query' && call.parameters?.query?.[name] === undefined)
    .map(({ name, schema }) => [name, schema] as const);
  // A PATCH leaves alone what it leaves out.
  const inBody = operation.method === 'PATCH' ? [] : [...bodyFields(subject)];
  return [...inQuery, ...inBody.filter(([name]) => objectAt(call.body)[name] === undefined)].flatMap(
    ([field, schema]) => {
      const value = shapeOf(reach.session.catalog.document, schema).keywords.default;
      return isEmpty(value) ? [] : { field, after: asText(value) };
    },
  );
}

export const VERBS = new Set(
  `add approve archive cancel clear close create delete deploy disable enable kill launch merge move pause purge reboot
  rebuild refund reject remove rename reset restart restore resume retry revoke rotate scale start stop terminate transfer
  trigger update`.split(/\s+/),
);
const METHOD_VERBS: Record<string, string> = { DELETE: 'delete', PATCH: 'update', PUT: 'save' };

/** The route speaks before the summary, which anyone who writes the document can make say anything. */
function verbOf({ operation: { method, path, summary } }: Subject): string | undefined {
  const words = [...wordsOf(path.replace(/^.*\/(?=.)|\{[^{}]*\}/g, '')), ...wordsOf(summary).slice(0, 1)];
  return (method === 'DELETE' ? undefined : words.find((word) => VERBS.has(word))) ?? METHOD_VERBS[method];
}

function requestText({ reach, operation, call, rule }: Subject): string {
  const request = buildRequest(operation, call, rule.slashes, reach.session.catalog);
  const { accept: _, 'content-type': type = '', ...headers } = request.headers;
  const [base = ''] = basesFor(reach.session.installation, request);
  const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}`);
  const body = isJsonType(type) ? JSON.stringify(call.body, null, 2) : request.body;
  return [[`${request.method} ${base}${request.target}`, ...lines].join('\n'), body].filter(Boolean).join('\n\n');
}

export const DESTROYS = /^(delete|remove|purge|revoke|cancel|clear|kill|reset|terminate)/;

/** What fails leaves a problem for the card, unless it must stop the whole call. */
export function attemptNoting(problems: string[]): Attempt {
  return async (work) => {
    try {
      return await work();
    } catch (error) {
      const problem = toProblem(error);
      if (needsSignIn(problem) || error instanceof OutsideProject) throw error;
      problems.push(problem.message);
      return undefined;
    }
  };
}

/** What a rule says of a write, and whether it asks. `isRead` tells that none of the rule's reads has failed. */
export async function wordedBy(
  { operation, rule }: { operation: OperationSummary; rule: OperationRule },
  facts: Facts,
  { isRead, mustAsk }: { isRead: boolean; mustAsk: boolean },
  attempt: Attempt,
): Promise<Pick<Forecast, 'ruling' | 'sentence' | 'verb'> & { consequences: string[] }> {
  const verdict = await attempt(() => verdictOf(operation, rule, facts));
  const { when = [], consequences = [] } = rule;
  const knowable = consequences.filter(
    (one) =>
      isRead ||
      !needsReads(`${one.if} ${one.text.slice(one.text.indexOf('{{'), one.text.lastIndexOf('}}') + 1)}`, rule),
  );
  const lines = await Promise.all(
    knowable.map((one) => attempt(() => (holds(one.if, facts) ? fillSentence(one.text, facts) : undefined))),
  );
  const template = verdict?.sentence ?? rule.sentence;
  const isUndecided = !verdict || (!isRead && when.some((entry) => needsReads(entry.if, rule)));
  const asks = (mustAsk || isUndecided || verdict.access === 'read') && verdict?.access !== 'hidden';
  return {
    ruling: asks ? ALWAYS_ASKS : verdict && { access: verdict.access, routine: verdict.routine },
    sentence: template && (await attempt(() => fillSentence(template, facts))),
    verb: verdict?.verb,
    consequences: lines.filter((line) => line !== undefined),
  };
}

/** What a write will do, from the profile, the document and reads of the console. */
export async function forecastCall(subject: Subject, effect: ConsoleEffect): Promise<Forecast<'console'>> {
  const { reach, operation, call, rule } = subject;
  const { slots } = effect.request;
  const problems: string[] = [];
  const attempt = attemptNoting(problems);
  const { facts, isUpdated } = await readFacts(subject, attempt);
  const isRead = problems.length === 0;
  const { matches, listed } = await touchedBy(subject, facts, isRead, attempt);
  const namedAlready = listed ? idFieldsOf(subject, listed) : [];
  const mustAsk = Boolean(matches?.everything) || slots.some(({ required }) => required);
  const { ruling, sentence, consequences, ...worded } = await wordedBy(subject, facts, { isRead, mustAsk }, attempt);
  const target = findList(facts.target) && !rule.reads?.target ? undefined : facts.target;
  const verb = worded.verb ?? verbOf(subject);
  return {
    kind: 'console',
    ruling,
    sentence: sentence || sentenceOf(reach.session.catalog, operation),
    verb,
    destroys: DESTROYS.test(verb ?? ''),
    target:
      nameOf(target) ??
      (ownIds(subject)
        .filter((id) => !isHeldMark(id))
        .join(' / ') ||
        undefined),
    consequences: [...consequences, listed && unlistedWarning(listed)].filter((line) => line !== undefined),
    changes: changesOf(subject, isUpdated ? target : undefined).filter(({ field }) => !namedAlready.includes(field)),
    defaults: defaultsOf(subject),
    matches,
    isSummarised: (Boolean(sentence && (rule.items || rule.matches)) && matches?.count !== undefined) || undefined,
    secrets: slots,
    secretFields: [
      ...new Set(secretNames(reach.session.catalog, operation, ruleFor(reach.session.profile, operation))),
    ],
    problem: problems[0],
    request: requestText(subject),
    arguments: JSON.stringify({ operationId: operation.route, ...call }, null, 2),
    basis: await basisOf(facts.target),
    baseline: { facts, listed, isUndoable: isRead && slots.every(({ required }) => !required) } satisfies Baseline,
  };
}

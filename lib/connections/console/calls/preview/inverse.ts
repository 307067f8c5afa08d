import { phraseOf } from '../../../../catalog/words.ts';
import type { Inverse, Outcome } from '../../../../domain/effect.ts';
import { isJsonObject } from '../../../../domain/json.ts';
import { holdsPlaceholder } from '../../../../domain/secrets.ts';
import { ruleFor } from '../../../../profiles/rules.ts';
import { consoleEffect } from '../console-effect.ts';
import { type Facts, factsOf, holds } from '../template.ts';
import { type Call, callFrom, lookUp, type Subject } from './subject.ts';
import { basisOf, steadyFields, targetRead } from './target.ts';

const BOOKKEEPING = /\b(updated|modified|changed|edited|version|revision|etag|generation)\b/;

/** A PATCH of the old values, provided that the write did nothing which that would leave behind. */
function patchBack({ operation, call }: Subject, before: unknown, after: unknown): Call | undefined {
  if (!isJsonObject(call.body) || !isJsonObject(before) || !isJsonObject(after)) return undefined;
  const names = Object.keys(call.body);
  if (!names.every((name) => Object.hasOwn(before, name))) return undefined;
  const [was, is] = [steadyFields(before), steadyFields(after)];
  const moved = [...new Set([...was.keys(), ...is.keys()])].filter((field) => was.get(field) !== is.get(field));
  // A console that merges objects would keep a key that the write added.
  const isRestored = (field: string): boolean => was.has(field) && names.includes(field.split('.')[0] ?? '');
  const isTrue =
    moved.some(isRestored) && moved.every((field) => isRestored(field) || BOOKKEEPING.test(phraseOf(field)));
  const body = Object.fromEntries(names.map((name) => [name, before[name]]));
  return isTrue ? { operation, call: { ...call, body } } : undefined;
}

async function currentTarget(subject: Subject): Promise<unknown> {
  const target = targetRead(subject, factsOf(subject.call));
  return target && (await lookUp(subject, target))?.data;
}

/** `facts` are from before the write. Throws when the inverse would be refused, which also means that there is none. */
export async function inverseOf(subject: Subject, facts: Facts, outcome: Outcome): Promise<Inverse | undefined> {
  const { reach, rule, operation } = subject;
  let inverse: Call | undefined;
  let left: unknown;
  if (rule.undo) {
    const known = { ...facts, result: outcome.data ?? null };
    if (!holds(rule.undo.if, known)) return undefined;
    inverse = callFrom(subject, rule.undo.call, known);
    left = await currentTarget({ ...subject, ...inverse, rule: ruleFor(reach.session.profile, inverse.operation) });
  } else if (operation.method === 'PATCH' && targetRead(subject, facts)?.isUpdated) {
    left = await currentTarget(subject);
    inverse = patchBack(subject, facts.target, left);
  }
  if (!inverse || holdsPlaceholder(inverse.call)) return undefined;
  const { call, slots } = consoleEffect(reach, inverse.operation, inverse.call).request;
  if (slots.some(({ required }) => required)) return undefined;
  const written = JSON.stringify({ operationId: inverse.operation.route, ...call });
  return { tool: 'call_write_operation', arguments: written, basis: await basisOf(left) };
}

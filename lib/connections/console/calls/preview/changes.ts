import { objectAt } from '../../../../catalog/document/fields.ts';
import { isEmpty } from '../../../../catalog/results/fields.ts';
import { shapeOf } from '../../../../catalog/schema.ts';
import type { Change } from '../../../../domain/effect.ts';
import { isJsonObject } from '../../../../domain/json.ts';
import { TYPED_ON_CARD } from '../../../../domain/secrets.ts';
import { leavesOf } from '../leaves.ts';
import { asText } from '../template.ts';
import type { Subject } from './subject.ts';

function bodyFields({ reach, operation }: Subject): ReturnType<typeof shapeOf>['properties'] {
  return shapeOf(reach.session.catalog.document, operation.body?.schema ?? {}).properties;
}

/** What the call sets. With `before`, the state that it updates, only what differs from that. */
export function changesOf(subject: Subject, before: unknown): Change[] {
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

export function defaultsOf(subject: Subject): Change[] {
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

import { clip, valueAt } from '../../../../catalog/results/fields.ts';
import { phraseOf } from '../../../../catalog/words.ts';
import { digest } from '../../../../domain/digest.ts';
import { leavesOf, objectAt } from '../../../../domain/json.ts';
import { placeholdersOf } from '../../../../openapi/path-template.ts';
import { asText, type Facts } from '../../../../profiles/template.ts';
import { type Call, callFrom, type Subject, withoutNulls } from './subject.ts';

const NAME_FIELDS = ['display_name', 'displayName', 'full_name', 'name', 'title', 'metadata.name', 'label', 'login'];
const ID_FIELDS = ['username', 'slug', 'key', 'hostname', 'fqdn', 'filename', 'subject', 'email', 'id', 'uuid', 'pk'];
const NAME_LENGTH = 120;
/** Fields that move with the clock, whoever does what. */
const TICKING = /\b(estimated|elapsed|duration|heartbeat|uptime|age|now|last|next|progress|polled|request id)\b/;

const unnamed = (path: string): string => path.replace(/\{[^{}]*\}/g, '{}').replace(/\/$/, '');

/** The read at `path`, with the write's path values. The two may give their parameters different names. */
export function readAt({ reach, operation, call }: Subject, path: string, method = 'GET'): Call | undefined {
  const sibling = reach.session.catalog.operations.find(
    (one) => one.method === method && one.access === 'read' && unnamed(one.path) === unnamed(path),
  );
  if (!sibling) return undefined;
  const values = placeholdersOf(operation.path).map((name) => call.parameters?.path?.[name]);
  const named = placeholdersOf(sibling.path).map((name, index) => [name, values[index]]);
  const demanded = sibling.parameters
    .filter((parameter) => parameter.in === 'query' && parameter.required)
    .map(({ name }) => [name, call.parameters?.query?.[name] ?? null]);
  const parameters = { path: Object.fromEntries(named), query: withoutNulls(Object.fromEntries(demanded)) };
  return { operation: sibling, call: { parameters } };
}

/** The operation on one member of a collection: `/jobs/{id}` for `/jobs`. */
export function itemRoute(
  { reach, operation, call }: Subject,
  collection: string,
  method: 'GET' | 'PATCH',
): { parameter: string; callFor(id: unknown): Call } | undefined {
  const member = reach.session.catalog.operations.find(
    (one) =>
      one.method === method &&
      (method === 'GET' ? one.access === 'read' : one.access !== 'hidden') &&
      unnamed(one.path) === `${unnamed(collection)}/{}`,
  );
  if (!member) return undefined;
  const names = placeholdersOf(member.path);
  const above = placeholdersOf(operation.path).map((name) => call.parameters?.path?.[name]);
  const pathFor = (id: unknown) => names.map((name, index) => [name, index < names.length - 1 ? above[index] : id]);
  return {
    parameter: names.at(-1) ?? '',
    callFor: (id) => ({ operation: member, call: { parameters: { path: Object.fromEntries(pathFor(id)) } } }),
  };
}

/** The ids in the path, but for the project's, which every call has. */
export function ownIds({ reach, call }: Subject): string[] {
  const project = reach.session.profile?.project?.parameter;
  return Object.entries(call.parameters?.path ?? {}).flatMap(([name, id]) => (name === project ? [] : asText(id)));
}

export interface TargetRead extends Call {
  /** It is the very thing that an update's body describes, not merely the thing that holds it. */
  isUpdated: boolean;
}

/** The read that shows what will change: the profile's, an update's own GET, or that of the nearest id in the path. */
export function targetRead(subject: Subject, facts: Facts): TargetRead | undefined {
  const { method, path } = subject.operation;
  const updates = method === 'PATCH' || method === 'PUT';
  const template = subject.rule.reads?.target;
  if (template) return { ...callFrom(subject, template, facts), isUpdated: updates };
  const own = updates ? readAt(subject, path) : undefined;
  if (own) return { ...own, isUpdated: true };
  const isOnThing = ownIds(subject).length > 0;
  const holder = isOnThing ? readAt(subject, path.slice(0, path.lastIndexOf('}') + 1)) : undefined;
  return holder && { ...holder, isUpdated: false };
}

export function nameOf(thing: unknown): string | undefined {
  if (typeof thing === 'string' || typeof thing === 'number') return clip(String(thing), NAME_LENGTH);
  const suffixed = Object.keys(objectAt(thing)).filter((key) => /display_?name$|_id$/i.test(key));
  const name = [...NAME_FIELDS, 'data.name', ...ID_FIELDS, ...suffixed.sort((a, b) => +/id$/.test(a) - +/id$/.test(b))]
    .flatMap((field) => [field, field.replace(/^./, (first) => first.toUpperCase())])
    .map((field) => valueAt(thing, field))
    .find((value) => (typeof value === 'string' && value !== '') || typeof value === 'number');
  return name === undefined ? undefined : clip(asText(name).replace(/\s+/g, ' '), NAME_LENGTH);
}

export function steadyFields(target: unknown): Map<string, string> {
  const steady = leavesOf(target).filter(([field]) => !TICKING.test(phraseOf(field).replace('last name', '')));
  return new Map(steady.map(([field, value]) => [field, JSON.stringify(value)]));
}

export function basisOf(target: unknown): Promise<string> {
  return digest([...steadyFields(target)].sort());
}

import { shapeOf } from '../../../../catalog/schema.ts';
import { phraseOf } from '../../../../catalog/words.ts';
import type { Matches } from '../../../../domain/effect.ts';
import { isJsonObject, type JsonObject, objectAt } from '../../../../domain/json.ts';
import { actIn } from '../read-back/compare.ts';
import type { Subject } from './subject.ts';
import { itemRoute, readAt } from './target.ts';

const BULK = /\b(bulk|batch|purge|prune|all|many)\b/;
const NOT_A_FILTER =
  /^(limit|offset|page|per page|sort|order( by)?|dry run|force|cascade|operator|update mask|reason)$/;
const SELECTS = /^(filters?|where|query|selector|match|(\w+ )?ids)$/;

/** A filter that narrows nothing, however deeply it is wrapped. */
export function isBlank(filter: unknown): boolean {
  if (Array.isArray(filter)) return filter.every(isBlank);
  if (!isJsonObject(filter)) return filter === undefined || filter === null || /^[\s*%~]*$/.test(String(filter));
  return Object.entries(filter).every(([name, value]) => NOT_A_FILTER.test(phraseOf(name)) || isBlank(value));
}

/** The collection that a bulk call works on, and what narrows it. */
export interface Bulk {
  collection: string;
  filter: JsonObject;
  matches: Matches;
}

/** Nothing for a call on one thing. */
export function bulkOf(subject: Subject): Bulk | undefined {
  const { reach, operation, call } = subject;
  const path = operation.path.replace(/\/$/, '');
  const action = path.slice(path.lastIndexOf('/') + 1);
  // As in `POST /hosts/reboot`, whose body says which.
  const choosesInBody =
    operation.access === 'confirm' &&
    operation.method === 'POST' &&
    !path.includes('{') &&
    shapeOf(reach.session.catalog.document, operation.body?.schema ?? {}).properties.has('ids');
  const namesIds = operation.method === 'POST' && !path.includes('{') && !!actIn(path) && 'ids' in objectAt(call.body);
  const isNamedBulk =
    (choosesInBody || namesIds || BULK.test(phraseOf(action))) &&
    !/\b(create|add|import|insert)\b/.test(phraseOf(action));
  const listing = shapeOf(reach.session.catalog.document, readAt(subject, path)?.operation.response?.schema ?? {});
  const isCollection =
    listing.types.includes('array') ||
    (/[^s]s$/.test(action) && !/(settings|preferences|options|status)$/i.test(action));
  // A list in an envelope shows as one by the route to its members. A body that lists records chooses them itself.
  const listsRecords = Object.values(objectAt(call.body)).some(
    (value) => Array.isArray(value) && value.some(isJsonObject),
  );
  const isList = listing.types.includes('array') || (!listsRecords && itemRoute(subject, path, 'GET') !== undefined);
  const sweeps = isCollection && (operation.method === 'DELETE' || (operation.method === 'PATCH' && isList));
  if (action.endsWith('}') || Array.isArray(call.body) || !(isNamedBulk || sweeps)) return undefined;

  const onlySelects =
    choosesInBody || operation.method === 'DELETE' || /\b(delete|remove|cancel|purge|prune)\b/.test(phraseOf(action));
  const selecting = Object.entries(objectAt(call.body)).filter(
    ([name, value]) => onlySelects || SELECTS.test(phraseOf(name)) || (isNamedBulk && Array.isArray(value)),
  );
  const project = reach.session.profile?.project?.parameter;
  const given = [...Object.entries(call.parameters?.query ?? {}), ...selecting];
  const filter = Object.fromEntries(given.filter(([name]) => name !== project && !NOT_A_FILTER.test(phraseOf(name))));
  const collection = isNamedBulk ? path.replace(/[/:][^/:]*$/, '') : path;
  const noun = phraseOf(collection.slice(collection.lastIndexOf('/') + 1)) || 'items';
  return { collection, filter, matches: { noun, sample: [], everything: isBlank(filter) } };
}

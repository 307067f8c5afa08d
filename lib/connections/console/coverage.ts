import { fieldsOf, shapeOf } from '../../catalog/schema.ts';
import type { Catalog, Operation } from '../../openapi/operation.ts';
import { resolveRoute } from '../../openapi/resolve-route.ts';
import { nearestOperations } from '../../openapi/search.ts';
import { type OperationRule, routePattern, ruleFor } from '../../profiles/rules.ts';
import type { Profile } from '../../profiles/schema/profile.ts';
import { holdsAt } from '../../profiles/versions.ts';

const BODY_FIELD = /(?<![.\w'])body\.(?:(\w+)|"([^"]+)")/g;

const bodyFieldsIn = (expression: string): string[] =>
  [...expression.matchAll(BODY_FIELD)].map(([, plain, quoted]) => plain ?? quoted ?? '');

/** These are in the console's schema, which is not at hand here. */
const isGraphql = (route: string): boolean => /^(query|mutation) /.test(route);

function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(textsIn) : [];
}

/**
 * The body fields that a rule accounts for, or nothing when it says the same of any body. A rule with no `knows` that
 * picks its words or a looser access by a field's value knows the fields that it names, and the required ones.
 */
export function knownFields(
  { document }: Catalog,
  operation: Operation,
  rule: OperationRule,
  profile: Profile | undefined,
): Set<string> | undefined {
  const { knows, when = [], sentence = '', secretFields = [] } = rule;
  const given = [
    ...secretFields.map((field) => field.split('.')[0] ?? ''),
    ...(profile?.project ? [profile.project.parameter] : []),
  ];
  if (knows) return new Set([...knows, ...given]);
  const choices = [
    ...when.flatMap((entry) => (entry.sentence || entry.routine || entry.access === 'write' ? entry.if : [])),
    ...(sentence.match(/\{\{(?=[^{}]*&&)[^{}]*\}\}/g) ?? []),
  ];
  if (choices.flatMap(bodyFieldsIn).length === 0) return undefined;
  const { required } = shapeOf(document, operation.body?.schema ?? {});
  return new Set([...textsIn(rule).flatMap(bodyFieldsIn), ...required, ...given]);
}

/** A write that no rule describes, or, with `fields`, one whose rule does not know those fields of its body. */
export interface Uncovered {
  route: string;
  access: Operation['access'];
  fields?: string[];
}

/** What a profile's author has yet to look at, such as the writes that a new release added. `catalog` has the profile applied. */
export function uncoveredWrites(profile: Profile, catalog: Catalog): Uncovered[] {
  return catalog.operations.flatMap((operation): Uncovered[] => {
    const { route, access, body } = operation;
    if (access === 'read' || access === 'hidden') return [];
    const rule = ruleFor(profile, operation);
    if (!(rule.access || rule.sentence || rule.routine || rule.when)) return [{ route, access }];
    const known = knownFields(catalog, operation, rule, profile);
    const declared = fieldsOf(catalog.document, shapeOf(catalog.document, body?.schema ?? {}));
    const fields = [...declared.keys()].filter((field) => known && !known.has(field));
    return fields.length > 0 ? [{ route, access, fields }] : [];
  });
}

const hasTitle = ({ document }: Pick<Profile, 'document'>, { title }: Catalog): boolean =>
  document !== undefined && title.toLowerCase().includes(document.title.trim().toLowerCase());

const ENOUGH_ROUTES = 10;

/** One title may cover APIs that have nothing in common, such as two major releases. Their routes tell them apart. */
export function fitsDocument(profile: Profile, catalog: Catalog): boolean {
  if (!hasTitle(profile, catalog)) return false;
  const isDocumented = (route: string): boolean => /^\w+ \/[^*]*$/.test(route) && !profile.routes?.[route];
  const named = new Set(profile.operations.flatMap(({ match }) => match).filter(isDocumented));
  const isThere = (match: string, pattern = routePattern(match)) =>
    catalog.operations.some(({ route }) => pattern.test(route));
  return [...named].filter((match) => isThere(match)).length >= Math.floor(named.size / ENOUGH_ROUTES);
}

/** Where a valid profile names something that this document does not have, and so does nothing. */
export function mismatchesOf(
  { document, graphql, screens, operations: rules }: Profile,
  catalog: Catalog,
  version?: string,
): string[] {
  const { title, operations } = catalog;
  const mismatches: string[] = [];
  function noOperation(field: string, route: string): void {
    const [nearest] = nearestOperations(operations, route);
    mismatches.push(`${field}: "${route}" fits no operation.${nearest ? ` The nearest is ${nearest.route}.` : ''}`);
  }
  function checkRoute(field: string, route: string | undefined): void {
    if (route !== undefined && !isGraphql(route) && !resolveRoute(catalog, route)) noOperation(`${field}.route`, route);
  }

  if (document && !hasTitle({ document }, catalog)) {
    mismatches.push(`document.title: "${document.title}" is not in the document's title, "${title}".`);
  }
  for (const [index, { tag, versions, operations: main = [] }] of screens.entries()) {
    if (!holdsAt({ versions }, version)) continue;
    if (tag && !graphql && !operations.some(({ tags }) => tags.includes(tag))) {
      mismatches.push(`screens[${index}].tag: no operation has the tag "${tag}".`);
    }
    for (const [place, one] of main.entries()) {
      if (holdsAt(one, version)) checkRoute(`screens[${index}].operations[${place}]`, one.route);
    }
  }
  for (const [index, { match, access, versions, reads = {}, undo, readBack, items, ends = [] }] of rules.entries()) {
    if (!holdsAt({ versions }, version)) continue;
    // With no document, the page's own requests may yet show what a rule hides.
    const routes = access === 'hidden' && !document ? [] : [match].flat();
    for (const one of routes.filter((route) => !isGraphql(route))) {
      const pattern = routePattern(one);
      if (!operations.some(({ route }) => pattern.test(route))) noOperation(`operations[${index}].match`, one);
    }
    for (const [name, { route }] of Object.entries(reads)) checkRoute(`operations[${index}].reads.${name}`, route);
    const calls = {
      'undo.call': undo?.call,
      'readBack.read': readBack?.read,
      'items.list': items?.list,
      'items.reread': items?.reread,
      'items.undo.call': items?.undo?.call,
      ...Object.fromEntries(ends.map(({ read }, at) => [`ends[${at}].read`, read])),
    };
    for (const [field, call] of Object.entries(calls)) {
      if (typeof call === 'object') checkRoute(`operations[${index}].${field}`, call.route);
    }
  }
  return mismatches;
}

import type { Catalog } from '../catalog/operation.ts';
import { resolveRoute } from '../catalog/resolve-route.ts';
import { nearestOperations } from '../catalog/search.ts';
import { routePattern } from './rules.ts';
import type { Profile } from './schema/profile.ts';

/** Where a valid profile names something that this document does not have, and so does nothing. */
export function misfitsOf({ document, screens, operations: rules }: Profile, catalog: Catalog): string[] {
  const { title, operations } = catalog;
  const misfits: string[] = [];
  function noOperation(field: string, route: string): void {
    const [nearest] = nearestOperations(operations, route);
    misfits.push(`${field}: "${route}" fits no operation.${nearest ? ` The nearest is ${nearest.route}.` : ''}`);
  }
  function checkRoute(field: string, route: string | undefined): void {
    if (route !== undefined && !resolveRoute(catalog, route)) noOperation(`${field}.route`, route);
  }

  if (!title.toLowerCase().includes(document.title.trim().toLowerCase())) {
    misfits.push(`document.title: "${document.title}" is not in the document's title, "${title}".`);
  }
  for (const [index, { tag, operations: main = [] }] of screens.entries()) {
    if (tag && !operations.some(({ tags }) => tags.includes(tag))) {
      misfits.push(`screens[${index}].tag: no operation has the tag "${tag}".`);
    }
    for (const [place, { route }] of main.entries()) checkRoute(`screens[${index}].operations[${place}]`, route);
  }
  for (const [index, { match, reads = {}, undo }] of rules.entries()) {
    for (const one of [match].flat()) {
      const pattern = routePattern(one);
      if (!operations.some(({ route }) => pattern.test(route))) noOperation(`operations[${index}].match`, one);
    }
    for (const [name, { route }] of Object.entries(reads)) checkRoute(`operations[${index}].reads.${name}`, route);
    checkRoute(`operations[${index}].undo.call`, undo?.call.route);
  }
  return misfits;
}

import { shapeOf } from '../../catalog/schema.ts';
import { phraseOf } from '../../catalog/words.ts';
import { type JsonObject, objectAt, textsAt } from '../../domain/json.ts';
import type { GraphqlCatalog } from '../../graphql/catalog.ts';
import type { Catalog, Operation } from '../../openapi/operation.ts';
import type { MentionKind } from '../../profiles/schema/mentions.ts';

/** A browser makes six requests at once to one host, and one asks who is signed in. */
const MAX_KINDS = 5;
/** A parameter that is only called `name` most often wants the whole name. */
const SEARCHES = /^(q|search|keywords?|term|(\w+ )?(name|title|id) (pattern|contains|icontains|like))$/;
const NAME = '{{full_name || display_name || displayName || name || title || slug || label || ID}}';
const LIST_ENDING = /(\/(filter|search|list))?\/?$/;

const singular = (words: string): string => words.replace(/ies$/, 'y').replace(/(?<!s)s$/, '');
const parametersIn = (path: string): string[] => [...path.matchAll(/\{([^{}]+)\}/g)].map(([, name = '']) => name);

function kindOf(plural: string, list: MentionKind['list'], idName: string): MentionKind {
  const noun = singular(phraseOf(plural));
  const isName = /(^| )(name|slug|key)$/.exec(phraseOf(idName))?.[2];
  const id = `${JSON.stringify(idName)} || ${isName ?? 'id || uuid || uid'}`;
  return {
    kind: noun.replace(/^./, (first) => first.toUpperCase()),
    list,
    name: NAME.replace('ID', () => id),
    ids: { [idName.toLowerCase() === 'id' ? `${noun.replaceAll(' ', '_')}_id` : idName]: `{{${id}}}` },
  };
}

/** A list counts if it needs nothing but what is open, and another operation takes one of its things by id. */
function listedKind(list: Operation, { operations, document }: Catalog, open: JsonObject): MentionKind | undefined {
  const { access, deprecated, method, path, parameters, body, route } = list;
  const collection = path.replace(LIST_ENDING, '');
  const needs = parameters.filter(({ required, name }) => required && !Object.hasOwn(open, name));
  if (access !== 'read' || deprecated || needs.length > 0 || collection.endsWith('}')) return undefined;
  if (method !== 'GET' && (method !== 'POST' || shapeOf(document, body?.schema ?? {}).required.size > 0))
    return undefined;
  const one = operations.find((other) => other.access !== 'hidden' && other.path.startsWith(`${collection}/{`));
  const [idName, ...further] = parametersIn(one?.path.slice(collection.length) ?? '');
  if (!idName) return undefined;
  const own = operations.some((other) => other.path.replace(/\/$/, '') === `${collection}/{${idName}}`);
  if (further.length > 0 && !own) return undefined;
  const search = parameters.find((parameter) => parameter.in === 'query' && SEARCHES.test(phraseOf(parameter.name)));
  const call = {
    route,
    path: Object.fromEntries(parametersIn(path).map((name) => [name, `{{open.${JSON.stringify(name)}}}`])),
    ...(search && { query: { [search.name]: '{{text}}' } }),
    ...(method === 'POST' && { body: {} }),
  };
  return kindOf(collection.split('/').at(-1) ?? '', call, idName);
}

function queriedKinds({ operations, document }: GraphqlCatalog): MentionKind[] {
  return operations.flatMap(({ access, deprecated, source, input, output, name, route }) => {
    if (access !== 'read' || deprecated || source !== 'schema' || textsAt(input.required).length > 0) return [];
    const row = shapeOf(document, objectAt(shapeOf(document, output).keywords.items)).properties;
    const label = ['name', 'title'].find((field) => row.has(field));
    return label && row.has('id') ? kindOf(name, { route, fields: `id ${label}` }, 'id') : [];
  });
}

/** What `@` can find where no profile says. The lists that the address names come first, then those that search. */
export function guessMentions(
  { catalog, graphql }: { catalog: Catalog; graphql?: GraphqlCatalog },
  address: string,
  open: JsonObject,
): MentionKind[] {
  const here = ` ${phraseOf(address).split(' ').map(singular).join(' ')} `;
  const merit = ({ kind, list }: MentionKind): number =>
    2 * Number(here.includes(` ${kind.toLowerCase()} `)) + Number(list.query !== undefined);
  const kinds = [
    ...catalog.operations.flatMap((operation) => listedKind(operation, catalog, open) ?? []),
    ...(graphql ? queriedKinds(graphql) : []),
  ].sort((a, b) => merit(b) - merit(a));
  return [...Map.groupBy(kinds, ({ kind }) => kind).values()].flatMap(([best]) => best ?? []).slice(0, MAX_KINDS);
}

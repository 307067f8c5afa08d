// Learned routes as operations, and the access that each gets.
import type { CallArguments } from '../../../catalog/operation.ts';
import { CHANGING, holding, WEIGHTY } from '../../../catalog/wording.ts';
import { phraseOf } from '../../../catalog/words.ts';
import type { Access } from '../../../domain/effect.ts';
import { type JsonObject, objectAt } from '../../../domain/json.ts';
import { classify } from '../../../openapi/classify.ts';
import { type Operation, type Parameter, type Unclassified, wordingOfPath } from '../../../openapi/operation.ts';
import { PLACEHOLDER, placeholdersOf, segmentsOf } from '../../../openapi/path-template.ts';
import { routePattern, stricter } from '../../../profiles/rules.ts';
import type { Profile } from '../../../profiles/schema/profile.ts';
import type { RouteShape } from './shapes.ts';

/** Where one of these says what is done, the route says nothing. */
const CHOOSES_THE_ACT = /^(action|act|cmd|command|do|op|operation|method|sql|statement|script|mutation)$/;
const SAYS_NOTHING = /^(\{.*|.*api|rest|ajax|v?\d.*)$/i;
const LEADS_WITH_A_CHANGE = new RegExp(
  `^((re|un) ?)?${holding(`${CHANGING} ${WEIGHTY} forgive dismiss skip release resolve change`).source.slice(2)}`,
);
/** Before one of these the word is a noun, as in `sync_status` and `merge_requests`. */
const ENDS_IN_A_VIEW = /^(?!(set|update|change|mark) ).* (status|history|list|logs?|info|stats|count|requests|notes)$/;

const namesIn = (schema?: JsonObject): string[] => Object.keys(objectAt(schema?.properties));

/** Pages also create things as they load, so whatever is not shown to be a read always asks. */
function generalAccess(operation: Unclassified, fields = namesIn(operation.body?.schema)): Access {
  const access = classify(operation, {});
  const query = operation.parameters
    .filter((one) => one.in === 'query')
    .flatMap(({ name, schema }) => [name, ...namesIn(schema)]);
  const isOpenEnded = [...query, ...fields].some((name) => CHOOSES_THE_ACT.test(phraseOf(name)));
  return access === 'read' && !isOpenEnded ? access : stricter('confirm', access);
}

/** Some consoles change things by GET, under names such as `mark_as_done`, and no summary says otherwise here. */
function isNamedAsAChange(operation: Unclassified): boolean {
  const { last } = wordingOfPath(operation);
  return last.includes(' ') && LEADS_WITH_A_CHANGE.test(last) && !ENDS_IN_A_VIEW.test(last);
}

export function operationOf({ method, path, query, body, answerType }: RouteShape): Operation {
  const route = `${method} ${path}`;
  const parameters: Parameter[] = [
    ...placeholdersOf(path).map(
      (name): Parameter => ({ name, in: 'path', required: true, schema: { type: 'string' } }),
    ),
    ...Object.entries(objectAt(query.properties)).map(
      ([name, schema]): Parameter => ({
        name,
        in: 'query',
        required: false,
        schema: objectAt(schema),
        ...(objectAt(schema).type === 'object' && { style: 'json' }),
      }),
    ),
  ];
  const operation: Unclassified = {
    id: route,
    route,
    method,
    path,
    summary: '',
    description: '',
    tags: segmentsOf(path)
      .filter((segment) => !SAYS_NOTHING.test(segment))
      .slice(0, 1),
    parameters,
    ...(body && { body: { required: false, ...body } }),
    ...(answerType && { produces: [answerType] }),
    learned: true,
  };
  return { ...operation, access: stricter(generalAccess(operation), isNamedAsAChange(operation) ? 'confirm' : 'read') };
}

/** The strictest that a profile says of a path, whatever its rules call their placeholders. */
export function profileAccess(profile: Profile | undefined, method: string, path: string): Access {
  const prefix = profile?.apiBase ?? '';
  const paths = path.startsWith(`${prefix}/`) ? [path, path.slice(prefix.length)] : [path];
  const matching = (profile?.operations ?? []).filter(({ match }) => {
    const { source } = routePattern([match].flat().map((one) => one.replace(PLACEHOLDER, '\0')));
    const pattern = new RegExp(source.replaceAll('\0', '[^/]+'), 'i');
    return paths.some((one) => pattern.test(`${method} ${one}`));
  });
  return matching.findLast(({ access }) => access)?.access ?? 'read';
}

/**
 * A page shows only some of a console's routes, so a value may turn `/jobs/{id}` into one that was never seen, such as
 * `/jobs/purge`. The call is judged again with its values in place. Gives `read` where they add nothing.
 */
export function accessWithValues(profile: Profile | undefined, operation: Operation, call: CallArguments): Access {
  if (!operation.learned) return 'read';
  const { method } = operation;
  const path = operation.path.replace(PLACEHOLDER, (_, name: string) => String(call.parameters?.path?.[name]));
  const fields = Object.keys(objectAt(call.body));
  const [general, ruled] = [generalAccess(operation), profileAccess(profile, method, operation.path)];
  const beyond = (usual: Access, access: Access): Access => (stricter(usual, access) === usual ? 'read' : access);
  // Routers take `purge.json` and `purge;x` for `purge`.
  return [path, path.replace(/;[^/]*|\.\w+$/g, '')]
    .flatMap((reading) => [
      beyond(general, generalAccess({ ...operation, path: reading }, fields)),
      beyond(ruled, profileAccess(profile, method, reading)),
    ])
    .reduce(stricter, 'read');
}

// What was learned, as the person sees, corrects and exports it in the settings.
import type { LearnedView } from '../../../domain/control-messages.ts';
import type { Access } from '../../../domain/effect.ts';
import { Failure } from '../../../domain/failure.ts';
import type { Installation } from '../../../domain/installation.ts';
import { type JsonObject, objectAt } from '../../../domain/json.ts';
import { isJsonType } from '../../../openapi/media-type.ts';
import type { Operation } from '../../../openapi/operation.ts';
import { openSession } from '../session.ts';
import { operationOf } from './operations.ts';
import { routeKey } from './shapes.ts';
import { changeLearned, corrected, type Learned, learnsFromPage, readLearned } from './store.ts';

/** What the general rules hide stays hidden, and a delete is never a read. */
function choicesFor({ method, access }: Operation): Access[] {
  if (access === 'hidden') return ['hidden'];
  return method === 'DELETE' ? ['confirm', 'hidden'] : ['read', 'write', 'confirm', 'hidden'];
}

const operationsOf = ({ routes }: Learned): Operation[] =>
  routes.map(operationOf).sort((a, b) => a.path.localeCompare(b.path) || a.method.localeCompare(b.method));

/** The start that most routes share, up to the word that names an API or its version. */
function apiBaseOf(operations: Operation[]): string | undefined {
  const starts = operations.flatMap(({ path }) => /^[^{]*?\/[\w-]*api(\/v?\d[\w.]*)?(?=\/)/i.exec(path)?.[0] ?? []);
  return [...Map.groupBy(starts, String).values()].sort((a, b) => b.length - a.length)[0]?.[0];
}

function draftProfile({ name }: Installation, learned: Learned): JsonObject {
  const operations = operationsOf(learned).map((operation) => corrected(learned, operation));
  // A profile declares only JSON bodies. The page goes on teaching the rest.
  const declared = operations.filter(({ body }) => !body || (isJsonType(body.mediaType) && body.schema.properties));
  const routes = declared.map(({ route, tags: [tag], parameters, body }) => {
    const query = parameters.filter((one) => one.in === 'query').map((one) => [one.name, one.schema]);
    const fields = body && objectAt(body.schema.properties);
    return [route, { tag, ...(query.length > 0 && { query: Object.fromEntries(query) }), body: fields }];
  });
  const [header, { cookie } = {}] =
    Object.entries(learned.signing).find(([one, { cookie }]) => cookie && /[cx]srf/i.test(one + cookie)) ?? [];
  return {
    formatVersion: 1,
    id: `draft-${name.toLowerCase().replace(/[^a-z\d]+/g, '-')}`.replace(/-$/, ''),
    name,
    ...(header && { csrf: { header, cookie } }),
    routes: Object.fromEntries(routes),
    operations: [...Map.groupBy(operations, ({ access }) => access)].map(([access, some]) => ({
      match: some.map(({ route }) => route),
      access,
    })),
  };
}

export async function reviewLearned(installation: Installation): Promise<LearnedView> {
  const session = await openSession(installation).catch(() => undefined);
  const learned = await readLearned(installation);
  const { id, apiBase = id } = installation;
  const inUse = new Map(
    session?.catalog.operations.map((one) => [
      routeKey({ method: one.method, path: (one.outsideApi ? id : apiBase) + one.path }),
      one.access,
    ]),
  );
  const operations = operationsOf(learned);
  return {
    isWatched: learnsFromPage(installation),
    apiBase: apiBaseOf(operations),
    routes: operations.map((operation) => ({
      route: operation.route,
      access:
        inUse.get(routeKey({ method: operation.method, path: id + operation.path })) ??
        corrected(learned, operation).access,
      choices: choicesFor(operation),
      isCorrected: routeKey(operation) in learned.corrections,
      takes: [
        ...operation.parameters.filter((one) => one.in === 'query').map((one) => one.name),
        ...Object.keys(objectAt(operation.body?.schema.properties)),
      ],
    })),
    signing: Object.entries(learned.signing).map(([header, { cookie }]) => ({ header, cookie })),
    graphql: { paths: learned.graphql.paths, operations: Object.keys(learned.graphql.documents).length },
    draft: draftProfile(installation, learned),
  };
}

export function correctAccess(installation: Installation, route: string, access: Access): Promise<void> {
  return changeLearned(installation, (learned) => {
    const operation = operationsOf(learned).find((one) => one.route === route);
    if (!operation) throw new Failure('refused', `${route} is no longer among the learned operations.`);
    if (!choicesFor(operation).includes(access)) throw new Failure('refused', `${route} cannot be given that access.`);
    learned.corrections[routeKey(operation)] = access;
  });
}

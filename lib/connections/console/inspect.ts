import { findOperation, type OperationSummary, SHOWN_FOR_QUERY } from '../../catalog/operation.ts';
import { Failure } from '../../domain/failure.ts';
import { blankInstallation } from '../../domain/installation.ts';
import {
  catalogOf,
  describeGraphql,
  type GraphqlCatalog,
  isGraphqlSchema,
  parseSchema,
  searchGraphql,
} from '../../graphql/catalog.ts';
import { describeOperation } from '../../openapi/describe.ts';
import { loadLinkedCatalog } from '../../openapi/load.ts';
import { type Catalog, EMPTY_CATALOG } from '../../openapi/operation.ts';
import { serverPath } from '../../openapi/path-template.ts';
import { resolveRoute } from '../../openapi/resolve-route.ts';
import { type IdSource, idSources, searchOperations } from '../../openapi/search.ts';
import { applyProfile, ruleFor } from '../../profiles/rules.ts';
import type { Profile } from '../../profiles/schema/profile.ts';
import { profileAt, versionNotice } from '../../profiles/versions.ts';
import { withHints } from './catalog-cache.ts';
import { mismatchesOf, type Uncovered, uncoveredWrites } from './coverage.ts';
import { isGraphqlRoute } from './graphql/effect.ts';
import { underProfile } from './graphql/operations.ts';
import { withDeclared, withoutEndpoint } from './sources.ts';

export interface CatalogReport {
  title: string;
  version: string;
  server?: string;
  operations: Pick<OperationSummary, 'id' | 'route' | 'access' | 'summary' | 'tags'>[];
  searches: { query: string; routes: string[]; idSources: Record<string, IdSource[]> }[];
  descriptions: { id: string; text: string }[];
  warnings: string[];
  /** Only with a profile. */
  uncovered?: Uncovered[];
}

interface Inquiry {
  profile?: Profile;
  /** The console's version, where the document does not tell it. */
  at?: string;
  queries: string[];
  ids: string[];
  part?: string;
}

export type Inspect = (inquiry: Inquiry) => CatalogReport;

function buildReport(catalog: Catalog, queries: string[], ids: string[], part?: string): CatalogReport {
  const { title, version, server, operations, warnings = [], missingFiles = [] } = catalog;
  return {
    title,
    version,
    server,
    operations: operations.map(({ id, route, access, summary, tags }) => ({ id, route, access, summary, tags })),
    searches: queries.map((query) => {
      const found = searchOperations(operations, { query }, catalog.document).slice(0, 10);
      const sources = found.map((one) => [one.route, idSources(operations, one, catalog.document)]);
      return { query, routes: found.map(({ route }) => route), idSources: Object.fromEntries(sources) };
    }),
    descriptions: ids.map((id) => {
      const operation = resolveRoute(catalog, id)?.operation;
      if (!operation) throw new Failure('bad_input', `There is no operation "${id}". Give an id or a route.`);
      return { id, text: describeOperation(catalog, operation, part) };
    }),
    warnings: [...warnings, ...missingFiles.map((address) => `The referenced file ${address} was not read.`)],
  };
}

/** Shows a profile's author what the copilot sees in a document. `read` gives the files that it refers to. */
export async function openForInspection(
  text: string,
  url: string,
  read: (address: string) => Promise<string | undefined>,
): Promise<Inspect> {
  if (isGraphqlSchema(text)) return inspectionOfSchema(catalogOf(parseSchema(text)));
  return inspectionOf(await loadLinkedCatalog(text, url, read));
}

function inspectionOfSchema(loaded: GraphqlCatalog): Inspect {
  return ({ profile, at, queries, ids, part }) => {
    const catalog = underProfile(loaded, profile && profileAt(profile, at));
    const { operations, document } = catalog;
    const named = (profile?.operations ?? []).flatMap(({ match }) => match).filter(isGraphqlRoute);
    const isPlain = (one: OperationSummary, rule = ruleFor(profile, one)): boolean =>
      ['write', 'confirm'].includes(one.access) && !(rule.access || rule.sentence || rule.routine || rule.when);
    return {
      title: 'GraphQL schema',
      version: '',
      operations: operations.map(({ id, route, access, summary, tags }) => ({ id, route, access, summary, tags })),
      searches: queries.map((query) => {
        const found = searchGraphql(catalog, { query }).slice(0, SHOWN_FOR_QUERY);
        return { query, routes: found.map(({ route }) => route), idSources: {} };
      }),
      descriptions: ids.map((id) => {
        const operation = operations.find(({ route, name }) => route === id || name === id);
        if (!operation) throw new Failure('bad_input', `There is no operation "${id}". Write "query NAME".`);
        return { id, text: describeGraphql(document, operation, part) };
      }),
      warnings: named
        .filter((route) => !findOperation(operations, route))
        .map((route) => `"${route}" fits no operation.`),
      ...(profile && {
        uncovered: operations.filter((one) => isPlain(one)).map(({ route, access }) => ({ route, access })),
      }),
    };
  };
}

export function inspectionOf(documented: Catalog = EMPTY_CATALOG): Inspect {
  return ({ profile, at, queries, ids, part }) => {
    const id = 'http://console';
    const prefix = profile?.apiBase ?? serverPath(URL.parse(documented.server ?? '/', id)?.pathname ?? '');
    const site = { installation: { ...blankInstallation(id), apiBase: id + prefix }, profile };
    const loaded = withoutEndpoint(site, withDeclared(site, documented));
    const version = at ?? (profile?.versions?.path ? undefined : loaded.version);
    const applied = profile && profileAt(profile, version);
    const catalog = applyProfile(loaded, withHints(applied, loaded, false));
    const report = buildReport(catalog, queries, ids, part);
    if (profile) {
      report.title ||= profile.name;
      const notice = versionNotice(profile, version);
      report.warnings.push(...(notice ? [notice] : []), ...mismatchesOf(profile, loaded, version));
      // Outside its range no rule describes anything, and an author who widens the range wants to know what would be left.
      report.uncovered = uncoveredWrites(profileAt({ ...profile, versions: undefined }, version), catalog);
    }
    return report;
  };
}

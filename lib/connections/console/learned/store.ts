// What is kept of a page's requests. It holds names and types, and no value.
import { parse } from 'graphql';
import type { Access } from '../../../domain/effect.ts';
import type { Installation } from '../../../domain/installation.ts';
import { objectAt } from '../../../domain/json.ts';
import { shapeOfDocument } from '../../../graphql/page-operations.ts';
import { namesGraphql } from '../../../graphql/rules.ts';
import type { Operation } from '../../../openapi/operation.ts';
import { stricter } from '../../../profiles/rules.ts';
import { database } from '../../../store/database.ts';
import type { Site } from '../site.ts';
import type { Source } from '../sources.ts';
import { operationOf, profileAccess } from './operations.ts';
import { learnShape, type PageRequest, routeKey, type Shapes } from './shapes.ts';

export interface Learned extends Shapes {
  /** New with every change. */
  revision: string;
  graphql: { paths: string[]; documents: Record<string, string> };
  /** The headers with which the page signs its calls, each with the cookie that it repeats, if any. */
  signing: Record<string, { cookie?: string }>;
  /** The person's own word, by `routeKey`. */
  corrections: Record<string, Access>;
}

const MAX_ENDPOINTS = 5;
const MAX_DOCUMENTS = 200;
const MAX_DOCUMENT_LENGTH = 30_000;

const rowOf = ({ id }: Installation): string => `learned:${id}`;

/** A profile and a document together say all that is needed, and what they leave out is left out on purpose. */
export function learnsFromPage({ profileId, documentUrl, documentFile }: Installation): boolean {
  return !(profileId && (documentUrl || documentFile));
}

export async function readLearned(installation: Installation): Promise<Learned> {
  const row = learnsFromPage(installation) ? await database.cache.get(rowOf(installation)) : undefined;
  const graphql = { paths: [], documents: {} };
  return (
    (row?.value as Learned) ?? { revision: '', routes: [], collections: [], graphql, signing: {}, corrections: {} }
  );
}

export function changeLearned(installation: Installation, change: (learned: Learned) => void): Promise<void> {
  return database.transaction('rw', database.cache, async () => {
    const learned = await readLearned(installation);
    const before = JSON.stringify(learned);
    change(learned);
    if (JSON.stringify(learned) === before) return;
    await database.cache.put({ id: rowOf(installation), value: { ...learned, revision: crypto.randomUUID() } });
  });
}

export function deleteLearned(installation: Installation): Promise<void> {
  return database.cache.delete(rowOf(installation));
}

function isGraphql(text: unknown): text is string {
  if (typeof text !== 'string' || !text.includes('{')) return false;
  try {
    return Boolean(parse(text, { noLocation: true }));
  } catch {
    return false;
  }
}

/** Notes a GraphQL request, and says whether it was one. `read` holds the texts that need no second look. */
function learnGraphql(learned: Learned, { path, query, body }: PageRequest, read: Set<unknown>): boolean {
  const { paths, documents } = learned.graphql;
  const payloads = [body?.value ?? Object.fromEntries(query)].flat().map(objectAt);
  const texts = payloads.map((one) => one.query).filter((text) => !read.has(text) && isGraphql(text)) as string[];
  const isStored = payloads.some(({ extensions }) => JSON.stringify(extensions ?? '').includes('persistedQuery'));
  const isEndpoint = isStored || texts.length > 0 || payloads.some((one) => read.has(one.query));
  if (isEndpoint && !paths.includes(path) && paths.length < MAX_ENDPOINTS) {
    paths.push(path);
    learned.routes = learned.routes.filter((route) => route.path !== path);
  }
  for (const text of texts) {
    read.add(text);
    const shape = text.length <= MAX_DOCUMENT_LENGTH && shapeOfDocument(text);
    if (shape && (Object.hasOwn(documents, shape.name) || Object.keys(documents).length < MAX_DOCUMENTS))
      documents[shape.name] = shape.text;
  }
  return isEndpoint || paths.includes(path) || namesGraphql(path);
}

export function learnRoutes(learned: Learned, requests: readonly PageRequest[]): void {
  const read = new Set<unknown>();
  for (const request of requests) if (!learnGraphql(learned, request, read)) learnShape(learned, request);
}

export async function learnedGraphql(
  installation: Installation,
): Promise<{ endpoints: string[]; documents: string[] }> {
  const { paths, documents } = (await readLearned(installation)).graphql;
  return { endpoints: paths.map((path) => installation.id + path), documents: Object.values(documents) };
}

/** What the general rules hide stays hidden. */
export function corrected({ corrections }: Learned, operation: Operation): Operation {
  const access = corrections[routeKey(operation)];
  return access && operation.access !== 'hidden' ? { ...operation, access, atLeast: access } : operation;
}

async function sourceOf({ installation, profile }: Site, presumesWrites: boolean): Promise<Source | undefined> {
  const learned = await readLearned(installation);
  // Nothing tells which of a learned route's ids is the project's, so none could be kept within it.
  if (learned.routes.length === 0 || profile?.project) return undefined;
  const routes = learned.routes.filter((route) => presumesWrites !== routeKey(route) in learned.corrections);
  let operations: Operation[] | undefined;
  return {
    key: learned.revision,
    presumesWrites,
    document: {},
    // A console is opened far more often than its routes change.
    get operations() {
      operations ??= routes.flatMap((route) => {
        const operation = corrected(learned, operationOf(route));
        const ruled = profileAccess(profile, route.method, route.path);
        return ruled === 'hidden' ? [] : { ...operation, access: stricter(operation.access, ruled) };
      });
      return operations;
    },
  };
}

export const learnedSource = (site: Site): Promise<Source | undefined> => sourceOf(site, true);
/** Where the person says that a route must ask, no document overrules them. */
export const correctedSource = (site: Site): Promise<Source | undefined> => sourceOf(site, false);

import { type Found, type OperationSummary, type SearchRequest, SHOWN_FOR_QUERY } from '../catalog/operation.ts';
import { listNames } from '../catalog/results/fields.ts';
import { brief, phraseOf } from '../catalog/words.ts';
import type { Integration } from '../connections/integrations.ts';
import { toProblem } from '../domain/failure.ts';
import type { ToolResult } from '../domain/tool.ts';
import { z } from '../domain/zod.ts';
import { type ToolDefinition, withInput } from './define-tool.ts';

const SHOWN_FOR_BROWSING = 30;
const SHOWN_PER_INTEGRATION = 5;
const SHOWN_TAGS = 60;
const SUMMARY_LENGTH = 90;

function lineFor({ access, route, id, summary, description, deprecated }: OperationSummary): string {
  const about =
    brief(summary || description, SUMMARY_LENGTH) || (id === route ? '' : brief(phraseOf(id), SUMMARY_LENGTH));
  return `${access === 'read' ? 'read' : 'write'} ${route}${about && `: ${about}`}${deprecated ? ' (deprecated)' : ''}`;
}

function overview(operations: readonly OperationSummary[]): string {
  const tags = [
    ...Map.groupBy(
      operations.flatMap((operation) => operation.tags),
      (tag) => tag,
    ),
  ]
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([tag, uses]) => `${tag} (${uses.length})`);
  const choice = tags.length > 0 ? `, or a tag: ${listNames(tags, SHOWN_TAGS)}` : '';
  return `There are ${operations.length} operations. Give a query such as "cancel run"${choice}.`;
}

function listing(found: readonly OperationSummary[], shown: number, hints: string[] = []): string {
  const count = `${found.length} ${found.length === 1 ? 'match' : 'matches'}`;
  const heading =
    shown > 0 && found.length > shown ? `${count}; the first ${shown}. Narrow with query, tag or kind.` : `${count}.`;
  const lines = found.slice(0, shown).map((one, rank) => lineFor(one) + (hints[rank] ?? ''));
  return [heading, ...lines].join('\n');
}

type Search = (request: SearchRequest) => Promise<Found>;

async function answerFrom(search: Search, request: SearchRequest): Promise<Pick<ToolResult, 'output' | 'routes'>> {
  const { operations, hints, notes = [] } = await search(request);
  const withNotes = (text: string) => ({ output: [text, ...notes].join('\n') });
  if (operations.length === 0) return withNotes(`Nothing matches. ${overview((await search({})).operations)}`);
  if (!request.query && !request.tag && operations.length > SHOWN_FOR_BROWSING) return withNotes(overview(operations));
  const shown = request.query ? SHOWN_FOR_QUERY : SHOWN_FOR_BROWSING;
  return {
    ...withNotes(listing(operations, shown, hints)),
    routes: operations.slice(0, shown).map(({ access, route }) => ({ route, reads: access === 'read' })),
  };
}

/** Another connection's matches, under the ids by which the model calls them. */
async function searchOther(other: Integration, request: SearchRequest, signal: AbortSignal): Promise<Found> {
  const found = await other.search(request, signal);
  const operations = found.operations.map((operation) => {
    const route = `${other.handle}:${operation.route}`;
    return { ...operation, route, id: operation.id === operation.route ? route : operation.id };
  });
  return { ...found, operations };
}

/** Scores from different catalogs cannot be compared, so each connection's best few follow under its name. */
async function alsoIn(other: Integration, request: SearchRequest, signal: AbortSignal): Promise<string> {
  const heading = `\nIn ${other.name} (tag "${other.handle}"): `;
  try {
    const { operations: found } = await searchOther(other, request, signal);
    return found.length > 0 ? heading + listing(found, request.query ? SHOWN_PER_INTEGRATION : 0) : '';
  } catch (error) {
    signal.throwIfAborted();
    return heading + toProblem(error).message;
  }
}

export const listOperations: ToolDefinition = {
  name: 'list_operations',
  traits: { running: 'Searching the API', isEvidence: false, isPrivate: false },
  hints: { role: 'search', brief: 'find more calls, by an action such as "list users"', takes: ['query'] },
  offer(context) {
    const others = context.integrations?.others ?? [];
    const names = others.map(({ handle }) => handle).join(', ');
    return withInput({
      description: `Search the console's API operations${names && `, and those of: ${names}`}.`,
      input: z.object({
        query: z.string().optional(),
        tag: z.string().optional(),
        kind: z.enum(['read', 'write']).optional(),
      }),
      async prepare({ query: typed = '', tag, kind }, signal) {
        const query = typed.trim();
        const title = query ? `Searched the API for “${brief(query, 60)}”` : 'Listed the API’s operations';
        const named = others.find(({ handle }) => handle === tag?.toLowerCase());
        if (named) {
          const answer = await answerFrom((request) => searchOther(named, request, signal), {
            query,
            kind,
          });
          return { result: { status: 'done', title: `${named.name}: ${title}`, ...answer } };
        }
        const request = { query, tag, kind, screenTag: context.pointer?.tag };
        const { output, routes } = await answerFrom((own) => context.operations.search(own, signal), request);
        const elsewhere = await Promise.all(others.map((other) => alsoIn(other, { query, tag, kind }, signal)));
        return { result: { status: 'done', title, output: output + elsewhere.join(''), routes } };
      },
    });
  },
};

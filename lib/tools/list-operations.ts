import { argumentNames, brief } from '../catalog/brief.ts';
import { listNames } from '../catalog/results/fields.ts';
import { type SearchRequest, searchOperations } from '../catalog/search.ts';
import { phraseOf } from '../catalog/words.ts';
import type { Integration } from '../connections/integrations.ts';
import { toProblem } from '../domain/failure.ts';
import type { ToolResult } from '../domain/tool.ts';
import { z } from '../domain/zod.ts';
import type { Operation } from '../openapi/operation.ts';
import { idSources } from '../openapi/search.ts';
import { type ToolContext, type ToolDefinition, withInput } from './define-tool.ts';
import { searchConsole, searchIntegration } from './integrations/reaching.ts';
import { beyondRole, withoutForbidden } from './usable-operations.ts';

const SHOWN_FOR_QUERY = 10;
const SHOWN_WITH_ARGUMENTS = 3;
const SHOWN_FOR_BROWSING = 30;
const SHOWN_PER_INTEGRATION = 5;
const SHOWN_TAGS = 60;
const SUMMARY_LENGTH = 90;

function lineFor({ access, route, id, summary, description, deprecated }: Operation): string {
  const about =
    brief(summary || description, SUMMARY_LENGTH) || (id === route ? '' : brief(phraseOf(id), SUMMARY_LENGTH));
  return `${access === 'read' ? 'read' : 'write'} ${route}${about && `: ${about}`}${deprecated ? ' (deprecated)' : ''}`;
}

function overview(operations: readonly Operation[]): string {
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

type Detail = (operation: Operation, rank: number) => string;

/** The first matches name their arguments, and each read that finds an id is named once. */
function consoleDetail({ session }: ToolContext): Detail {
  const { operations, document } = session.catalog;
  const named = new Set<string>();
  return (operation, rank) => {
    const sources = idSources(operations, operation, document).filter(({ route }) => !named.has(route));
    for (const { route } of sources) named.add(route);
    const names = rank < SHOWN_WITH_ARGUMENTS ? argumentNames(document, withoutForbidden(session, operation)) : '';
    const finders = sources.map(({ parameter, route, by }) => `; ${parameter} from ${route}${by ? ` by ${by}` : ''}`);
    return names + finders.join('');
  };
}

function listing(found: readonly Operation[], shown: number, detail?: Detail): string {
  const count = `${found.length} ${found.length === 1 ? 'match' : 'matches'}`;
  const heading =
    shown > 0 && found.length > shown ? `${count}; the first ${shown}. Narrow with query, tag or kind.` : `${count}.`;
  const lines = found.slice(0, shown).map((one, rank) => lineFor(one) + (detail?.(one, rank) ?? ''));
  return [heading, ...lines].join('\n');
}

async function answerFrom(
  search: (request: SearchRequest) => Operation[] | Promise<Operation[]>,
  request: SearchRequest,
  detail?: Detail,
): Promise<Pick<ToolResult, 'output' | 'routes'>> {
  const found = await search(request);
  if (found.length === 0) return { output: `Nothing matches. ${overview(await search({}))}` };
  if (!request.query && !request.tag && found.length > SHOWN_FOR_BROWSING) return { output: overview(found) };
  const shown = request.query ? SHOWN_FOR_QUERY : SHOWN_FOR_BROWSING;
  return {
    output: listing(found, shown, request.query ? detail : undefined),
    routes: found.slice(0, shown).map(({ access, route }) => ({ route, reads: access === 'read' })),
  };
}

/** Scores from different catalogs cannot be compared, so each connection's best few follow under its name. */
async function alsoIn(
  other: Integration,
  context: ToolContext,
  request: SearchRequest,
  signal: AbortSignal,
): Promise<string> {
  const heading = `\nIn ${other.name} (tag "${other.handle}"): `;
  try {
    const found = await searchIntegration(other, context, request, signal);
    return found.length > 0 ? heading + listing(found, request.query ? SHOWN_PER_INTEGRATION : 0) : '';
  } catch (error) {
    signal.throwIfAborted();
    return heading + toProblem(error).message;
  }
}

export const listOperations: ToolDefinition = {
  name: 'list_operations',
  traits: { running: 'Searching the API', isEvidence: false, isPrivate: false },
  hints: { role: 'search', brief: 'Find an operation that the screen does not list. Arguments: query.' },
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
          const answer = await answerFrom((request) => searchIntegration(named, context, request, signal), {
            query,
            kind,
          });
          return { result: { status: 'done', title: `${named.name}: ${title}`, ...answer } };
        }
        const request = { query, tag, kind, screenTag: context.pointer?.tag };
        const { session } = context;
        let { output, routes } = await answerFrom(
          (own) => searchConsole(context, own),
          request,
          consoleDetail(context),
        );
        const best =
          query || tag ? searchOperations(session.catalog.operations, request, session.catalog.document) : [];
        output = [output, ...beyondRole(context, best.slice(0, query ? SHOWN_FOR_QUERY : undefined))].join('\n');
        if (session.installation.writeMode === 'read_only' && kind !== 'read')
          output += '\nThis console is set to read only.';
        const elsewhere = await Promise.all(
          others.map((other) => alsoIn(other, context, { query, tag, kind }, signal)),
        );
        return { result: { status: 'done', title, output: output + elsewhere.join(''), routes } };
      },
    });
  },
};

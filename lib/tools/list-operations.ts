import { brief } from '../catalog/description/brief.ts';
import type { Operation } from '../catalog/operation.ts';
import { listNames } from '../catalog/results/fields.ts';
import { type SearchRequest, searchOperations } from '../catalog/search.ts';
import { phraseOf } from '../catalog/words.ts';
import { z } from '../domain/zod.ts';
import { defineTool, type ToolFactory } from './define-tool.ts';
import { whyUnusable } from './usable-operations.ts';

const SHOWN_FOR_QUERY = 10;
const SHOWN_FOR_BROWSING = 30;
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

function listing(found: readonly Operation[], shown: number): string {
  const count = `${found.length} ${found.length === 1 ? 'match' : 'matches'}`;
  const heading = found.length > shown ? `${count}; the first ${shown}. Narrow with query, tag or kind.` : `${count}.`;
  return [heading, ...found.slice(0, shown).map(lineFor)].join('\n');
}

export const listOperations: ToolFactory = (context) =>
  defineTool({
    name: 'list_operations',
    description: "Search the console's API operations.",
    input: z.object({
      query: z.string().optional(),
      tag: z.string().optional(),
      kind: z.enum(['read', 'write']).optional(),
    }),
    prepare({ query = '', tag, kind }) {
      const { operations, document } = context.session.catalog;
      const usable = (some: Operation[]): Operation[] => some.filter((one) => !whyUnusable(context, one));
      const search = (request: SearchRequest): Operation[] => usable(searchOperations(operations, request, document));
      const hasQuery = query.trim() !== '';
      const found = search({ query, tag, kind, screenTag: context.pointer?.tag });
      let output = listing(found, hasQuery ? SHOWN_FOR_QUERY : SHOWN_FOR_BROWSING);
      if (found.length === 0) output = `Nothing matches. ${overview(search({}))}`;
      else if (!hasQuery && !tag && found.length > SHOWN_FOR_BROWSING) output = overview(found);
      if (context.session.installation.writeMode === 'read_only' && kind !== 'read')
        output += '\nThis console is set to read only.';
      const title = hasQuery ? `Searched the API for “${brief(query, 60)}”` : 'Listed the API’s operations';
      return { result: { status: 'done', title, output } };
    },
  });

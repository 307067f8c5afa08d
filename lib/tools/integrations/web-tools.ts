import { brief } from '../../catalog/words.ts';
import type { Integrations } from '../../connections/integrations.ts';
import { checkAddress, wasGiven } from '../../connections/web/address-rules.ts';
import { readAddressRules, webEffect } from '../../connections/web/connection.ts';
import type { OpenedPage } from '../../connections/web/open-page.ts';
import type { SearchHit } from '../../connections/web/search.ts';
import { startWithinTokens } from '../../domain/tokens.ts';
import type { SearchService } from '../../domain/web.ts';
import { z } from '../../domain/zod.ts';
import { type Offer, type ToolDefinition, withInput } from '../define-tool.ts';
import { disclosureOf } from './disclosure.ts';

const SOURCE = 'Source: ';
const PAGE_TOKENS = 1800;
/** Brave's limit, and Tavily's. */
const MAX_QUERY_LENGTH = 400;

function showPage({ url, title, text }: OpenedPage, from: number): string {
  const shown = startWithinTokens(text.slice(from), PAGE_TOKENS);
  const end = from + shown.length;
  return [
    SOURCE + url,
    title && `Title: ${brief(title, 160)}`,
    shown ||
      (from > 0
        ? `The page ends at character ${text.length}.`
        : 'The page has no text. It may need scripts or a sign-in.'),
    end < text.length && `[Cut at character ${end} of ${text.length}. Go on with from: ${end}]`,
  ]
    .filter(Boolean)
    .join('\n');
}

function showHits(hits: SearchHit[]): string {
  const entries = hits.map(({ url, title, snippet }, index) => `${index + 1}. ${title}\n${SOURCE}${url}\n> ${snippet}`);
  return entries.join('\n') || 'Nothing was found.';
}

function openPage({ history }: Integrations): Offer {
  return withInput({
    description: 'Read a public web page.',
    input: z.object({ url: z.string(), from: z.int().optional() }),
    async prepare({ url: address, from = 0 }) {
      const url = checkAddress(address, await readAddressRules());
      const effect = webEffect(`Read a page on ${url.host}`, { url: url.href });
      return {
        effect: wasGiven(url, await history()) ? effect : { ...effect, kind: 'hazard', hazard: 'unprompted_address' },
        present: ({ status, data }) => ({
          status,
          title: effect.title,
          output: status === 'done' ? showPage(data as OpenedPage, Math.max(from, 0)) : String(data),
          sources: status === 'done' ? [(data as OpenedPage).url] : undefined,
        }),
      };
    },
  });
}

function searchWeb({ url }: SearchService, integrations: Integrations): Offer {
  const isFit = (query: string): boolean => query.trim() !== '' && query.length <= MAX_QUERY_LENGTH;
  return withInput({
    description: 'Search the public web. Cite the sources you use.',
    input: z.object({ query: z.string().refine(isFit, `Give 1 to ${MAX_QUERY_LENGTH} characters.`) }),
    async prepare({ query }, _signal, { callId }) {
      const effect = webEffect(`Searched the web for “${brief(query, 60)}”`, { url, query });
      const disclosure = await disclosureOf({ query }, { address: url, name: new URL(url).host }, integrations, callId);
      return {
        effect: disclosure ? { ...effect, kind: 'disclosure', disclosure } : effect,
        present: ({ status, data }) => {
          const hits = data as SearchHit[];
          return { status, title: effect.title, output: showHits(hits), sources: hits.map((hit) => hit.url) };
        },
      };
    },
  });
}

export const WEB_TOOLS: ToolDefinition[] = [
  {
    name: 'search_web',
    traits: { running: 'Searching the web', isEvidence: true, isPrivate: false },
    offer: ({ integrations }) => integrations?.search && searchWeb(integrations.search, integrations),
  },
  {
    name: 'open_page',
    traits: { running: 'Reading a web page', isEvidence: true, isPrivate: false },
    hints: { role: 'extra' },
    offer: ({ integrations }) => (integrations?.opensPages ? openPage(integrations) : undefined),
  },
];

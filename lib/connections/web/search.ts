import { brief } from '../../catalog/words.ts';
import { Failure } from '../../domain/failure.ts';
import { type JsonObject, jsonIn, listAt, objectAt, textAt } from '../../domain/json.ts';
import type { SearchService } from '../../domain/web.ts';
import { countSearch, readSearchKey } from '../../settings/web-search.ts';
import { type ExchangeOptions, exchangePatiently, textOf } from '../console/exchange.ts';

const RESULTS = 8;
const LIMITS = { timeoutMs: 20_000, maxBytes: 5 * 1024 * 1024 };

export interface SearchHit {
  url: string;
  title: string;
  snippet: string;
}

interface Dialect {
  name: string;
  needsKey: boolean;
  request(query: string, key?: string): ExchangeOptions & { target: string };
  results(answer: JsonObject): unknown;
}

const bearer = (key?: string): Record<string, string> => (key ? { Authorization: `Bearer ${key}` } : {});

const DIALECTS: Record<SearchService['provider'], Dialect> = {
  searxng: {
    name: 'SearXNG',
    needsKey: false,
    // With "!!", SearXNG would answer with a redirect to another site.
    request: (query, key) => ({
      target: `/search?${new URLSearchParams({ q: query.replace(/!{2,}/g, ''), format: 'json' })}`,
      headers: bearer(key),
    }),
    results: ({ results }) => results,
  },
  brave: {
    name: 'Brave',
    needsKey: true,
    request: (q, key = '') => ({
      target: `/res/v1/web/search?${new URLSearchParams({ q, count: String(RESULTS), text_decorations: 'false' })}`,
      headers: { 'X-Subscription-Token': key },
    }),
    // Brave leaves `web` out when nothing was found.
    results: ({ web, type }) => objectAt(web).results ?? (type === 'search' ? [] : undefined),
  },
  tavily: {
    name: 'Tavily',
    needsKey: true,
    request: (query, key) => ({
      target: '/search',
      method: 'POST',
      headers: { ...bearer(key), 'Content-Type': 'application/json' },
      body: JSON.stringify({ query, max_results: RESULTS }),
    }),
    results: ({ results }) => results,
  },
};

function adviceOn(status: number, { provider }: SearchService): string {
  if (status === 403 && provider === 'searxng') return 'Its settings.yml must list json under search.formats.';
  if ([401, 403, 422].includes(status)) return 'Check its key under Settings › Integrations.';
  if ([402, 429, 432, 433].includes(status)) return 'Its rate limit or plan is used up.';
  return 'Check its address under Settings › Integrations.';
}

function hitOf(result: unknown): SearchHit | [] {
  const { url: address, title, content, description } = objectAt(result);
  const url = URL.parse(textAt(address));
  if (!url || !/^https?:$/.test(url.protocol) || url.href.length > 2000) return [];
  return { url: url.href, title: brief(title, 120), snippet: brief(content ?? description, 300) };
}

export async function search(service: SearchService, query: string, signal?: AbortSignal): Promise<SearchHit[]> {
  const { name, needsKey, request, results } = DIALECTS[service.provider];
  const key = await readSearchKey(service);
  if (needsKey && !key) throw new Failure('refused', `${name} needs a key. Add it under Settings › Integrations.`);
  await countSearch();
  const { target, ...init } = request(query, key);
  const headers = { Accept: 'application/json', ...init.headers };
  const answer = await exchangePatiently(service.url + target, {
    ...init,
    ...LIMITS,
    headers,
    credentials: 'omit',
    signal,
  });
  const found = answer.ok ? results(objectAt(jsonIn(textOf(answer)))) : undefined;
  if (Array.isArray(found)) return listAt(found).flatMap(hitOf).slice(0, RESULTS);
  const what = answer.ok ? 'something other than results' : answer.status ? `HTTP ${answer.status}` : 'a redirect';
  throw new Failure('unreachable', `${name} answered with ${what}. ${adviceOn(answer.status, service)}`);
}

import { z } from './zod.ts';

export const SEARCHES_A_DAY = 500;

export interface ListedDomain {
  hostname: string;
  /** Empty stands for every port. */
  port: string;
}

/** Takes a domain as people write it: in any case, with `*.` or a scheme before it, or a path after it. */
export function parseDomain(entry: string): ListedDomain | undefined {
  const [authority = ''] = entry
    .trim()
    .replace(/^(https?:\/\/)?(\*?\.)?/i, '')
    .split(/[/?#]/);
  const hostname = URL.parse(`http://${authority}`)?.hostname.replace(/\.$/, '');
  if (!hostname || /[@*]/.test(authority) || !/^[\w.:[\]-]+$/.test(hostname)) return undefined;
  return { hostname, port: /:(\d+)$/.exec(authority)?.[1] ?? '' };
}

const domainsSchema = z
  .array(z.string())
  .overwrite((lines) => [...new Set(lines.flatMap((line) => line.match(/[^\s,;]+/g) ?? []))])
  .superRefine((entries, context) => {
    const wrong = entries.find((entry) => !parseDomain(entry));
    if (wrong) context.addIssue(`"${wrong}" is not a domain. Write one such as docs.example.com.`);
  });

export const serviceAddressSchema = z
  .url({ protocol: /^https?$/, error: 'Write an address that starts with http:// or https://.' })
  .refine(
    (address) => !URL.parse(address)?.username && !URL.parse(address)?.password,
    'Leave credentials out of the address.',
  );

export const webSettings = {
  webAccess: z
    .enum(['any', 'listed', 'search_only', 'off'])
    .default('any')
    .describe('Search and open any page, search and open listed domains, search only, or neither.'),
  webDomains: domainsSchema
    .default([])
    .describe('Domains that may be opened, with their subdomains. A private address opens only if it is here.'),
  searchProvider: z.enum(['none', 'searxng', 'brave', 'tavily']).default('none').describe('Who answers web searches.'),
  searchUrl: z
    .string()
    .trim()
    .refine(
      (url) => url === '' || serviceAddressSchema.safeParse(url).success,
      'Write an http(s) address with no credentials in it.',
    )
    .default('')
    .describe("The SearXNG instance, or a gateway in place of another provider's own address."),
};
export type WebSettings = z.infer<z.ZodObject<typeof webSettings>>;
export type WebRules = Pick<WebSettings, 'webAccess' | 'webDomains'>;

export interface SearchService {
  provider: Exclude<WebSettings['searchProvider'], 'none'>;
  /** With no slash at its end. */
  url: string;
}

const OWN_ADDRESSES = { searxng: '', brave: 'https://api.search.brave.com', tavily: 'https://api.tavily.com' };

export function searchServiceOf({ searchProvider: provider, searchUrl }: WebSettings): SearchService | undefined {
  if (provider === 'none') return undefined;
  // People copy the address of a results page, or of the endpoint itself.
  const url = (searchUrl || OWN_ADDRESSES[provider])
    .replace(/[?#].*/, '')
    .replace(/((\/res\/v1\/web)?\/search)?(?<!\/)\/*$/, '');
  return URL.canParse(url) ? { provider, url } : undefined;
}

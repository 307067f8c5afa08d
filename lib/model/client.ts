import OpenAI from 'openai';
import { Failure } from '../domain/failure.ts';
import type { Provider, ProviderSecrets } from '../domain/model.ts';

export const hostOf = ({ baseUrl }: Provider): string => new URL(baseUrl).hostname;

const isAnthropic = (provider: Provider): boolean => hostOf(provider) === 'api.anthropic.com';

export const speaksMessages = (provider: Provider): boolean =>
  provider.api === 'messages' || (provider.api === 'auto' && isAnthropic(provider));

/** The address of a server's own API, which stands beside its `/v1`. */
export function besideApi({ baseURL }: OpenAI, path: string): string {
  const url = new URL(baseURL);
  url.pathname = url.pathname.replace(/(\/v1)?\/?$/, path);
  return url.href;
}

/** People often paste the address of a request rather than the base under it. */
function baseUrlOf({ baseUrl }: Provider): string {
  const url = new URL(baseUrl);
  url.pathname = url.pathname.replace(/(\/chat\/completions|\/responses|\/messages)?(?<!\/)\/*$/, '');
  return url.href;
}

function headersFor(provider: Provider, secrets: ProviderSecrets): Headers {
  const key = secrets.apiKey?.trim();
  const headers = new Headers(key ? { authorization: `Bearer ${key}` } : {});
  if (isAnthropic(provider) && speaksMessages(provider)) headers.delete('authorization');
  if (isAnthropic(provider) || speaksMessages(provider)) {
    // Anthropic's model list belongs to its own API, and it refuses browsers that do not say that they mean it.
    if (key) headers.set('x-api-key', key);
    headers.set('anthropic-version', '2023-06-01');
    headers.set('anthropic-dangerous-direct-browser-access', 'true');
  }
  for (const [name, value] of Object.entries(secrets.headers ?? {})) headers.set(name, value);
  return headers;
}

/** Sends these headers in place of the client's own, which describe the person's system. */
function fetchWith(ownHeaders: Headers): typeof fetch {
  return async (url, init) => {
    const headers = new Headers(ownHeaders);
    if (init?.body) headers.set('content-type', 'application/json');
    const response = await fetch(url, { ...init, headers, credentials: 'omit', redirect: 'manual' });
    // Its status is 0, which the client would take for a lost connection.
    return response.type === 'opaqueredirect' ? new Response(null, { status: 302 }) : response;
  };
}

export function createClient(provider: Provider, secrets: ProviderSecrets): OpenAI {
  let headers: Headers;
  try {
    headers = headersFor(provider, secrets);
  } catch {
    // The browser's own message would quote the key.
    throw new Failure(
      'model',
      `The key or a header for ${provider.name} holds a character that cannot be sent. Paste it again in Settings.`,
    );
  }
  return new OpenAI({
    baseURL: baseUrlOf(provider),
    // The client insists on a key, but `fetchWith` sends the real one.
    apiKey: 'unused',
    dangerouslyAllowBrowser: true,
    maxRetries: 0,
    logLevel: 'off',
    fetch: fetchWith(headers),
  });
}

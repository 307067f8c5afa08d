import { decodeBody } from '../../catalog/results/parse-body.ts';
import { Failure } from '../../domain/failure.ts';
import { retryAfterMs, withRetries } from '../../domain/retry.ts';

export interface Answer {
  url: string;
  /** 0 for a redirect, whose status and target a browser hides. */
  status: number;
  ok: boolean;
  headers: Headers;
  bytes: Uint8Array;
}

export interface ExchangeOptions extends Pick<RequestInit, 'method' | 'body' | 'cache' | 'credentials'> {
  headers?: Record<string, string>;
  signal?: AbortSignal;
  timeoutMs?: number;
  maxBytes?: number;
}

const MEGABYTE = 1024 * 1024;
const MAX_RESPONSE_BYTES = 64 * MEGABYTE;
const TIMEOUT_MS = 60_000;
const RETRIES = 3;
const FIRST_BACKOFF_MS = 250;
const MAX_RETRY_WAIT_MS = 20_000;
const LOOPBACK = /^(localhost|.+\.localhost|127(\.\d+){3}|\[::1\])$/;

export const textOf = ({ bytes, headers }: Answer): string => decodeBody(bytes, headers.get('content-type') ?? '');
export const isHtml = ({ headers }: Answer): boolean => /html/i.test(headers.get('content-type') ?? '');

async function readBounded(response: Response, maxBytes: number): Promise<Uint8Array> {
  if (!response.body) return new Uint8Array();
  const reader = response.body.getReader();
  const chunks: BlobPart[] = [];
  const declared = Number(response.headers.get('content-length'));
  for (let size = 0; size <= maxBytes && declared <= maxBytes; ) {
    const { value } = await reader.read();
    if (!value) return new Uint8Array(await new Blob(chunks).arrayBuffer());
    size += value.length;
    chunks.push(value);
  }
  await reader.cancel();
  throw new Failure('refused', `The answer is larger than ${maxBytes / MEGABYTE} MB, which is the limit.`);
}

function unreachable({ hostname, host }: URL): Failure {
  if (LOOPBACK.test(hostname)) {
    return new Failure('local_server_down', `Nothing answers at ${host}. Start the local server.`);
  }
  return new Failure('unreachable', `${host} cannot be reached. It is down, or the network or VPN is.`);
}

/** Sends one request, once. It follows no redirect. */
export async function exchange(url: string, options: ExchangeOptions = {}): Promise<Answer> {
  const { signal, timeoutMs = TIMEOUT_MS, maxBytes = MAX_RESPONSE_BYTES, ...init } = options;
  const timeout = AbortSignal.timeout(timeoutMs);
  try {
    const response = await fetch(url, {
      cache: 'no-store',
      credentials: 'include',
      ...init,
      redirect: 'manual',
      signal: signal ? AbortSignal.any([signal, timeout]) : timeout,
    });
    const { ok, headers } = response;
    const status = response.status >= 300 && response.status < 400 ? 0 : response.status;
    return { url, status, ok, headers, bytes: await readBounded(response, maxBytes) };
  } catch (error) {
    if (error instanceof Failure || signal?.aborted) throw error;
    if (!timeout.aborted) throw unreachable(new URL(url));
    throw new Failure('unreachable', `${new URL(url).host} did not answer within ${timeoutMs / 1000} s.`);
  }
}

/** For requests that change nothing: tries again while the console says that it is busy. */
export function exchangePatiently(url: string, options: ExchangeOptions = {}): Promise<Answer> {
  const waitAfter = ({ status, headers }: Answer, retries: number): number | undefined => {
    if (![429, 503].includes(status) || retries === RETRIES) return undefined;
    const wait = retryAfterMs(headers) ?? FIRST_BACKOFF_MS * 2 ** retries;
    return wait > Math.min(MAX_RETRY_WAIT_MS, options.timeoutMs ?? TIMEOUT_MS) ? undefined : wait;
  };
  return withRetries(() => exchange(url, options), waitAfter, options.signal);
}

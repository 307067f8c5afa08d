import { Failure } from '../../../domain/failure.ts';

const MAX_MEGABYTES = 16;

/** For everything that the SDK sends: no cookies, no redirects, and an answer of bounded size. */
export async function boundedFetch(url: string | URL, init?: RequestInit): Promise<Response> {
  const response = await fetch(url, { ...init, credentials: 'omit', redirect: 'manual', cache: 'no-store' });
  if (!response.body || [204, 205, 304].includes(response.status)) return response;
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream) {
      size += chunk.length;
      if (size <= MAX_MEGABYTES * 1024 * 1024) stream.enqueue(chunk);
      else stream.error(new Failure('refused', `The answer is larger than ${MAX_MEGABYTES} MB, which is the limit.`));
    },
  });
  return new Response(response.body.pipeThrough(limit), response);
}

/** Rejects with the signal's reason as soon as it aborts. */
export async function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  signal?.throwIfAborted();
  await new Promise<void>((resolve) => {
    const end = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', end);
      resolve();
    };
    const timer = setTimeout(end, ms);
    signal?.addEventListener('abort', end);
  });
  signal?.throwIfAborted();
}

/** How long a server has asked to be left alone, in milliseconds, in seconds or by a date. */
export function retryAfterMs(headers?: Headers): number | undefined {
  const exact = Number.parseFloat(headers?.get('retry-after-ms') ?? '');
  const after = headers?.get('retry-after') || 'absent';
  const ms = [exact, Number(after) * 1000, Date.parse(after) - Date.now()].find(Number.isFinite);
  return ms === undefined ? undefined : Math.max(0, ms);
}

/** Repeats `attempt` for as long as `waitAfter` names a wait. `retries` counts the repeats so far. */
export async function withRetries<Result>(
  attempt: () => Promise<Result>,
  waitAfter: (result: Result, retries: number) => number | undefined,
  signal?: AbortSignal,
): Promise<Result> {
  for (let retries = 0; ; retries++) {
    const result = await attempt();
    const wait = waitAfter(result, retries);
    if (wait === undefined) return result;
    await sleep(wait, signal);
  }
}

import { browser } from 'wxt/browser';
import type { McpTarget, RunOffscreen } from '../../connections/offscreen-tasks.ts';
import { OFFSCREEN_CHANNEL } from '../../domain/channels.ts';
import { Failure } from '../../domain/failure.ts';
import type { RunJob } from '../../workspace/jobs/job.ts';
import { allowOrigin } from '../origin-rules.ts';
import type { Answer, Order } from './host.ts';

const PAGE = '/offscreen.html';
const IDLE_MS = 15_000;
/** An MCP session lasts as long as the offscreen document does. */
const SESSION_IDLE_MS = 10 * 60_000;
/** Longer than any job may take: only a document that has crashed keeps silent for so long. */
const SILENCE_MS = 70_000;

let running = 0;
let closeAt = 0;
let idleTimer: ReturnType<typeof setTimeout> | undefined;

/** Firefox has no offscreen documents, and needs none: its background page can hold the same page in a frame. */
async function openHost(): Promise<void> {
  if (!import.meta.env.FIREFOX) {
    if (await browser.offscreen.hasDocument()) return;
    const justification = 'Runs scripts and file parsers in Workers that can be ended, and reads web pages.';
    return browser.offscreen.createDocument({ url: PAGE, reasons: ['WORKERS', 'DOM_PARSER'], justification });
  }
  if (document.querySelector('iframe')) return;
  await new Promise((onload) =>
    document.body.append(Object.assign(document.createElement('iframe'), { src: PAGE, onload })),
  );
}

async function closeHost(): Promise<void> {
  if (running > 0) return;
  if (import.meta.env.FIREFOX) document.querySelector('iframe')?.remove();
  else if (await browser.offscreen.hasDocument()) await browser.offscreen.closeDocument();
}

/** Has the offscreen document do one piece of work. The document then stays open for at least `idleMs`. */
async function ask<Result>(task: Required<Order>['task'], signal?: AbortSignal, idleMs = IDLE_MS): Promise<Result> {
  const id = crypto.randomUUID();
  const channel = new BroadcastChannel(OFFSCREEN_CHANNEL);
  const { promise, resolve, reject } = Promise.withResolvers<Result>();
  const cancel = (): void => {
    channel.postMessage({ id } satisfies Order);
    reject(signal?.reason ?? new Failure('unexpected', "The extension's background page did not answer."));
  };
  channel.onmessage = ({ data }: MessageEvent<Answer>) => {
    if (data.id !== id) return;
    if ('result' in data) resolve(data.result as Result);
    else reject(new Failure(data.problem.cause, data.problem.message));
  };
  const silence = setTimeout(cancel, SILENCE_MS);
  running++;
  try {
    await navigator.locks.request(PAGE, openHost);
    signal?.throwIfAborted();
    signal?.addEventListener('abort', cancel);
    channel.postMessage({ id, task } satisfies Order);
    return await promise;
  } finally {
    running--;
    signal?.removeEventListener('abort', cancel);
    channel.close();
    clearTimeout(silence);
    clearTimeout(idleTimer);
    closeAt = Math.max(closeAt, Date.now() + idleMs);
    idleTimer = setTimeout(() => navigator.locks.request(PAGE, closeHost), closeAt - Date.now());
  }
}

export const runJob: RunJob = (job, signal) => ask({ kind: 'run_job', input: job }, signal);

export const runOffscreen: RunOffscreen = async (kind, input, signal) => {
  const { server } = input as Partial<McpTarget>;
  // The protocol tells servers to refuse an origin that they do not know.
  if (server) await allowOrigin(server.url);
  return ask<never>({ kind, input }, signal, server && SESSION_IDLE_MS);
};

import { browser } from 'wxt/browser';
import { Failure } from '../../domain/failure.ts';
import { JOB_CHANNEL, type JobMessage, type RunJob } from '../../workspace/jobs/job.ts';

const PAGE = '/offscreen.html';
const IDLE_MS = 15_000;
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
export async function askOffscreen<Result>(
  channelName: string,
  job: unknown,
  signal?: AbortSignal,
  idleMs = IDLE_MS,
): Promise<Result> {
  const id = crypto.randomUUID();
  const channel = new BroadcastChannel(channelName);
  const { promise, resolve, reject } = Promise.withResolvers<Result>();
  const cancel = (): void => {
    channel.postMessage({ id, cancel: true });
    reject(signal?.reason ?? new Failure('unexpected', "The extension's background page did not answer."));
  };
  channel.onmessage = ({ data }: MessageEvent<JobMessage>) => {
    if (data.id !== id || !('answer' in data)) return;
    if ('result' in data.answer) resolve(data.answer.result as Result);
    else reject(new Failure(data.answer.problem.cause, data.answer.problem.message));
  };
  const silence = setTimeout(cancel, SILENCE_MS);
  running++;
  try {
    await navigator.locks.request(PAGE, openHost);
    signal?.throwIfAborted();
    signal?.addEventListener('abort', cancel);
    channel.postMessage({ id, job });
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

export const runJob: RunJob = (job, signal) => askOffscreen(JOB_CHANNEL, job, signal);

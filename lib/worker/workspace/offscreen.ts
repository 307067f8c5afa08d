import { browser } from 'wxt/browser';
import { Failure } from '../../domain/failure.ts';
import { JOB_CHANNEL, type Job, type JobMessage, type JobResult } from '../../workspace/jobs/job.ts';

const PAGE = '/offscreen.html';
const IDLE_MS = 15_000;
/** Longer than any job may take: only a document that has crashed keeps silent for so long. */
const SILENCE_MS = 70_000;

let running = 0;
let idleTimer: ReturnType<typeof setTimeout> | undefined;

/** Firefox has no offscreen documents, and needs none: its background page can hold the same page in a frame. */
async function openHost(): Promise<void> {
  if (!import.meta.env.FIREFOX) {
    if (await browser.offscreen.hasDocument()) return;
    const justification = 'Runs scripts and file parsers in Workers that can be ended.';
    return browser.offscreen.createDocument({ url: PAGE, reasons: ['WORKERS'], justification });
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

export async function runJob<Given extends Job>(job: Given, signal?: AbortSignal): Promise<JobResult<Given>> {
  const id = crypto.randomUUID();
  const channel = new BroadcastChannel(JOB_CHANNEL);
  const post = (message: JobMessage): void => channel.postMessage(message);
  const { promise, resolve, reject } = Promise.withResolvers<JobResult<Given>>();
  const cancel = (): void => {
    post({ id, cancel: true });
    reject(signal?.reason ?? new Failure('unexpected', 'The sandbox did not answer.'));
  };
  channel.onmessage = ({ data }: MessageEvent<JobMessage>) => {
    if (data.id !== id || !('answer' in data)) return;
    if ('result' in data.answer) resolve(data.answer.result as JobResult<Given>);
    else reject(new Failure(data.answer.problem.cause, data.answer.problem.message));
  };
  const silence = setTimeout(cancel, SILENCE_MS);
  running++;
  try {
    await navigator.locks.request(PAGE, openHost);
    signal?.throwIfAborted();
    signal?.addEventListener('abort', cancel);
    post({ id, job });
    return await promise;
  } finally {
    running--;
    signal?.removeEventListener('abort', cancel);
    channel.close();
    clearTimeout(silence);
    clearTimeout(idleTimer);
    idleTimer = setTimeout(() => navigator.locks.request(PAGE, closeHost), IDLE_MS);
  }
}

import { JOB_CHANNEL, type Job, type JobAnswer, type JobMessage, SCRIPT_SECONDS, TOO_SLOW } from './job.ts';

const PARSE_SECONDS = 60;
/** QuickJS stops most scripts itself. This is for one that is stuck inside a single native call. */
const GRACE_SECONDS = 2;

function deadlineOf(job: Job): { seconds: number; message: string } {
  if (job.kind === 'script') return { seconds: SCRIPT_SECONDS + GRACE_SECONDS, message: TOO_SLOW };
  return { seconds: PARSE_SECONDS, message: `${job.name} could not be read within ${PARSE_SECONDS} s.` };
}

/** Gives each job a Worker of its own, and ends that Worker however the job ends. */
export function hostJobs(): void {
  const channel = new BroadcastChannel(JOB_CHANNEL);
  const stops = new Map<string, () => void>();

  function start(id: string, job: Job): void {
    const worker = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });
    const stop = (): void => {
      worker.terminate();
      clearTimeout(timer);
      stops.delete(id);
    };
    const finish = (answer: JobAnswer): void => {
      channel.postMessage({ id, answer } satisfies JobMessage);
      stop();
    };
    const { seconds, message } = deadlineOf(job);
    const timer = setTimeout(() => finish({ problem: { cause: 'bad_input', message } }), seconds * 1000);
    stops.set(id, stop);
    // A channel of its own, since the PDF library posts its own messages from any Worker that it finds itself in.
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = ({ data }: MessageEvent<JobAnswer>) => finish(data);
    worker.onerror = (error) =>
      finish({ problem: { cause: 'unexpected', message: `The sandbox failed. ${error.message ?? ''}` } });
    worker.postMessage(job, [port2]);
  }

  channel.onmessage = ({ data }: MessageEvent<JobMessage>) => {
    if ('job' in data) start(data.id, data.job);
    else stops.get(data.id)?.();
  };
}

import type { ConnectionTasks } from '../../connections/offscreen-tasks.ts';
import { OFFSCREEN_CHANNEL } from '../../domain/channels.ts';
import { Failure, type Problem, toProblem } from '../../domain/failure.ts';
import { type Job, type JobAnswer, type JobResult, SCRIPT_SECONDS, TOO_SLOW } from '../../workspace/jobs/job.ts';

export interface Tasks extends ConnectionTasks {
  run_job(job: Job, signal: AbortSignal): Promise<JobResult<Job>>;
}

export interface Order {
  id: string;
  /** Absent when the order is to cancel. */
  task?: { kind: keyof Tasks; input: unknown };
}

export type Answer = { id: string } & ({ result: unknown } | { problem: Problem });

const PARSE_SECONDS = 60;
/** QuickJS stops most scripts itself. This is for one that is stuck inside a single native call. */
const GRACE_SECONDS = 2;

function deadlineOf(job: Job): { seconds: number; message: string } {
  if (job.kind === 'script') return { seconds: SCRIPT_SECONDS + GRACE_SECONDS, message: TOO_SLOW };
  return { seconds: PARSE_SECONDS, message: `${job.name} could not be read within ${PARSE_SECONDS} s.` };
}

/** Gives the job a Worker of its own, and ends that Worker however the job ends. */
function runInWorker(job: Job, signal: AbortSignal): Promise<JobResult<Job>> {
  const { promise, resolve, reject } = Promise.withResolvers<JobResult<Job>>();
  const worker = new Worker(new URL('../../workspace/jobs/worker.ts', import.meta.url), { type: 'module' });
  const { seconds, message } = deadlineOf(job);
  const timer = setTimeout(() => reject(new Failure('bad_input', message)), seconds * 1000);
  signal.onabort = () => reject(signal.reason);
  // A channel of its own, since the PDF library posts its own messages from any Worker that it finds itself in.
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = ({ data }: MessageEvent<JobAnswer>) =>
    'result' in data ? resolve(data.result) : reject(new Failure(data.problem.cause, data.problem.message));
  worker.onerror = (error) => reject(new Failure('unexpected', `The sandbox failed. ${error.message ?? ''}`));
  worker.postMessage(job, [port2]);
  return promise.finally(() => {
    worker.terminate();
    clearTimeout(timer);
  });
}

const TASKS: Tasks = {
  run_job: runInWorker,
  read_html: async ({ html, url }) => (await import('../../connections/web/readable.ts')).readablePage(html, url),
  list_tools: async (target) => (await import('../../connections/mcp/client/sessions.ts')).listTools(target),
  call_tool: async (call, signal) => (await import('../../connections/mcp/client/sessions.ts')).callTool(call, signal),
  start_sign_in: async (input) => (await import('../../connections/mcp/client/oauth.ts')).startSignIn(input),
  finish_sign_in: async (input) => (await import('../../connections/mcp/client/oauth.ts')).finishSignIn(input),
};

/** Runs in the offscreen document, which has the DOM, Workers and `import()` that the extension's worker lacks. */
export function hostTasks(): BroadcastChannel {
  const channel = new BroadcastChannel(OFFSCREEN_CHANNEL);
  const running = new Map<string, AbortController>();
  channel.onmessage = async ({ data: { id, task } }: MessageEvent<Order>) => {
    if (!task) return running.get(id)?.abort();
    const stop = new AbortController();
    running.set(id, stop);
    const answer = await Promise.resolve()
      .then((): unknown => TASKS[task.kind](task.input as never, stop.signal))
      .then(
        (result) => ({ result }),
        (error) => ({ problem: toProblem(error) }),
      );
    running.delete(id);
    channel.postMessage({ id, ...answer } satisfies Answer);
  };
  return channel;
}

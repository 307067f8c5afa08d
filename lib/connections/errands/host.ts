import { toProblem } from '../../domain/failure.ts';
import { ERRAND_CHANNEL, type Errands } from './errand.ts';

const ERRANDS: Errands = {
  read_html: async ({ html, url }) => (await import('../web/readable.ts')).readablePage(html, url),
  list_tools: async (target) => (await import('../mcp/client/sessions.ts')).listTools(target),
  call_tool: async (call, signal) => (await import('../mcp/client/sessions.ts')).callTool(call, signal),
  start_sign_in: async (input) => (await import('../mcp/client/oauth.ts')).startSignIn(input),
  finish_sign_in: async (input) => (await import('../mcp/client/oauth.ts')).finishSignIn(input),
};

interface Order {
  id: string;
  /** Absent when the order is to cancel. */
  job?: { kind: keyof Errands; input: never };
}

export function hostErrands(): BroadcastChannel {
  const channel = new BroadcastChannel(ERRAND_CHANNEL);
  const running = new Map<string, AbortController>();
  channel.onmessage = async ({ data: { id, job } }: MessageEvent<Order>) => {
    if (!job) return running.get(id)?.abort();
    const stop = new AbortController();
    running.set(id, stop);
    const answer = await ERRANDS[job.kind](job.input, stop.signal).then(
      (result) => ({ result }),
      (error) => ({ problem: toProblem(error) }),
    );
    running.delete(id);
    channel.postMessage({ id, answer });
  };
  return channel;
}

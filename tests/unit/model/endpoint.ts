import { onTestFinished, vi } from 'vitest';
import { createModel } from '../../../lib/model/create-model.ts';

export const TOOLS = ['read', 'write'].map((name) => ({ name, description: name, parameters: { type: 'object' } }));
export const user = (text) => ({ role: 'user', text });
export const delta = (value, finish_reason = null) => ({ choices: [{ index: 0, delta: value, finish_reason }] });
export const callDelta = (name, args, rest) =>
  delta({ tool_calls: [{ function: { name, arguments: args }, ...rest }] });
export const callsOf = (reply) => reply.toolCalls.map((call) => [call.name, call.arguments]);
export const toSse = (events, end = '\n\n') =>
  events.map((event) => `data: ${typeof event === 'string' ? event : JSON.stringify(event)}${end}`).join('');

const SSE = { headers: { 'content-type': 'text/event-stream' } };
export const bytes = (pieces) => new Response(ReadableStream.from(pieces), SSE);
export const unfinished = (...events) => new Response(toSse(events), SSE);
export const events = (...list) => unfinished(...list, '[DONE]');
export const says = (content, rest) => events({ ...delta({ content }, 'stop'), ...rest });
export const refusal = (status, message, { headers, ...rest } = {}) =>
  Response.json({ error: { message, ...rest } }, { status, headers });

/** Sends these events and then nothing, until the request is aborted. */
export function stalls(signal, ...list) {
  const start = (controller) => {
    controller.enqueue(Buffer.from(toSse(list)));
    signal.addEventListener('abort', () => controller.error(signal.reason));
  };
  return new Response(new ReadableStream({ start }), SSE);
}

/** Messages that follow a reply: the reply itself, and a result for each of its calls. */
export const answered = (reply) => [
  { role: 'assistant', ...JSON.parse(JSON.stringify(reply)) },
  ...reply.toolCalls.map(({ id, name }) => ({ role: 'tool', callId: id, text: `result of ${name}` })),
];

/** A model whose every request is answered by `answer(body, request)` in place of the network. */
export function endpoint(answer, { secrets = {}, model = `m-${crypto.randomUUID()}`, ...rest } = {}) {
  const provider = { id: 'p', name: 'Acme', baseUrl: 'http://127.0.0.1/v1', api: 'auto', ...rest };
  const requests = [];
  const live = [];
  vi.stubGlobal('fetch', async (url, init) => {
    const request = { ...init, url: String(url), json: init.body && JSON.parse(init.body), number: requests.length };
    requests.push(request);
    return answer(request.json, request);
  });
  const ask = (request = {}, signal = new AbortController().signal) =>
    createModel(provider, secrets, model)(
      { instructions: 'Help.', messages: [user('Hi')], tools: TOOLS, ...request },
      signal,
      (progress) => live.push(progress),
    );
  return { provider, model, requests, live, ask };
}

/** Runs `action` on a fake clock, to its end. Gives its value or error, and the time that it took. */
export async function onFakeClock(action) {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date'], now: 0 });
  onTestFinished(() => vi.useRealTimers());
  const endings = [];
  action().then(
    (value) => endings.push({ value, ms: Date.now() }),
    (error) => endings.push({ error, ms: Date.now() }),
  );
  for (;;) {
    for (let turn = 0; turn < 10; turn++) await new Promise(setImmediate);
    if (endings.length > 0) return endings[0];
    vi.advanceTimersToNextTimer();
  }
}

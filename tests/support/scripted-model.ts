import { setTimeout as sleep } from 'node:timers/promises';
import { sendJson, serve } from './serve.ts';

const CHARACTERS_PER_TOKEN = 4;

export const call = (name, input) => ({ calls: [{ name, input }] });
export const read = (operationId, rest) => call('call_read_operation', { operationId, ...rest });
export const write = (operationId, rest) => call('call_write_operation', { operationId, ...rest });
export const together = (...replies) => ({ calls: replies.flatMap(({ calls }) => calls) });

/** The tools that a request declares, and those that it last listed. */
export function toolNames({ tools = [], messages }) {
  const last = messages.findLast(({ content }) => content?.includes('\nTools now, by '));
  const lines = last?.content.split('\nTools now, by ').at(-1).split('\n</screen>')[0].split('\n').slice(1) ?? [];
  const folded = tools.at(-1)?.function.description.split('\n').slice(1) ?? [];
  return [
    ...tools.map((tool) => tool.function.name),
    ...[...folded, ...lines].flatMap((line) => /^\w+/.exec(line) ?? []),
  ];
}

/** What a script may know: only what is in the request. */
function turnOf(request) {
  const start = request.messages.findLastIndex(({ role }) => role === 'user');
  const message = request.messages[start].content;
  const since = request.messages.slice(start + 1);
  const results = since.filter(({ role }) => role === 'tool').map(({ content }) => content);
  return {
    request,
    text: message.split('</screen>\n').at(-1),
    pointer: JSON.parse(/<screen>\n(.*)/.exec(message)?.[1] ?? '{}'),
    round: since.filter(({ role }) => role === 'assistant').length,
    results,
    result: results.at(-1),
  };
}

async function stream(response, { text = '', reasoning, calls = [], tokenMs = 0 }) {
  const send = (delta, finish_reason = null) =>
    response.write(`data: ${JSON.stringify({ choices: [{ index: 0, delta, finish_reason }] })}\n\n`);
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  if (reasoning) send({ reasoning_content: reasoning });
  for (const token of text.match(/\s*\S+|\s+/g) ?? []) {
    if (response.destroyed) return;
    send({ content: token });
    if (tokenMs) await sleep(tokenMs);
  }
  for (const [index, { name, input }] of calls.entries()) {
    if (tokenMs) await sleep((tokenMs * (name + JSON.stringify(input)).length) / CHARACTERS_PER_TOKEN);
    const id = `call_${crypto.randomUUID().slice(0, 8)}`;
    send({ tool_calls: [{ index, id, type: 'function', function: { name, arguments: JSON.stringify(input) } }] });
  }
  send({}, calls.length > 0 ? 'tool_calls' : 'stop');
  response.end('data: [DONE]\n\n');
}

/**
 * A Chat Completions server. `play` takes one reply for each round of a turn, and the last one repeats.
 * A reply is text, `{ text, reasoning, calls, tokenMs }`, `{ status, error }`, or a function of the turn that gives one.
 */
export async function startScriptedModel() {
  let script = ['No script is playing.'];
  const requests = [];
  const server = await serve(async (request, body, response) => {
    if (request.method === 'GET') return sendJson(response, { data: [{ id: 'scripted' }] });
    const turn = turnOf(JSON.parse(body));
    requests.push(turn.request);
    const step = script[Math.min(turn.round, script.length - 1)];
    const reply = await Promise.try(() => (typeof step === 'function' ? step(turn) : step)).catch((error) => ({
      status: 400,
      error: `The script failed: ${error.stack}`,
    }));
    if (reply.status) return sendJson(response, { error: { message: reply.error } }, reply.status);
    await stream(response, typeof reply === 'string' ? { text: reply } : reply);
  });
  return {
    ...server,
    endpoint: { baseUrl: `${server.url}/v1`, model: 'scripted' },
    requests,
    play(...replies) {
      script = replies;
      requests.length = 0;
    },
  };
}

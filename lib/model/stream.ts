import { createParser, type EventSourceMessage } from 'eventsource-parser';
import OpenAI from 'openai';
import { isJsonObject, type JsonObject } from '../domain/json.ts';

const MINUTE_MS = 60_000;
/** A model on a CPU reads a long prompt for minutes before it writes. Such servers seldom have TLS. */
const firstTokenMs = (baseUrl: string): number => (baseUrl.startsWith('http:') ? 10 : 5) * MINUTE_MS;
/** Some servers send nothing while the model writes a tool call. */
const NEXT_TOKEN_MS = 3 * MINUTE_MS;
const TOKEN_COUNTS_MS = 3000;

export class Silence extends Error {
  readonly minutes: number;

  constructor(ms: number) {
    super();
    this.minutes = ms / MINUTE_MS;
  }
}
export class CutShort extends Error {}
export class NotAModelApi extends Error {}

export interface EventReader {
  /** Whether the model has begun to write. */
  readonly started: boolean;
  /** Whether the server has said why the reply ended. */
  readonly ended: boolean;
  read(event: JsonObject): void;
}

export const errorInStream = (error: unknown): Error =>
  new OpenAI.APIError(undefined, isJsonObject(error) ? error : { message: String(error) }, undefined, undefined);

function parseEvent(data: string, name?: string): JsonObject {
  let event: unknown;
  try {
    event = JSON.parse(data);
  } catch {
    throw name === 'error' ? errorInStream(data) : new CutShort();
  }
  if (!isJsonObject(event)) return {};
  if (event.error || [name, event.type, event.object].includes('error')) throw errorInStream(event.error || event);
  return event;
}

async function* messagesOf({ body }: Response): AsyncGenerator<EventSourceMessage> {
  const messages: EventSourceMessage[] = [];
  const parser = createParser({ onEvent: (message) => messages.push(message) });
  for await (const text of body?.pipeThrough(new TextDecoderStream()) ?? []) {
    parser.feed(text);
    yield* messages.splice(0);
  }
  // Some servers leave out the blank line after the last event.
  parser.feed('\n\n');
  yield* messages;
}

/** Ollama sends one JSON value on each line. */
async function* linesOf({ body }: Response): AsyncGenerator<EventSourceMessage> {
  let open = '';
  for await (const text of body?.pipeThrough(new TextDecoderStream()) ?? []) {
    const [first = '', ...others] = text.split('\n');
    const lines = [open + first, ...others];
    open = lines.pop() ?? '';
    for (const line of lines) yield { data: line.trim() };
  }
  yield { data: open.trim() };
}

/** Posts `body` and hands each event to `reader`. It returns only once the server has ended the reply. */
export async function streamEvents(
  client: OpenAI,
  path: string,
  body: JsonObject,
  reader: EventReader,
  signal: AbortSignal,
): Promise<void> {
  const watchdog = new AbortController();
  const either = AbortSignal.any([signal, watchdog.signal]);
  let timer: ReturnType<typeof setTimeout> | undefined;
  const expectMore = (): void => {
    const ms = reader.ended ? TOKEN_COUNTS_MS : reader.started ? NEXT_TOKEN_MS : firstTokenMs(client.baseURL);
    clearTimeout(timer);
    timer = setTimeout(() => watchdog.abort(new Silence(ms)), ms);
  };
  try {
    expectMore();
    const response = await client.post(path, { body, signal: either, timeout: 60 * MINUTE_MS }).asResponse();
    const type = response.headers.get('content-type') ?? '';
    if (type.includes('text/html')) throw new NotAModelApi();
    if (type.includes('application/json')) return reader.read(parseEvent(await response.text()));
    // The client's `Stream` hides `[DONE]`, without which a cut reply looks like a whole one.
    for await (const { data, event } of type.includes('ndjson') ? linesOf(response) : messagesOf(response)) {
      if (data.startsWith('[DONE]')) return;
      if (!data) continue;
      reader.read(parseEvent(data, event));
      expectMore();
    }
    if (!reader.ended) throw new CutShort();
  } catch (error) {
    signal.throwIfAborted();
    // Past its end, a stream can lose only the token counts.
    if (reader.ended && !(error instanceof OpenAI.APIError)) return;
    watchdog.signal.throwIfAborted();
    // This is how fetch reports a connection lost in mid-body.
    throw error instanceof TypeError ? new CutShort() : error;
  } finally {
    clearTimeout(timer);
    watchdog.abort();
  }
}

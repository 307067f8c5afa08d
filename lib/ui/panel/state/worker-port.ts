import { signal } from '@preact/signals';
import { type Browser, browser } from 'wxt/browser';
import { PANEL_PORT } from '../../../domain/channels.ts';
import { Failure } from '../../../domain/failure.ts';
import type { LiveReply } from '../../../domain/model.ts';
import type { PanelAnswer, PanelRequest, WorkerMessage } from '../../../domain/panel-messages.ts';

type Port = Browser.runtime.Port;

/** The worker went away before it answered, so the request may or may not have been carried out. */
export class Dropped extends Failure {
  constructor() {
    super('unreachable', 'The extension restarted before it answered. Try again.');
  }
}

/** What the worker said when it last accepted this frame. Until then the frame shows nothing. */
export const binding = signal<PanelAnswer<'bind'> | undefined>(undefined);
/** False once the worker has gone to sleep. Only the next request wakes it, so an idle panel costs nothing. */
export const connected = signal(false);
export const streamed = signal<{ conversationId: string; live: LiveReply | null } | undefined>(undefined);

// Requests that do no harm when they arrive twice.
const REPEATABLE =
  /^(status|editor|watch|stop|resume|answer_card|save_draft|save_choice|mark_read|rename|delete|size_toolbar)$/;

const pending = new Map<number, { port: Port; resolve(value: never): void; reject(error: Failure): void }>();
let connection: Promise<Port> | undefined;
let lastId = 0;

function post<Request extends PanelRequest>(port: Port, request: Request): Promise<PanelAnswer<Request['type']>> {
  return new Promise((resolve, reject) => {
    port.postMessage({ id: ++lastId, request });
    pending.set(lastId, { port, resolve, reject });
  });
}

function receive(message: WorkerMessage): void {
  if (message.type === 'live_reply') {
    streamed.value = message;
    return;
  }
  const asker = pending.get(message.id);
  pending.delete(message.id);
  if (message.problem) asker?.reject(new Failure(message.problem.cause, message.problem.message));
  else asker?.resolve(message.value as never);
}

async function connect(nonce: string): Promise<Port> {
  const port = browser.runtime.connect({ name: PANEL_PORT });
  port.onMessage.addListener(receive);
  port.onDisconnect.addListener(() => {
    connection = undefined;
    connected.value = false;
    for (const [id, asker] of pending) {
      if (asker.port === port && pending.delete(id)) asker.reject(new Dropped());
    }
  });
  try {
    const answer = await post(port, { type: 'bind', nonce });
    connection = Promise.resolve(port);
    binding.value = answer;
    connected.value = true;
    return port;
  } catch (error) {
    port.disconnect();
    throw error;
  }
}

function reconnect(): Promise<Port> {
  connection ??= connect(binding.peek()?.nextNonce ?? '').catch((error) => {
    connection = undefined;
    // The worker died while trading the nonce. A load gets a new one from the content script.
    if (error instanceof Failure && error.cause === 'refused') location.reload();
    throw error;
  });
  return connection;
}

export async function request<Request extends PanelRequest>(message: Request): Promise<PanelAnswer<Request['type']>> {
  try {
    return await post(await reconnect(), message);
  } catch (error) {
    if (error instanceof Dropped && REPEATABLE.test(message.type)) return post(await reconnect(), message);
    throw error;
  }
}

/** The page can post here too, so every offer is tried and a wrong one is simply forgotten. */
export function listenForNonce(): void {
  addEventListener('message', ({ data }) => {
    if (binding.peek() || typeof data?.nonce !== 'string') return;
    connect(data.nonce).catch((error) => error instanceof Dropped && location.reload());
  });
}

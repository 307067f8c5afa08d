import { signal } from '@preact/signals';
import { type Browser, browser } from 'wxt/browser';
import { Failure } from '../../domain/failure.ts';
import type { LiveReply } from '../../domain/model.ts';
import {
  PANEL_PORT,
  type PanelAnswer,
  type PanelRequest,
  type PanelStatus,
  type WorkerMessage,
} from '../../domain/panel-messages.ts';

export const status = signal<PanelStatus | undefined>(undefined);
export const liveReplies = signal<Record<string, LiveReply | null>>({});

const pending = new Map<number, { resolve(value: never): void; reject(error: Failure): void }>();
let port: Browser.runtime.Port | undefined;
let lastId = 0;

export function request<Request extends PanelRequest>(message: Request): Promise<PanelAnswer<Request['type']>> {
  return new Promise((resolve, reject) => {
    pending.set(++lastId, { resolve, reject });
    port?.postMessage({ id: lastId, request: message });
  });
}

function receive(message: WorkerMessage): void {
  if (message.type === 'live_reply') {
    liveReplies.value = { ...liveReplies.value, [message.conversationId]: message.live };
    return;
  }
  const asker = pending.get(message.id);
  pending.delete(message.id);
  if (message.problem) asker?.reject(new Failure(message.problem.cause, message.problem.message));
  else asker?.resolve(message.value as never);
}

async function bind(nonce: string): Promise<void> {
  port = browser.runtime.connect({ name: PANEL_PORT });
  port.onMessage.addListener(receive);
  const { nextNonce } = await request({ type: 'bind', nonce });
  port.onDisconnect.addListener(() => void bind(nextNonce));
  status.value = await request({ type: 'status' });
}

addEventListener('message', ({ data }) => {
  if (!port && typeof data?.nonce === 'string') void bind(data.nonce);
});

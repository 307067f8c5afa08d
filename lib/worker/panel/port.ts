import { type Browser, browser } from 'wxt/browser';
import { PANEL_PORT } from '../../domain/channels.ts';
import { Failure, toProblem } from '../../domain/failure.ts';
import {
  type PanelAnswer,
  type PanelRequest,
  panelEnvelopeSchema,
  panelRequestSchema,
  type WorkerMessage,
} from '../../domain/panel-messages.ts';
import type { ViewAction } from '../../domain/view.ts';
import { onLiveReply } from '../runs/live-replies.ts';
import { consoleIn, type EnabledTab, syncQuoteItem } from './pages.ts';
import { answerPanel } from './requests.ts';
import { takeReadyStatus } from './status.ts';
import { redeemNonce } from './tab-memory.ts';
import { changeView, readView } from './views.ts';

function servePanel(port: Browser.runtime.Port): void {
  const { sender } = port;
  if (port.name !== PANEL_PORT || !sender?.url?.startsWith(browser.runtime.getURL('/panel.html'))) return;
  const frame = sender.url.endsWith('#toolbar') ? 'toolbar' : 'panel';
  let bound: EnabledTab | undefined;
  let watched: string | undefined;
  let connected = true;
  const post = (message: WorkerMessage): void => {
    if (connected) port.postMessage(message);
  };

  async function bind(nonce: string): Promise<PanelAnswer<'bind'>> {
    const tab = await consoleIn(sender?.tab);
    if (!tab) throw new Failure('refused', 'This tab is not an enabled console.');
    const [nextNonce, view] = await Promise.all([redeemNonce(tab.binding, frame, nonce), readView(tab.binding)]);
    bound = tab;
    const status = frame === 'panel' ? takeReadyStatus(tab, sender?.tab?.url) : undefined;
    return { nextNonce, view, status, tabId: tab.binding.tabId, installation: tab.installation };
  }

  async function handle(request: PanelRequest): Promise<unknown> {
    if (request.type === 'bind') return bind(request.nonce);
    if (!bound) throw new Failure('refused', 'This panel is not bound to a tab.');
    if (request.type !== 'watch') return answerPanel(bound, request);
    watched = request.conversationId;
    return undefined;
  }

  port.onMessage.addListener(async (message) => {
    const { id, request } = panelEnvelopeSchema.parse(message);
    try {
      post({ type: 'answer', id, value: await handle(panelRequestSchema.parse(request)) });
    } catch (error) {
      post({ type: 'answer', id, problem: toProblem(error) });
    }
  });
  const unsubscribe = onLiveReply((_owner, conversationId, live) => {
    if (conversationId === watched) post({ type: 'live_reply', conversationId, live });
  });
  port.onDisconnect.addListener(() => {
    connected = false;
    unsubscribe();
  });
}

async function actIn(tab: Browser.tabs.Tab | undefined, action: ViewAction): Promise<void> {
  const found = await consoleIn(tab);
  if (found?.installation.enabled) await changeView(found.binding, action);
}

export function startPanels(): void {
  browser.runtime.onConnect.addListener(servePanel);
  browser.commands?.onCommand.addListener((_command, tab) => void actIn(tab, { kind: 'toggle' }));
  browser.contextMenus.onClicked.addListener(({ selectionText: text }, tab) => {
    if (text) void actIn(tab, { kind: 'quote', text });
  });
  void syncQuoteItem();
}

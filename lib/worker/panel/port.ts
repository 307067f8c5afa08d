import { type Browser, browser } from 'wxt/browser';
import { Failure, toProblem } from '../../domain/failure.ts';
import { ownerKey } from '../../domain/installation.ts';
import {
  PANEL_PORT,
  type PanelRequest,
  panelEnvelopeSchema,
  panelRequestSchema,
  type WorkerMessage,
} from '../../domain/panel-messages.ts';
import { answerCard, undoCall } from '../cards.ts';
import { onLiveReply } from '../runs/live-replies.ts';
import { stopRun } from '../runs/scheduler.ts';
import { resumeRun, sendMessage, startRun } from '../runs/start-run.ts';
import { type Binding, requireInstallation } from '../seat.ts';
import { tabPage } from '../tab-page.ts';
import { issueNonce, redeemNonce } from './nonces.ts';
import { panelStatus } from './status.ts';

export function servePanel(port: Browser.runtime.Port): void {
  if (port.name !== PANEL_PORT || !port.sender?.url?.startsWith(browser.runtime.getURL('/panel.html'))) return;
  let binding: Binding | undefined;
  let shownOwner: string | undefined;
  let connected = true;
  const post = (message: WorkerMessage): void => {
    if (connected) port.postMessage(message);
  };

  async function handle(request: PanelRequest): Promise<unknown> {
    if (request.type === 'bind') {
      binding = await redeemNonce(request.nonce, port.sender);
      return { nextNonce: await issueNonce(binding) };
    }
    if (!binding) throw new Failure('refused', 'This panel is not bound to a tab.');
    switch (request.type) {
      case 'status': {
        const status = await panelStatus(binding);
        shownOwner = status.owner && ownerKey(status.owner);
        return status;
      }
      case 'send':
        return sendMessage(binding, request.conversationId, request.text, request.replaces);
      case 'retry':
        return startRun(binding, request.conversationId);
      case 'resume':
        return resumeRun(binding, request.conversationId);
      case 'stop':
        return stopRun(request.conversationId);
      case 'answer_card':
        return answerCard(binding, request.conversationId, request.answer);
      case 'undo':
        return undoCall(binding, request.conversationId, request.callId);
      case 'open_options':
        return browser.runtime.openOptionsPage();
      case 'close_panel':
        return tabPage(binding.tabId, await requireInstallation(binding.installationId)).ask('set_panel', {
          open: false,
        });
    }
  }

  port.onMessage.addListener(async (message) => {
    const { id, request } = panelEnvelopeSchema.parse(message);
    try {
      post({ type: 'answer', id, value: await handle(panelRequestSchema.parse(request)) });
    } catch (error) {
      post({ type: 'answer', id, problem: toProblem(error) });
    }
  });
  const unsubscribe = onLiveReply((owner, conversationId, live) => {
    if (owner === shownOwner) post({ type: 'live_reply', conversationId, live });
  });
  port.onDisconnect.addListener(() => {
    connected = false;
    unsubscribe();
  });
}

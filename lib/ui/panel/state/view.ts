import { effect, signal } from '@preact/signals';
import { VIEW_CHANNEL } from '../../../domain/channels.ts';
import { type Problem, toProblem } from '../../../domain/failure.ts';
import type { PanelRequest } from '../../../domain/panel-messages.ts';
import type { View, ViewAction, ViewNotice } from '../../../domain/view.ts';
import { checkStatus, hideUnlessOf, reportStall } from './status.ts';
import { binding, request } from './worker-port.ts';

export const view = signal<View>({ open: false, history: false });
/** Why the last thing that the person asked for did not happen. */
export const refusal = signal<Problem | undefined>(undefined);

/** A request from a button: its failure is shown, not thrown. */
export async function attempt(message: PanelRequest): Promise<void> {
  refusal.value = undefined;
  await request(message).catch((error) => {
    refusal.value = toProblem(error);
  });
}

export function act(action: ViewAction): Promise<void> {
  return attempt({ type: 'change_view', action });
}

export function followView(): void {
  // A change can be announced before this frame knows which tab it is in.
  const announced = new Map<number, View>();
  effect(() => {
    if (binding.value) view.value = announced.get(binding.value.tabId) ?? binding.value.view;
  });
  new BroadcastChannel(VIEW_CHANNEL).onmessage = ({ data }: MessageEvent<ViewNotice>) => {
    if ('recheck' in data) return void checkStatus();
    if ('signedIn' in data) return hideUnlessOf(data.signedIn);
    if ('stalled' in data) return reportStall(data.stalled);
    if ('signedOutOf' in data) {
      // A load forgets whatever of theirs is still in memory.
      if (data.signedOutOf === binding.peek()?.installation.id) location.reload();
      return;
    }
    announced.set(data.tabId, data.view);
    if (data.tabId === binding.peek()?.tabId) view.value = data.view;
  };
}

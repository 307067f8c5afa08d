import { computed, effect, signal } from '@preact/signals';
import type { LiveReply } from '../../../domain/model.ts';
import { readLiveReply } from '../../../store/reads.ts';
import { shown, shownId } from './shown.ts';
import { connected, request, streamed } from './worker-port.ts';

const FIRST_RETRY_MS = 200;
const LAST_RETRY_MS = 10_000;
/** A reply this long costs enough to draw that the panel rests in between, for this many times as long. */
const LONG_REPLY = 4000;
const REST_FACTOR = 20;

/** The shown conversation's reply so far, as last painted. */
export const live = signal<LiveReply | undefined>(undefined);
const isGoing = computed(() => shown.value?.conversation?.status === 'going');
export const reconnecting = computed(() => isGoing.value && !connected.value);

/** Changes when another conversation is shown, or a stored event takes the place of streamed text. */
const replyKey = computed(() => {
  const settled = shown.value?.events.findLast(
    ({ type, agentId }) => !agentId && (type === 'model_step' || type === 'run_ended'),
  );
  return `${shownId.value} ${settled?.seq}`;
});

/** A worker that has died in mid-run starts again, and takes the run up, when a port opens. */
function wakeWorker(): () => void {
  let timer: ReturnType<typeof setTimeout>;
  const tryAfter = (delay: number): void => {
    timer = setTimeout(() => {
      request({ type: 'watch', conversationId: shownId.peek() }).catch(() => undefined);
      tryAfter(Math.min(delay * 2, LAST_RETRY_MS));
    }, delay);
  };
  tryAfter(FIRST_RETRY_MS);
  return () => clearTimeout(timer);
}

export function followLiveReply(): void {
  let frame = 0;
  let resting: ReturnType<typeof setTimeout> | undefined;
  let unpainted: LiveReply | undefined;
  const paintSoon = (): void => {
    if (!frame && !resting && unpainted) frame = requestAnimationFrame(paint);
  };
  const paint = (): void => {
    const startedAt = performance.now();
    const { text = '', reasoning = '' } = unpainted ?? {};
    live.value = unpainted;
    [frame, unpainted] = [0, undefined];
    if (text.length + reasoning.length < LONG_REPLY) return;
    // A timer that is set in a frame runs once that frame has been laid out and painted.
    resting = setTimeout(() => {
      resting = setTimeout(
        () => {
          resting = undefined;
          paintSoon();
        },
        (performance.now() - startedAt) * REST_FACTOR,
      );
    });
  };
  effect(() => {
    if (connected.value) request({ type: 'watch', conversationId: shownId.value }).catch(() => undefined);
  });
  effect(() => (reconnecting.value ? wakeWorker() : undefined));
  // Tokens can come faster than frames. The end of a stream keeps its text up until the stored step replaces it.
  effect(() => {
    const { conversationId, live: reply } = streamed.value ?? {};
    if (!reply || conversationId !== shownId.peek()) return;
    unpainted = reply;
    paintSoon();
  });
  // A run's start clears nothing: the port can bring its first token before the store says that it is going.
  replyKey.subscribe(() => {
    cancelAnimationFrame(frame);
    clearTimeout(resting);
    [frame, resting, unpainted] = [0, undefined, undefined];
    live.value = undefined;
  });
  // After a reload, what was saved stands in until the next token.
  effect(() => {
    const key = replyKey.value;
    if (!isGoing.value) return;
    void readLiveReply(shownId.peek()).then((saved) => {
      if (key === replyKey.peek()) live.value ??= saved;
    });
  });
}

import type { Reaction } from '../../domain/editor-page.ts';
import { sleep } from '../../domain/retry.ts';

/** A page's timers up to this long count as its reaction to the change. Longer ones are its clocks and polls. */
const MAX_DEBOUNCE_MS = 1500;
const READS = /^(GET|HEAD|OPTIONS)$/i;

/** Stands in for a method until the signal aborts. `call` makes the real call. */
function intercept<Owner extends object>(
  owner: Owner,
  name: keyof Owner,
  signal: AbortSignal,
  standIn: (values: unknown[], call: () => unknown) => unknown,
): void {
  const original = owner[name] as (...values: unknown[]) => unknown;
  const proxy = new Proxy(original, {
    // The page may keep hold of the proxy, or wrap it.
    apply: (_, self, values) =>
      signal.aborted ? original.apply(self, values) : standIn(values, () => original.apply(self, values)),
  });
  Reflect.set(owner, name, proxy);
  signal.addEventListener('abort', () => owner[name] === proxy && Reflect.set(owner, name, original));
}

function holdBack(reactions: Set<Reaction>, signal: AbortSignal): void {
  const stop = (event: Event, reaction: Reaction): void => {
    event.preventDefault();
    event.stopImmediatePropagation();
    reactions.add(reaction);
  };
  addEventListener('submit', (event) => stop(event, 'submit_held'), { capture: true, signal });
  // This one fires no event.
  intercept(HTMLFormElement.prototype, 'submit', signal, () => void reactions.add('submit_held'));
  intercept(window, 'open', signal, () => {
    reactions.add('navigation_held');
    return null;
  });
  // A router has drawn its new screen whether or not the address follows, so only a load is held.
  const onNavigate = (event: NavigateEvent): void => {
    if (event.cancelable && !event.userInitiated && !event.destination.sameDocument) stop(event, 'navigation_held');
  };
  window.navigation?.addEventListener('navigate', onNavigate, { signal });
}

/** A page's own POST may be a save, a check or a query. Failing it would break the page, so it is only reported. */
function watchRequests(reactions: Set<Reaction>, signal: AbortSignal): void {
  const note = (method: unknown, call: () => unknown): unknown => {
    if (!READS.test(String(method))) reactions.add('request_sent');
    return call();
  };
  intercept(window, 'fetch', signal, ([request, options], call) =>
    note((options as RequestInit | undefined)?.method ?? (request as Request | undefined)?.method ?? 'GET', call),
  );
  intercept(XMLHttpRequest.prototype, 'open', signal, ([method], call) => note(method, call));
  intercept(navigator, 'sendBeacon', signal, (_, call) => note('POST', call));
}

/** Makes a change with the page unable to submit or leave, until its handlers and their timers have run. */
export async function withoutSubmitting(change: () => Promise<void>): Promise<Reaction[]> {
  const reactions = new Set<Reaction>();
  const address = location.href;
  const hold = new AbortController();
  const { signal } = hold;
  const released = new Promise((resolve) => signal.addEventListener('abort', resolve));
  holdBack(reactions, signal);
  watchRequests(reactions, signal);
  // Whatever the person does next is theirs.
  for (const type of ['pointerdown', 'keydown', 'click']) {
    addEventListener(type, ({ isTrusted }) => isTrusted && hold.abort(), { capture: true, signal });
  }
  const onLeave = (): void => {
    reactions.add('moved');
    hold.abort();
  };
  addEventListener('beforeunload', onLeave, { signal });

  let debounce = 0;
  const changing = new AbortController();
  intercept(window, 'setTimeout', changing.signal, ([, delay], call) => {
    if (Number(delay) <= MAX_DEBOUNCE_MS) debounce = Math.max(debounce, Number(delay));
    return call();
  });
  try {
    await Promise.race([change().finally(() => changing.abort()), released]);
    await Promise.race([sleep(debounce), released]);
  } finally {
    hold.abort();
  }
  if (location.href !== address) reactions.add('moved');
  return [...reactions];
}

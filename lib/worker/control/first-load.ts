// A page made its first requests before it was enabled, so it is loaded once more to be heard.
import { browser } from 'wxt/browser';
import { learnsFromPage } from '../../connections/console/learned/store.ts';
import { expectRequests, followInstallations } from '../../connections/console/learned/watch.ts';
import type { Installation } from '../../domain/installation.ts';
import { within } from '../editors/inject.ts';

const LOOK_MS = 2000;
const LOAD_MS = 8000;

const offerSlot = (tabId: number): string => `reload-offered:${tabId}`;

/**
 * Runs in the page, and can use nothing outside itself. Nobody was listening while the person typed, but the browser
 * marks the controls that they have changed and left. Any text in an editor may be theirs.
 */
function mayHoldInput(): boolean {
  const search = '[type=search], [role=searchbox], [role=search] *, [placeholder^=search i], [placeholder^=filter i]';
  const isUnsaved = (element: HTMLElement): boolean => {
    if (element.matches(search) || element.closest('[aria-readonly=true]')) return false;
    const isChanged = element.matches(':user-valid, :user-invalid');
    // A switch or a filter outside a form takes effect at once.
    if (element.matches('select, [type=checkbox], [type=radio], [type=range]'))
      return isChanged && element.closest('form, dialog, [role=dialog]') !== null;
    const editors = element === (element.getRootNode() as Document).activeElement ? '*' : 'textarea, [contenteditable]';
    const isEditor = element.matches(`:is(${editors}):read-write, .monaco-editor`);
    const { value = element.textContent } = element as HTMLInputElement;
    return (isChanged || (isEditor && element.checkVisibility())) && Boolean(String(value).trim());
  };
  const holds = (root: Document | ShadowRoot | null | undefined): boolean =>
    [...(root?.querySelectorAll<HTMLElement>('*') ?? [])].some(
      (one) => isUnsaved(one) || holds(one.shadowRoot) || holds((one as HTMLIFrameElement).contentDocument),
    );
  return holds(document);
}

export async function reloadToLearn(tabId: number, installation: Installation): Promise<void> {
  await Promise.all([followInstallations(), browser.storage.session.remove(offerSlot(tabId))]);
  const { promise: loaded, resolve } = Promise.withResolvers<void>();
  let hasStarted = false;
  const follow = (id: number, { status }: { status?: string }): void => {
    hasStarted ||= id === tabId && status === 'loading';
    if (hasStarted && id === tabId && status === 'complete') resolve();
  };
  browser.tabs.onUpdated.addListener(follow);
  try {
    await browser.tabs.reload(tabId);
    await within(LOAD_MS, loaded);
  } finally {
    browser.tabs.onUpdated.removeListener(follow);
  }
  expectRequests(installation, 'load');
}

export async function reloadOrOffer(tabId: number, installation: Installation): Promise<void> {
  if (!learnsFromPage(installation)) return;
  const looking = browser.scripting.executeScript({ target: { tabId }, func: mayHoldInput }).catch(() => undefined);
  const [frame] = (await within(LOOK_MS, looking)) ?? [];
  if (frame?.result === false) await reloadToLearn(tabId, installation);
  else await browser.storage.session.set({ [offerSlot(tabId)]: installation.id });
}

export async function isReloadOffered(tabId: number, { id }: Installation): Promise<boolean> {
  return (await browser.storage.session.get(offerSlot(tabId)))[offerSlot(tabId)] === id;
}

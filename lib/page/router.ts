import type { NavigationWay } from '../domain/page-messages.ts';
import { sleep } from '../domain/retry.ts';
import { signsOut } from './sign-out.ts';

export const IN_NAVIGATION = ':is(nav,header,aside,[role=navigation],[role=menubar]) a[href]';
// Sites mark the links that their users wrote.
export const IN_CONTENT = 'a[href]:not([rel~=nofollow],[rel~=ugc])';
// Rails, Turbo and htmx turn such links into writes.
const ACTS = '[download],[data-method],[data-turbo-method],[hx-post],[hx-put],[hx-patch],[hx-delete]';

/** Of these links, those that only lead to another of the page's screens. */
export function screenLinks(selector: string): HTMLAnchorElement[] {
  return [...document.querySelectorAll<HTMLAnchorElement>(selector)].filter(
    (link) =>
      link.origin === location.origin &&
      link.target !== '_blank' &&
      !/^(#[^/=]*)?$/.test(link.getAttribute('href') ?? '') &&
      !link.matches(ACTS) &&
      !signsOut(link),
  );
}

const SETTLE_MS = 150;
const MAX_FORWARDS = 8;

/** A router may forward more than once: to a default tab, a sign-in screen or Not found. */
async function settledAddress(): Promise<string> {
  let seen = '';
  for (let forwards = 0; seen !== location.href && forwards < MAX_FORWARDS; forwards++) {
    seen = location.href;
    await sleep(SETTLE_MS);
  }
  return location.href;
}

export async function navigate(url: string, by: NavigationWay): Promise<{ url: string }> {
  if (by === 'router') {
    if (url !== location.href) history.pushState(null, '', url);
    // Any state but null breaks Vue Router's next click, or Back.
    dispatchEvent(new PopStateEvent('popstate', { state: null }));
    return { url: await settledAddress() };
  }
  const link = by === 'link' ? screenLinks('a[href]').find(({ href }) => href === url) : undefined;
  // A load ends this script, so the answer has to leave first.
  setTimeout(() => (link ? link.click() : location.assign(url)));
  return { url };
}

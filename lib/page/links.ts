import { signsOut } from './sign-out.ts';

const NAVIGATION_LINK = ':is(nav, header, aside, [role=navigation], [role=menubar]) a[href]';
// Rails, Turbo and htmx turn such links into writes.
const ACTS = '[download], [data-method], [data-turbo-method], [hx-post], [hx-put], [hx-patch], [hx-delete]';

/** The links in the page's own navigation that only lead to another of its screens. */
export function navigationLinks(): HTMLAnchorElement[] {
  return [...document.querySelectorAll<HTMLAnchorElement>(NAVIGATION_LINK)].filter(
    (link) =>
      link.origin === location.origin &&
      link.target !== '_blank' &&
      !/^(#(?!!?\/).*)?$/.test(link.getAttribute('href') ?? '') &&
      !link.matches(ACTS) &&
      !signsOut(link),
  );
}

import { signal } from '@preact/signals';
import type { ComponentChildren, JSX } from 'preact';

/** A new object on every move, even to the same address, so that screens load their data again. */
export const address = signal(new URL(location.href));

export function refresh(): void {
  address.value = new URL(location.href);
}
addEventListener('popstate', refresh);

export function go(to: string, by: 'pushState' | 'replaceState' = 'pushState'): void {
  history[by](null, '', to);
  refresh();
}

/** A path in the open project, for a screen or, after /api, for an operation. */
export function inProject(...segments: string[]): string {
  return ['/projects', address.value.pathname.split('/')[2], ...segments.map(encodeURIComponent)].join('/');
}

interface LinkProps {
  to: string;
  children: ComponentChildren;
  current?: boolean;
  title?: string;
}

export function Link({ to, current, ...rest }: LinkProps): JSX.Element {
  function follow(event: MouseEvent): void {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(to);
  }
  return <a href={to} aria-current={current ? 'page' : undefined} onClick={follow} {...rest} />;
}

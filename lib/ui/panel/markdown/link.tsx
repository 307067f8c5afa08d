import type { ComponentChildren, JSX } from 'preact';
import { containsUrl } from '../../../domain/installation.ts';
import { Citation } from '../../files/thread-parts.tsx';
import { installation } from '../state/status.ts';
import { attempt } from '../state/view.ts';

/** A link into the console moves it, without a reload. Any other shows its host, and only http(s) is a link at all. */
export function Link({ href, children }: { href: string; children: ComponentChildren }): JSX.Element {
  if (href.startsWith('file:')) return <Citation href={href}>{children}</Citation>;
  const home = installation.peek();
  const url = URL.parse(href, home?.origin);
  if (!url || !/^https?:$/.test(url.protocol)) return <>{children}</>;
  const isConsole = home !== undefined && containsUrl(home, url.href);
  const onClick = (event: MouseEvent): void => {
    if (!isConsole || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    void attempt({ type: 'follow_link', url: url.href });
  };
  return (
    <a href={url.href} target="_blank" rel="noopener noreferrer" title={url.href} onClick={onClick}>
      {children}
      {url.origin !== home?.origin && <span class="link-host"> ({url.host})</span>}
    </a>
  );
}

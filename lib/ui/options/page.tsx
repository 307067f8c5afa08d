import { signal } from '@preact/signals';
import type { ComponentChildren, JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import { hasAccess, requestAccess } from '../../settings/site-access.ts';
import { ActionStatus, useAction } from '../kit/use-action.tsx';
import { applied, useSettings } from '../kit/use-settings.tsx';
import { ActionButton } from './form/buttons.tsx';

const parse = (): string[] => location.hash.split('/').slice(1).map(decodeURIComponent);

/** The parts of an address like `#/installations/ID/connection`. */
export const route = signal(parse());
addEventListener('hashchange', () => {
  route.value = parse();
});

export function linkTo(...parts: string[]): string {
  return `#/${parts.map(encodeURIComponent).join('/')}`;
}

/** Shows only while the browser withholds this address: the person took it back, or policy named it. */
export function AccessNotice({ address }: { address: string }): JSX.Element | undefined {
  const granted = useSettings(() => hasAccess(address), address);
  const action = useAction();
  if (granted !== false) return undefined;
  return (
    <div class="notice cluster">
      <span class="grow">The browser needs your permission to reach {new URL(address).host}.</span>
      <ActionButton action={action} work={() => applied(requestAccess(address))}>
        Allow access
      </ActionButton>
      <ActionStatus action={action} />
    </div>
  );
}

export function Page({
  title,
  help,
  children,
}: {
  title: string;
  help: string;
  children: ComponentChildren;
}): JSX.Element {
  useEffect(() => {
    document.title = `${title} · Studio Copilot`;
  }, [title]);
  return (
    <>
      <div>
        <h1>{title}</h1>
        <p class="muted">{help}</p>
      </div>
      {children}
    </>
  );
}

interface TabsProps {
  /** The address below which each tab has its own. */
  base: string[];
  current?: string;
  tabs: { title: string; content: ComponentChildren }[];
}

export function Tabs({ base, current, tabs }: TabsProps): JSX.Element {
  const open = tabs.find(({ title }) => title.toLowerCase() === current) ?? tabs[0];
  return (
    <>
      <nav class="tabs" aria-label="Sections">
        {tabs.map((tab) => (
          <a key={tab.title} href={linkTo(...base, tab.title.toLowerCase())} aria-current={tab === open && 'page'}>
            {tab.title}
          </a>
        ))}
      </nav>
      {open?.content}
    </>
  );
}

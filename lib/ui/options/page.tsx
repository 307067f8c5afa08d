import type { ComponentChildren, JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import { linkTo } from './route.ts';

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

import { signal } from '@preact/signals';
import { liveQuery } from 'dexie';
import { type ComponentChildren, Fragment, h, options } from 'preact';
import { holdsStandIn, type Revealing, revealText } from '../../domain/stand-ins.ts';
import { readPeople } from '../../store/reads.ts';

/** The people of the conversation that this frame shows. */
export const revealing = signal<Revealing>({ people: {} });

export function followPeople(conversationId: string, installationId: string | undefined): () => void {
  const home = installationId && new URL(installationId).origin;
  const subscription = liveQuery(() => readPeople(conversationId)).subscribe({
    next(people) {
      revealing.value = { people, home };
    },
    // The thread reports a store that cannot be read.
    error() {},
  });
  return () => {
    subscription.unsubscribe();
    revealing.value = { people: {} };
  };
}

/** For what does not become a text node, such as a copy or a download. */
export function revealed(text: string, quote?: Revealing['quote']): string {
  return holdsStandIn(text) ? revealText(text, { ...revealing.value, quote }) : text;
}

const Revealed = ({ text }: { text: string }): string => revealed(text);

function needsRevealing(child: ComponentChildren): boolean {
  return typeof child === 'string' ? holdsStandIn(child) : Array.isArray(child) && child.some(needsRevealing);
}

function withRevealed(child: ComponentChildren): ComponentChildren {
  if (!needsRevealing(child)) return child;
  return Array.isArray(child) ? child.map(withRevealed) : h(Revealed, { text: String(child) });
}

const READ_BY_PEOPLE = ['title', 'aria-label', 'value'];

// Every view shows real values by this one hook. It leaves `href` alone, so no view can put one in a link's address.
const earlierHook = options.vnode;
options.vnode = (vnode) => {
  const props: Record<string, ComponentChildren> = vnode.props;
  if (typeof vnode.type === 'string' || vnode.type === Fragment) {
    if (needsRevealing(props.children)) props.children = withRevealed(props.children);
    for (const name of READ_BY_PEOPLE) {
      const text = props[name];
      if (typeof text === 'string' && text.includes('person-')) props[name] = revealed(text);
    }
  }
  earlierHook?.(vnode);
};

import { signal } from '@preact/signals';
import { type ComponentChildren, createContext, type JSX, type RefObject } from 'preact';
import { useContext, useLayoutEffect, useMemo } from 'preact/hooks';
import type { Choice, ChoiceName } from '../../../domain/conversation.ts';
import { readChoices } from '../../../store/reads.ts';
import { useLiveQuery } from '../../kit/use-live-query.ts';

interface Keeper {
  conversationId: string;
  /** Undefined until they have been read. */
  stored?: Choice[];
  save(choice: Choice): Promise<unknown>;
}

/** What was chosen in this frame. It is ahead of the store, and holds the secrets that the store is not given. */
const madeHere = signal<Record<string, Choice>>({});
const KeeperContext = createContext<Keeper>(undefined as never);

/** Keeps the ticks and unsent text of all that is inside it. */
export function Choices(props: Omit<Keeper, 'stored'> & { children: ComponentChildren }): JSX.Element {
  const { conversationId, save, children } = props;
  const stored = useLiveQuery(() => readChoices(conversationId), [conversationId]);
  const keeper = useMemo(() => ({ conversationId, stored, save }), [conversationId, stored]);
  return <KeeperContext.Provider value={keeper}>{children}</KeeperContext.Provider>;
}

export function useChoicesRead(): boolean {
  return useContext(KeeperContext).stored !== undefined;
}

/** Like `useState`, but it outlives the page and every browser tab shares it. Setting nothing withdraws the choice. */
export function useChoice(name: ChoiceName): [string | undefined, (text?: string) => void] {
  const { conversationId, stored, save } = useContext(KeeperContext);
  const key = `${conversationId} ${name}`;
  const [here, kept] = [madeHere.value[key], stored?.find((choice) => choice.name === name)];
  const newest = here && here.at >= (kept?.at ?? 0) ? here : kept;
  const choose = (text?: string): void => {
    const at = Math.max(Date.now(), (madeHere.peek()[key]?.at ?? 0) + 1, (kept?.at ?? 0) + 1);
    const choice = { conversationId, name, text, at };
    madeHere.value = { ...madeHere.peek(), [key]: choice };
    // One that cannot be saved still holds in this frame, and acting on it reports the cause.
    save(choice).catch(() => undefined);
  };
  return [newest?.text, choose];
}

/** A form takes the keyboard from the button that opened it. One that comes back from the store takes it from no one. */
export function useFocusOnOpen(field: RefObject<HTMLElement | null>, isOpen = true): void {
  useLayoutEffect(() => {
    if (isOpen && document.hasFocus() && !document.activeElement?.matches('textarea, input')) field.current?.focus();
  }, [isOpen]);
}

import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { type Command, matchingCommands } from '../../domain/work/commands.ts';
import type { Suggestions } from '../panel/composer/message-box.tsx';
import { status } from '../panel/state/status.ts';
import './command-menu.css';

const LIST = 'commands';
const MOVES: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };

/** The list that opens on `/`. The keyboard stays in the composer, which hands its keys here first. */
export function useCommandMenu(text: string, onText: (text: string) => void): [JSX.Element?, Suggestions?] {
  const [position, setPosition] = useState(0);
  const [dismissed, setDismissed] = useState(false);
  const list = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    setPosition(0);
    setDismissed(false);
  }, [text]);
  // scrollIntoView would scroll the console's page too.
  useLayoutEffect(() => {
    const option = list.current?.children[position];
    if (option instanceof HTMLElement) list.current?.scrollTo(0, option.offsetTop - list.current.clientHeight / 2);
  }, [position]);

  const commands = dismissed ? [] : matchingCommands(text, status.value?.commands ?? []);
  const active = commands[position];
  if (!active) return [];
  const pick = ({ name }: Command): void => onText(`/${name} `);
  const takeKey = ({ key, shiftKey }: KeyboardEvent): boolean => {
    const isReady = key === 'Enter' && !active.argument && text.toLowerCase() === `/${active.name}`;
    if (shiftKey || isReady) return false;
    const move = MOVES[key];
    if (move) setPosition((position + move + commands.length) % commands.length);
    else if (key === 'Enter' || key === 'Tab') pick(active);
    else if (key === 'Escape') setDismissed(true);
    else return false;
    return true;
  };
  const menu = (
    <div ref={list} id={LIST} class="command-menu" role="listbox" aria-label="Commands">
      {commands.map((command) => (
        // biome-ignore lint/a11y/useKeyWithClickEvents: the composer keeps the focus and takes the keys.
        <div
          key={command.name}
          id={`${LIST}-${command.name}`}
          role="option"
          tabIndex={-1}
          aria-selected={command === active}
          onMouseDown={(event) => event.preventDefault()}
          onClick={() => pick(command)}
        >
          <strong>/{command.name}</strong> {command.argument}
          <small>{command.description}</small>
        </div>
      ))}
    </div>
  );
  return [menu, { listId: LIST, activeId: `${LIST}-${active.name}`, takeKey }];
}

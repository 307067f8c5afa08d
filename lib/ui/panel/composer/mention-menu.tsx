import type { JSX, RefObject } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { toProblem } from '../../../domain/failure.ts';
import {
  closestMentions,
  type FoundMentions,
  type Mention,
  mentionBefore,
  mentionText,
} from '../../../domain/mention.ts';
import { request } from '../state/worker-port.ts';
import type { Suggestions } from './message-box.tsx';
import './mention-menu.css';

const LIST = 'mentions';
const MOVES: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };
/** While the console is still answering, a pause this long in the typing asks again. */
const PAUSE_MS = 150;

interface Answer extends FoundMentions {
  query: string;
  problem?: string;
}

/** The newest answer. One to a query that has been typed over is dropped. */
function useAnswer(query: string): Answer | undefined {
  const [answer, setAnswer] = useState<Answer>();
  const waiting = useRef(0);
  useLayoutEffect(() => {
    let isWanted = true;
    const ask = async (): Promise<void> => {
      waiting.current++;
      const found = await request({ type: 'find_mentions', query }).catch((error) => {
        return { mentions: [], kinds: [], unread: [], problem: toProblem(error).message };
      });
      waiting.current--;
      if (isWanted) setAnswer({ ...found, query });
    };
    const timer = waiting.current > 0 ? setTimeout(ask, PAUSE_MS) : void ask();
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [query]);
  return answer;
}

function noteOn(answer: Answer | undefined, query: string, count: number): string {
  if (answer?.query !== query) return count > 0 ? '' : 'Looking…';
  const { problem, kinds, unread } = answer;
  if (problem) return problem;
  if (unread[0]) return `Could not look at: ${unread.map(({ kind }) => kind).join(', ')}. ${unread[0].cause}`;
  if (kinds.length === 0) return 'The copilot knows of no list to search on this console.';
  return count > 0 ? '' : `No match among: ${kinds.join(', ')}.`;
}

interface MatchesProps {
  query: string;
  onPick(mention: Mention): void;
  onDismiss(): void;
  onSuggestions(suggestions?: Suggestions): void;
}

function Matches({ query, onPick, onDismiss, onSuggestions }: MatchesProps): JSX.Element {
  const answer = useAnswer(query);
  // By its text, so that an answer that reorders the list does not move the choice.
  const [chosen, setChosen] = useState<string>();
  const list = useRef<HTMLDivElement>(null);
  const mentions = answer?.query === query ? answer.mentions : closestMentions(answer?.mentions ?? [], query);
  const position = Math.max(0, mentions.map(mentionText).indexOf(chosen ?? ''));
  const active = mentions[position];

  const takeKey = ({ key, shiftKey }: KeyboardEvent): boolean => {
    const next = mentions.at((position + (MOVES[key] ?? 0)) % mentions.length);
    if (key === 'Escape') onDismiss();
    else if (shiftKey || !next) return false;
    else if (MOVES[key]) setChosen(mentionText(next));
    else if (key === 'Enter' || key === 'Tab') onPick(next);
    else return false;
    return true;
  };
  const latest = useRef(takeKey);
  latest.current = takeKey;
  const note = noteOn(answer, query, mentions.length);
  const activeId = active && `${LIST}-${position}`;
  useLayoutEffect(() => setChosen(undefined), [query]);
  useLayoutEffect(() => {
    onSuggestions({ listId: LIST, activeId, takeKey: (event) => latest.current(event) });
    const option = list.current?.children[position];
    // scrollIntoView would scroll the console's page too.
    if (option instanceof HTMLElement) list.current?.scrollTo(0, option.offsetTop - list.current.clientHeight / 2);
    return () => onSuggestions(undefined);
  }, [activeId]);

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: a press anywhere in it leaves the focus in the composer.
    <div class="command-menu mention-menu" onMouseDown={(event) => event.preventDefault()}>
      <div ref={list} id={LIST} role="listbox" aria-label="Matches" hidden={!active}>
        {mentions.map((mention, index) => (
          // biome-ignore lint/a11y/useKeyWithClickEvents: the composer keeps the focus and takes the keys.
          <div
            key={index}
            id={`${LIST}-${index}`}
            role="option"
            tabIndex={-1}
            aria-selected={mention === active}
            onClick={() => onPick(mention)}
          >
            <strong dir="auto">{mention.name}</strong> <span>{mention.kind}</span>
            {mention.detail && <small dir="auto">{mention.detail}</small>}
          </div>
        ))}
      </div>
      <p role="status" class={note ? undefined : 'visually-hidden'}>
        {note || `Matches: ${mentions.length}`}
      </p>
    </div>
  );
}

export interface MentionMenuProps extends Pick<MatchesProps, 'onSuggestions'> {
  box: RefObject<HTMLTextAreaElement | null>;
  text: string;
}

/** The list that opens on `@`. It stays for as long as the caret is where the typing left it. */
export function MentionMenu({ box, text, onSuggestions }: MentionMenuProps): JSX.Element | null {
  const [typed, setTyped] = useState<{ text: string; caret: number }>();
  const [dismissedAt, setDismissedAt] = useState<number>();
  useLayoutEffect(() => {
    const field = box.current;
    if (!field || document.activeElement !== field) return setTyped(undefined);
    const caret = field.selectionEnd;
    setTyped({ text, caret });
    const listening = new AbortController();
    const { signal } = listening;
    const close = (): void => setTyped(undefined);
    field.addEventListener('blur', close, { signal });
    field.addEventListener('selectionchange', () => field.selectionStart !== caret && close(), { signal });
    return () => listening.abort();
  }, [text]);
  const word = typed && mentionBefore(typed.text, typed.caret);
  useLayoutEffect(() => setDismissedAt(undefined), [word?.start]);
  if (!typed || !word || word.start === dismissedAt) return null;

  const pick = (mention: Mention): void => {
    const end = typed.caret + Number(text[typed.caret] === ' ');
    box.current?.setRangeText(`${mentionText(mention)} `, word.start, end, 'end');
    box.current?.dispatchEvent(new Event('input'));
  };
  return (
    <Matches
      query={word.query}
      onPick={pick}
      onDismiss={() => setDismissedAt(word.start)}
      onSuggestions={onSuggestions}
    />
  );
}

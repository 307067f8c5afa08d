import { MEMORIES_HEADING, memoryLine } from '../domain/memory.ts';
import type { Pointer } from '../domain/page-messages.ts';

/** The pointer as the model reads it. What `before` already said of screens and operations is not said again. */
export function describePointer(pointer: Pointer, before?: Pointer): string {
  const { screens, operations, memories, ...place } = pointer;
  const isNew = (lines: string[], known?: string[]) => lines.length > 0 && String(lines) !== String(known);
  return [
    JSON.stringify(place),
    ...(isNew(screens, before?.screens) ? [`Screens: ${screens.join(', ')}`] : []),
    ...(isNew(operations, before?.operations) ? ['Operations:', ...operations] : []),
    ...(memories ? [MEMORIES_HEADING, ...memories.map(memoryLine)] : []),
  ].join('\n');
}

const [OPENING, CLOSING] = ['<screen>\n', '\n</screen>\n'];

export const withScreen = (screen: string, said: string): string => OPENING + screen + CLOSING + said;

/** Puts lines where they cannot pass for the person's words: with the screen, or after a result. */
export function withScreenLines(text: string, lines: string): string {
  const end = text.startsWith(OPENING) ? text.indexOf(CLOSING) : text.length;
  return `${text.slice(0, end)}\n${lines}${text.slice(end)}`;
}

/** A message's own words, and its screen without the lists of screens and operations. */
export function splitMessage(text: string): { place?: string; said: string } {
  if (!text.startsWith(OPENING)) return { said: text };
  const end = text.indexOf(CLOSING);
  const lines = text.slice(OPENING.length, end).split('\n');
  const place = lines.filter((line) => !/^(Screens:|Operations:|read |write )/.test(line)).join('\n');
  return { place, said: text.slice(end + CLOSING.length) };
}

export function localTime(now: Date): string {
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  const weekday = now.toLocaleDateString('en', { weekday: 'long' });
  // Swedish dates are the ISO form.
  const clock = now.toLocaleString('sv', { dateStyle: 'short', timeStyle: 'short' });
  const offset = now.toLocaleString('en', { timeZoneName: 'longOffset' }).split('GMT')[1] || '+00:00';
  return `${weekday} ${clock.replace(' ', 'T')}${offset} (${timeZone})`;
}

import { diffWordsWithSpace } from 'diff';
import type { JSX } from 'preact';
import { revealed } from '../kit/stand-ins.tsx';

const INSTANT = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:?\d\d)$/;
const NO_ZONE = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d(\.\d+)?)?$/;
const SHORT_TEXT = 40;
const MAX_EDITS = 500;

/** Characters that reorder or hide text are spelled out, so that a value cannot look like another. */
export function visible(text: string): string {
  return revealed(text).replace(
    /[\u200b\u2060\u202a-\u202e\u2066-\u2069]/g,
    (one) => `\\u${one.charCodeAt(0).toString(16)}`,
  );
}

function clock(date: Date, timeZone?: string): string {
  const day = { day: 'numeric', month: 'short', year: 'numeric' } as const;
  const second = date.getSeconds() > 0 ? '2-digit' : undefined;
  const time = { hour: '2-digit', minute: '2-digit', second, timeZoneName: 'short' } as const;
  return date.toLocaleString('en-GB', { ...day, ...time, timeZone });
}

export function Value({ text }: { text: string }): JSX.Element {
  const date = new Date(INSTANT.test(text) ? text.replace(' ', 'T') : Number.NaN);
  if (!Number.isNaN(date.getTime())) {
    return (
      <time dateTime={text}>
        {clock(date, 'UTC')}
        <span class="card-aside">Local: {clock(date)}</span>
      </time>
    );
  }
  return (
    <span>
      {text === '' ? <i>empty</i> : visible(text)}
      {NO_ZONE.test(text) && <span class="card-aside">No time zone: the console chooses one</span>}
    </span>
  );
}

export function Difference({ before, after }: { before: string; after: string }): JSX.Element {
  const isProse = before.length > SHORT_TEXT && after.length > SHORT_TEXT;
  const parts = isProse && diffWordsWithSpace(visible(before), visible(after), { maxEditLength: MAX_EDITS });
  if (parts) {
    return (
      <>
        {parts.map(({ value, added, removed }, index) => {
          const Part = added ? 'ins' : removed ? 'del' : 'span';
          return <Part key={index}>{value}</Part>;
        })}
      </>
    );
  }
  return (
    <>
      <del>
        <Value text={before} />
      </del>
      {' → '}
      <ins>
        <Value text={after} />
      </ins>
    </>
  );
}

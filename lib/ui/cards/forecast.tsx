import { TriangleAlert } from 'lucide-preact';
import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import { foreseenIn } from '../../domain/card.ts';
import type { Change, Matches, Preview } from '../../domain/effect.ts';
import { Difference, Value, visible } from './value.tsx';

export function Warning({ children }: { children: ComponentChildren }): JSX.Element {
  return (
    <p class="card-warning">
      <TriangleAlert />
      <span>{children}</span>
    </p>
  );
}

function ChangedValue({ before, after }: Change): JSX.Element {
  if (before !== undefined && after !== undefined) return <Difference before={before} after={after} />;
  return (
    <>
      <Value text={after ?? before ?? ''} />
      {after === undefined && <span class="card-aside">Left out of the call, so it may be lost</span>}
    </>
  );
}

function Fields({ heading, changes = [] }: { heading: string; changes?: Change[] }): JSX.Element | null {
  if (changes.length === 0) return null;
  return (
    <div>
      <p class="card-label">{heading}</p>
      <dl class="card-fields">
        {changes.map((change) => (
          <div key={change.field}>
            <dt>{visible(change.field)}</dt>
            <dd>
              <ChangedValue {...change} />
            </dd>
          </div>
        ))}
      </dl>
    </div>
  );
}

const SHOWN_AT_ONCE = 10;

export function affected({ noun, count, atLeast }: Matches): string {
  if (count === undefined) return `The number of ${noun} that this affects is not known`;
  const things = count === 1 ? noun.replace(/ies$/, 'y').replace(/([^s])s$/, '$1') : noun;
  return `Affects ${atLeast ? 'at least ' : ''}${count.toLocaleString('en')} ${things}`;
}

function Count({ matches }: { matches: Matches }): JSX.Element {
  const { count = 0, sample, states } = matches;
  const [isWhole, setWhole] = useState(false);
  const shown = isWhole ? sample : sample.slice(0, SHOWN_AT_ONCE);
  const more = `and ${(Math.max(count, isWhole ? 0 : sample.length) - shown.length).toLocaleString('en')} more`;
  return (
    <div class="card-matches">
      <strong>{affected(matches)}</strong>
      {count < sample.length && ` of these ${sample.length}`}
      {shown.length > 0 && (
        <ul>
          {shown.map((name, index) => (
            <li key={index}>
              <Value text={name} />
              {states?.[index] && <span class="muted"> {visible(states[index])}</span>}
            </li>
          ))}
        </ul>
      )}
      {shown.length < sample.length ? (
        <button type="button" class="card-link" onClick={() => setWhole(true)}>
          {more}
        </button>
      ) : (
        shown.length > 0 && count > shown.length && <p class="card-label">{more}</p>
      )}
    </div>
  );
}

export function Consequences({ lines }: { lines: readonly string[] }): JSX.Element | null {
  if (lines.length === 0) return null;
  return (
    <ul class="card-consequences">
      {lines.map((line) => (
        <li key={line}>{visible(line)}</li>
      ))}
    </ul>
  );
}

export function Defaults({ preview }: { preview: Preview }): JSX.Element {
  return <Fields heading="Defaults that will apply" changes={foreseenIn(preview)?.defaults} />;
}

/** What a write touches and sets. `children` go between the two. */
export function Particulars({ preview, children }: { preview: Preview; children?: ComponentChildren }): JSX.Element {
  const next = preview.kind === 'local' && preview.nextTimes?.join('\n');
  const changes = next ? [...(preview.changes ?? []), { field: 'Next', after: next }] : preview.changes;
  const { matches, isSummarised } = foreseenIn(preview) ?? {};
  return (
    <>
      {matches && <Count matches={matches} />}
      {children}
      <Fields heading={changes?.some(({ before }) => before !== undefined) ? 'Changes' : 'With'} changes={changes} />
      {!isSummarised && <Defaults preview={preview} />}
    </>
  );
}

interface ForecastProps {
  preview: Preview;
  /** Consequences that the card says once, for all of its writes. */
  shared: readonly string[];
  /** Leaves out the particulars, but no warning. */
  isBrief: boolean;
}

/** What the gate found out about one write. */
export function Forecast({ preview, shared, isBrief }: ForecastProps): JSX.Element {
  const { consequences = [] } = preview;
  const { problem, matches } = foreseenIn(preview) ?? {};
  const own = <Consequences lines={consequences.filter((line) => !shared.includes(line))} />;
  return (
    <>
      {problem && <Warning>The preview failed, so this card may not show all that will happen. {problem}</Warning>}
      {preview.kind === 'local' && preview.warnings?.map((line) => <Warning key={line}>{visible(line)}</Warning>)}
      {matches?.everything && (
        <Warning>
          No filter is set, so this applies to <strong>everything</strong>.
        </Warning>
      )}
      {isBrief ? own : <Particulars preview={preview}>{own}</Particulars>}
    </>
  );
}

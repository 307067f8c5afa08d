import { TriangleAlert } from 'lucide-preact';
import type { ComponentChildren, JSX } from 'preact';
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

function Count({ noun, count, atLeast, sample, everything }: Matches): JSX.Element {
  const things = count === 1 ? noun.replace(/ies$/, 'y').replace(/([^s])s$/, '$1') : noun;
  const more = (count ?? 0) - sample.length;
  return (
    <>
      {everything && (
        <Warning>
          No filter is set, so this applies to <strong>everything</strong>.
        </Warning>
      )}
      <div class="card-matches">
        <strong>
          {count === undefined
            ? `The number of ${noun} that this affects is not known`
            : `Affects ${atLeast ? 'at least ' : ''}${count.toLocaleString('en')} ${things}`}
        </strong>
        {sample.length > 0 && (
          <ul>
            {sample.map((name, index) => (
              <li key={index}>
                <Value text={name} />
              </li>
            ))}
            {more > 0 && <li class="muted">and {more.toLocaleString('en')} more</li>}
          </ul>
        )}
      </div>
    </>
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

/** What the gate found out about one write. The card says the `shared` consequences once, for all of its writes. */
export function Forecast({ preview, shared }: { preview: Preview; shared: readonly string[] }): JSX.Element {
  const { problem, matches, consequences = [], changes, defaults } = preview;
  return (
    <>
      {problem && <Warning>The preview failed, so this card may not show all that will happen. {problem}</Warning>}
      {matches && <Count {...matches} />}
      <Consequences lines={consequences.filter((line) => !shared.includes(line))} />
      <Fields heading={changes?.some(({ before }) => before !== undefined) ? 'Changes' : 'With'} changes={changes} />
      <Fields heading="Defaults that will apply" changes={defaults} />
    </>
  );
}

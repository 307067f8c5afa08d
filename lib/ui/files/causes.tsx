import { RotateCw } from 'lucide-preact';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { counted } from '../../domain/files/file.ts';
import type { FailureCause } from '../../domain/files/publication.ts';
import { Link } from '../panel/markdown/link.tsx';
import { Frame } from './frame.tsx';

const FIRST_RUNS = 4;
const FIRST_CAUSES = 8;

function Cause({ cause: { error, runs, rerun }, onRerun }: { cause: FailureCause; onRerun?(): void }): JSX.Element {
  const [shown, setShown] = useState(FIRST_RUNS);
  return (
    <li data-cause>
      <div>
        <strong>{counted(runs.length, 'run')}</strong>
        {rerun.length > 0 && (
          <button type="button" class="button" disabled={!onRerun} onClick={onRerun}>
            <RotateCw />
            Rerun {runs.length}
          </button>
        )}
      </div>
      <code>{error}</code>
      <p>
        {runs.slice(0, shown).map(({ name, url }, index) => (
          <span key={index}>{url ? <Link href={url}>{name}</Link> : name}</span>
        ))}
        {runs.length > shown && (
          <button type="button" class="thread-link" onClick={() => setShown(runs.length)}>
            {runs.length - shown} more
          </button>
        )}
      </p>
    </li>
  );
}

export function Causes({
  title,
  causes,
  onRerun,
}: {
  title: string;
  causes: FailureCause[];
  onRerun?(cause: number): void;
}): JSX.Element {
  const [shown, setShown] = useState(FIRST_CAUSES);
  return (
    <Frame kind="causes" title={title}>
      <ol class="published-causes">
        {causes.slice(0, shown).map((cause, index) => (
          <Cause key={index} cause={cause} onRerun={onRerun && (() => onRerun(index))} />
        ))}
        {causes.length > shown && (
          <li>
            <button type="button" class="thread-link" onClick={() => setShown(causes.length)}>
              {counted(causes.length - shown, 'more cause')}
            </button>
          </li>
        )}
      </ol>
    </Frame>
  );
}

import { RotateCw } from 'lucide-preact';
import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { EventOf } from '../../domain/events.ts';
import { counted, stemOf } from '../../domain/files/file.ts';
import type { FailureCause, PublishedCopy } from '../../domain/files/publication.ts';
import { Link } from '../panel/markdown/markdown.tsx';
import { attempt } from '../panel/state/view.ts';
import { GONE, useFileText } from './file-dialog.tsx';
import { DownloadButton, Frame } from './frame.tsx';
import { lazily } from './lazily.tsx';
import { gridOf } from './spreadsheet.ts';
import { Table } from './table.tsx';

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

function Causes({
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

const DiagnosisCard = lazily(async () => (await import('./diagnosis.tsx')).DiagnosisCard);
const HealthCard = lazily(async () => (await import('./diagnosis.tsx')).HealthCard);
const HandoverCard = lazily(async () => (await import('../work/handover-card.tsx')).HandoverCard);
const ChartView = lazily(async () => (await import('./chart.tsx')).ChartView);
const PageView = lazily(async () => (await import('./page.tsx')).PageView);

function Copy({ copy }: { copy: PublishedCopy }): JSX.Element | null {
  const { kind, title, name, detail } = copy;
  const text = useFileText(copy.copy, kind === 'page' ? 'html' : undefined);
  const grid = useMemo(() => (text && kind === 'table' ? gridOf(JSON.parse(text), copy.columns) : undefined), [text]);
  if (text === undefined) return null;
  if (text === null) return <Frame kind={kind} title={title} detail={GONE} />;
  if (kind === 'page') return <PageView copy={copy} html={text} />;
  if (grid) {
    return (
      <Frame kind={kind} title={title} detail={detail}>
        <Table grid={grid} stem={stemOf(name)} />
      </Frame>
    );
  }
  const download = <DownloadButton label="Download" name={name} make={() => new Blob([text])} />;
  return <Frame kind={kind} title={title} detail={title === name ? detail : `${name}, ${detail}`} tools={download} />;
}

/** `isIdle` says that another run may start. */
export function Published({ step, isIdle }: { step: EventOf<'tool_step'>; isIdle: boolean }): JSX.Element | null {
  const { conversationId, seq, result } = step;
  const { publication } = result;
  if (!publication) return null;
  if (publication.kind === 'handover') return <HandoverCard handover={publication} />;
  if (publication.kind === 'chart') return <ChartView spec={publication} />;
  if (publication.kind === 'health') return <HealthCard title={publication.title} health={publication.health} />;
  const rerun = (cause: number) => attempt({ type: 'rerun_cause', conversationId, seq, cause });
  if (publication.kind === 'diagnosis')
    return (
      <DiagnosisCard
        diagnosis={publication.diagnosis}
        earlier={publication.earlier}
        onRerun={isIdle ? () => rerun(0) : undefined}
      />
    );
  if (publication.kind !== 'causes') return <Copy copy={publication} />;
  return <Causes title={publication.title} causes={publication.causes} onRerun={isIdle ? rerun : undefined} />;
}

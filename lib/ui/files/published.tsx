import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import type { EventOf } from '../../domain/events.ts';
import { stemOf } from '../../domain/files/file.ts';
import type { PublishedCopy } from '../../domain/files/publication.ts';
import { attempt } from '../panel/state/view.ts';
import { Causes } from './causes.tsx';
import { DownloadButton, Frame } from './frame.tsx';
import { lazily } from './lazily.tsx';
import { gridOf } from './spreadsheet.ts';
import { Table } from './table.tsx';
import { GONE, useFileText } from './use-file.ts';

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
  if (publication.kind === 'chart') return <ChartView spec={publication} />;
  if (publication.kind !== 'causes') return <Copy copy={publication} />;
  const rerun = (cause: number) => attempt({ type: 'rerun_cause', conversationId, seq, cause });
  return <Causes title={publication.title} causes={publication.causes} onRerun={isIdle ? rerun : undefined} />;
}

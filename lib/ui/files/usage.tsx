import type { JSX } from 'preact';
import { counted, sizeInWords } from '../../domain/files/file.ts';
import { readScriptMilliseconds, readStorageUsed } from '../../store/files.ts';
import { useLiveQuery } from '../kit/use-live-query.ts';
import { Row, Section } from '../options/form/row.tsx';

export function WorkspaceUsage(): JSX.Element {
  const seconds = (useLiveQuery(() => readScriptMilliseconds(Date.now()), []) ?? 0) / 1000;
  const { files = 0, bytes = 0 } = useLiveQuery(readStorageUsed, []) ?? {};
  return (
    <Section title="Workspace use" help="In this browser, over every conversation.">
      <div class="box">
        <Row label="Script time this month">
          {seconds < 120 ? `${seconds.toFixed(1)} s` : `${Math.round(seconds / 60)} min`}
        </Row>
        <Row label="Storage used">{`${sizeInWords(bytes)} in ${counted(files, 'file')}`}</Row>
      </div>
    </Section>
  );
}

import { Maximize2 } from 'lucide-preact';
import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { stemOf } from '../../domain/files/file.ts';
import type { PublishedCopy } from '../../domain/files/publication.ts';
import { revealing } from '../kit/stand-ins.tsx';
import { IconButton } from '../panel/icon-button.tsx';
import { Dialog } from './dialog.tsx';
import { DownloadButton, Frame } from './frame.tsx';
import { sealPage } from './seal-page.ts';

export function PageView({ copy: { title, name }, html }: { copy: PublishedCopy; html: string }): JSX.Element {
  const [isLarge, setLarge] = useState(false);
  const sealed = useMemo(() => sealPage(html), [html, revealing.value]);
  // The empty sandbox allows nothing: no script, form, window, download or origin.
  const page = <iframe class="published-page" title={title} sandbox="" srcdoc={sealed} />;
  const tools = (
    <>
      <DownloadButton label="HTML" name={`${stemOf(name)}.html`} make={() => new Blob([sealed])} />
      <IconButton icon={Maximize2} label="Enlarge the page" onClick={() => setLarge(true)} />
    </>
  );
  return (
    <Frame kind="page" title={title} tools={tools}>
      {isLarge ? (
        <Dialog title={title} onClose={() => setLarge(false)}>
          {page}
        </Dialog>
      ) : (
        page
      )}
    </Frame>
  );
}

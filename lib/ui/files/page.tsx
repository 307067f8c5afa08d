import DOMPurify from 'dompurify';
import { Maximize2 } from 'lucide-preact';
import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { stemOf } from '../../domain/files/file.ts';
import type { PublishedCopy } from '../../domain/files/publication.ts';
import { revealed, revealing } from '../kit/stand-ins.tsx';
import { IconButton } from '../panel/icon-button.tsx';
import { Dialog, DownloadButton, Frame } from './frame.tsx';

const POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'";
const BASE_STYLE = `:root { color-scheme: light; } body { margin: 16px; font: 14px/1.5 system-ui, sans-serif; overflow-wrap: break-word; }
img, svg { max-width: 100%; } table { border-collapse: collapse; } th, td { padding: 4px 8px; border-bottom: 1px solid #8884; text-align: start; }`;

/**
 * A page from which nothing can leave, in the panel or as a download. Its policy stops every load. No policy stops a
 * link, a refresh or a DNS prefetch, so whatever could carry an address is taken out as well.
 */
function sealPage(html: string): string {
  const body = DOMPurify.sanitize(html, {
    FORCE_BODY: true,
    RETURN_DOM: true,
    USE_PROFILES: { html: true, svg: true },
    FORBID_TAGS: ['form', 'input', 'audio', 'video', 'source', 'track', 'area', 'image', 'template', 'dialog'],
    FORBID_ATTR: ['href', 'xlink:href', 'srcset', 'action', 'background', 'poster', 'cite', 'autofocus'],
    // Any value passes but an address: one with a scheme other than an image's data, or one that starts with a slash.
    ALLOWED_URI_REGEXP: /^(data:image\/|(?![a-z][\w+.-]*:|[/\\]))/i,
  }) as HTMLElement;
  const texts = body.ownerDocument.createTreeWalker(body, NodeFilter.SHOW_TEXT);
  for (let node = texts.nextNode(); node; node = texts.nextNode()) {
    // A style sheet's text is written out unescaped.
    if (!node.parentElement?.closest('style')) node.textContent = revealed(node.textContent ?? '');
  }
  const head = `<meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="${POLICY}">`;
  return `<!doctype html>${head}<style>${BASE_STYLE}</style>${body.innerHTML}`;
}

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

import DOMPurify from 'dompurify';
import { revealed } from '../kit/stand-ins.tsx';

const POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'";
const BASE_STYLE = `:root { color-scheme: light; } body { margin: 16px; font: 14px/1.5 system-ui, sans-serif; overflow-wrap: break-word; }
img, svg { max-width: 100%; } table { border-collapse: collapse; } th, td { padding: 4px 8px; border-bottom: 1px solid #8884; text-align: start; }`;

/**
 * A page from which nothing can leave, in the panel or as a download. Its policy stops every load. No policy stops a
 * link, a refresh or a DNS prefetch, so whatever could carry an address is taken out as well.
 */
export function sealPage(html: string): string {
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

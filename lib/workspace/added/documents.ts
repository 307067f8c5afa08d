import { counted, fileName, type NewFile, PAGE_BREAK } from '../../domain/files/file.ts';
import { pageText, tableText } from './page-layout.ts';

const MAX_WORD_COLUMNS = 63;

const hasWords = (text: string): boolean => /[\p{L}\p{N}]/u.test(text);

function documentOf(name: string, pages: string[], summary: string): NewFile {
  const text = pages.map((page) => page.replaceAll(PAGE_BREAK, '\n').trim()).join(PAGE_BREAK);
  return { name: fileName(name), summary, content: new Blob([text]), pageCount: pages.length };
}

async function pagesOf(bytes: ArrayBuffer): Promise<string[]> {
  const { getDocumentProxy } = await import('unpdf');
  // Chinese, Japanese and Korean text often names a character map and leaves it to the reader. The build puts them in
  // the extension. Under Node the library finds them itself.
  const maps = globalThis.location && { cMapUrl: new URL('/cmaps/', location.href).href, useWorkerFetch: true };
  const pdf = await getDocumentProxy(new Uint8Array(bytes), { ...maps });
  try {
    const pages: string[] = [];
    for (let number = 1; number <= pdf.numPages; number++) {
      const { items } = await (await pdf.getPage(number)).getTextContent();
      pages.push(pageText(items.filter((item) => 'str' in item)));
    }
    return pages;
  } finally {
    await pdf.loadingTask.destroy();
  }
}

export async function readPdf(name: string, bytes: ArrayBuffer): Promise<NewFile> {
  const pages = await pagesOf(bytes).catch((error: Error) => {
    const isEncrypted = error.name === 'PasswordException';
    throw new Error(isEncrypted ? 'it is encrypted. Save a copy with no password' : 'it is damaged, or not a PDF');
  });
  const blank = pages.filter((page) => !hasWords(page)).length;
  if (blank === pages.length) throw new Error('it has no text, so it is probably scanned. Run OCR on it first');
  const note = blank > 0 ? `, ${blank} with no text (blank or scanned)` : '';
  return documentOf(name, pages, `document of ${counted(pages.length, 'page')}${note}`);
}

interface WordNode {
  type: string;
  value?: string;
  colSpan?: number;
  children?: WordNode[];
}

/** Mammoth's own plain text puts each cell on a line, where a blank one loses its place. */
function wordText({ type, value = '', children = [] }: WordNode): string {
  if (type === 'tab') return '\t';
  if (type === 'break') return '\n';
  if (type !== 'table') return value + children.map(wordText).join('') + (type === 'paragraph' ? '\n\n' : '');
  const cellsOf = (cell: WordNode) => [
    wordText(cell).replace(/\s+/g, ' ').trim(),
    ...Array<string>(Math.min(cell.colSpan ?? 1, MAX_WORD_COLUMNS) - 1).fill(''),
  ];
  return `${tableText(children.map((row) => row.children?.flatMap(cellsOf) ?? []))}\n`;
}

/** A DOCX has no pages until a word processor lays it out, so it is kept as one. */
export async function readDocx(name: string, bytes: ArrayBuffer): Promise<NewFile> {
  const { default: mammoth } = await import('mammoth');
  // Its browser build reads `arrayBuffer`, and its Node build `buffer`.
  const source = { arrayBuffer: bytes, buffer: bytes };
  let text = '';
  const transformDocument = (document: WordNode): WordNode => {
    text = wordText(document);
    return { ...document, children: [] };
  };
  await mammoth.convertToHtml(source, { transformDocument }).catch(() => {
    throw new Error('it is damaged, or not a DOCX');
  });
  if (!hasWords(text)) throw new Error('it has no text. If it holds scanned pages, run OCR on it first');
  return documentOf(name, [text], `document of ${counted(text.match(/\S+/g)?.length ?? 0, 'word')}`);
}

import { counted, fileName, type NewFile, PAGE_BREAK } from '../../domain/files/file.ts';
import { redact } from '../../gate/redact.ts';

const hasWords = (text: string): boolean => /[\p{L}\p{N}]/u.test(text);

function documentOf(name: string, pages: string[], summary: string): NewFile {
  const text = pages.map((page) => String(redact(page.replaceAll(PAGE_BREAK, '\n').trim()))).join(PAGE_BREAK);
  return { name: fileName(name), summary, content: new Blob([text]), pageCount: pages.length };
}

export async function readPdf(name: string, bytes: ArrayBuffer): Promise<NewFile> {
  const { extractText } = await import('unpdf');
  const { text: pages } = await extractText(new Uint8Array(bytes)).catch((error: Error) => {
    const isEncrypted = error.name === 'PasswordException';
    throw new Error(isEncrypted ? 'it is encrypted. Save a copy with no password' : 'it is damaged, or not a PDF');
  });
  const blank = pages.filter((page) => !hasWords(page)).length;
  if (blank === pages.length) throw new Error('it has no text, so it is probably scanned. Run OCR on it first');
  const note = blank > 0 ? `, ${blank} with no text (blank or scanned)` : '';
  return documentOf(name, pages, `document of ${counted(pages.length, 'page')}${note}`);
}

/** A DOCX has no pages until a word processor lays it out, so it is kept as one. */
export async function readDocx(name: string, bytes: ArrayBuffer): Promise<NewFile> {
  const { default: mammoth } = await import('mammoth');
  // Its browser build reads `arrayBuffer`, and its Node build `buffer`.
  const source = { arrayBuffer: bytes, buffer: bytes };
  const { value: text } = await mammoth.extractRawText(source).catch(() => {
    throw new Error('it is damaged, or not a DOCX');
  });
  if (!hasWords(text)) throw new Error('it has no text. If it holds scanned pages, run OCR on it first');
  return documentOf(name, [text], `document of ${counted(text.match(/\S+/g)?.length ?? 0, 'word')}`);
}

import { legacyHookDecode } from '@exodus/bytes/encoding-browser.js';

/**
 * What spreadsheets, editors and shells write. With further code pages for Latin letters, such as Windows-1250, one short
 * Western file in five is misjudged.
 */
const ENCODINGS = [
  'utf-8',
  'utf-16-le',
  'utf-16-be',
  'windows-1252',
  'windows-1251',
  'windows-1253',
  'shift_jis_2004',
  'gb18030',
  'euc_kr',
];

/** The text of any file that a person brings, and the encoding that the detector found. */
export async function decodeFile(file: Blob): Promise<{ text: string; encoding: string }> {
  // Its tables are over a megabyte.
  const { chardet } = await import('jschardet');
  const bytes = new Uint8Array(await file.arrayBuffer());
  const found = chardet.detect(bytes, { includeEncodings: ENCODINGS, maxBytes: bytes.length || 1 });
  const encoding = found.encoding?.replace('16-', '16') ?? 'utf-8';
  return { text: legacyHookDecode(bytes, encoding), encoding };
}

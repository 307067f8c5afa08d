import { legacyHookDecode, normalizeEncoding } from '@exodus/bytes/encoding-browser.js';
import Papa from 'papaparse';
import { isTooDeep } from '../../domain/json.ts';

const BINARY_TYPE = /^(image(?!\/svg)|audio|video|font)\/|pdf|zip|x-tar/;
const SNIFFED_BYTES = 1024;

function keepLargeInteger(_key: string, value: unknown, context?: { source?: string }): unknown {
  const source = context?.source ?? '';
  return typeof value === 'number' && !Number.isSafeInteger(value) && /^-?\d+$/.test(source) ? source : value;
}

function parseJson(text: string): unknown {
  try {
    // A reviver makes parsing several times slower, and most responses have no use for it.
    const plain: unknown = JSON.parse(text);
    // Nor can it take any depth, and what is too deep is refused later.
    return /[:,[\s-]\d{16}|^\d{16}/.test(text) && !isTooDeep(plain) ? JSON.parse(text, keepLargeInteger) : plain;
  } catch {
    return undefined;
  }
}

function parseJsonLines(text: string): unknown[] | undefined {
  const values: unknown[] = [];
  for (const line of text.split('\n').filter((one) => one.trim())) {
    const value = parseJson(line);
    if (value === undefined) return undefined;
    values.push(value);
  }
  return values;
}

const NUMBER = /^-?(0|[1-9]\d{0,14})(\.\d{1,15})?$/;

/** As text, "9" sorts after "10" and nothing can be summed. A code such as 007, or a version, stays text. */
function withNumbers(rows: Record<string, unknown>[]): unknown[] {
  const numeric = Object.keys(rows[0] ?? {}).filter((name) => {
    const cells = rows.map((row) => String(row[name])).filter((cell) => cell !== '');
    return !/version|release|tag/i.test(name) && cells.length > 0 && cells.every((cell) => NUMBER.test(cell));
  });
  for (const row of rows) for (const name of numeric) row[name] = row[name] === '' ? null : Number(row[name]);
  return rows;
}

function parseTable(text: string): unknown[] | undefined {
  const { data, errors } = Papa.parse<Record<string, unknown>>(text, { header: true, skipEmptyLines: 'greedy' });
  return data.length > 0 && errors.every(({ type }) => type === 'Delimiter') ? withNumbers(data) : undefined;
}

/** A body as text, by its byte order mark or else its `charset`. */
export function decodeBody(bytes: Uint8Array, contentType: string): string {
  // Servers write `utf8mb4`, `binary` and the like, which name no other encoding.
  const encoding = normalizeEncoding(/charset="?([\w.:-]+)/i.exec(contentType)?.[1] ?? '') ?? 'utf-8';
  // Servlet containers label UTF-8 JSON as Latin-1, and nobody notices: a page's `response.json()` ignores the label.
  const asUtf8 = encoding === 'windows-1252' && /json/i.test(contentType) ? legacyHookDecode(bytes) : undefined;
  return asUtf8 !== undefined && !asUtf8.includes('\ufffd') ? asUtf8 : legacyHookDecode(bytes, encoding);
}

/**
 * A response body as plain data: JSON parsed whatever its label, JSON lines and CSV as a list, text as it is, a
 * sentence for a binary body and nothing for an empty one. An integer too large for a number becomes its digits as a
 * string, which survives redaction, storage and the model's next call.
 */
export function parseBody(bytes: Uint8Array, contentType: string): unknown {
  const type = contentType.toLowerCase().split(';')[0] ?? '';
  if (
    bytes.length > 0 &&
    (BINARY_TYPE.test(type) || decodeBody(bytes.subarray(0, SNIFFED_BYTES), contentType).includes('\0'))
  ) {
    return `[A binary response (${type || 'unknown type'}, ${bytes.length} bytes), which cannot be shown.]`;
  }
  const text = decodeBody(bytes, contentType);
  if (text.trim() === '') return undefined;
  if (/csv|tab-separated/.test(type)) return parseTable(text) ?? text;
  if (/ndjson|jsonl/.test(type)) return parseJsonLines(text) ?? text;
  if (!type.includes('json') && !/^\s*[[{]/.test(text)) return text;
  const value = parseJson(text);
  return value === undefined ? (parseJsonLines(text) ?? text) : value;
}

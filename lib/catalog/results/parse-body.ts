import Papa from 'papaparse';

const BINARY_TYPE = /^(image(?!\/svg)|audio|video|font)\/|pdf|zip|x-tar/;
const SNIFFED_BYTES = 1024;

function keepLargeInteger(_key: string, value: unknown, context?: { source?: string }): unknown {
  const source = context?.source ?? '';
  return typeof value === 'number' && !Number.isSafeInteger(value) && /^-?\d+$/.test(source) ? source : value;
}

function parseJson(text: string): unknown {
  try {
    // A reviver makes parsing several times slower, and most responses have no use for it.
    return JSON.parse(text, /[:,[\s-]\d{16}|^\d{16}/.test(text) ? keepLargeInteger : undefined);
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

function parseTable(text: string): unknown[] | undefined {
  const { data, errors } = Papa.parse(text, { header: true, skipEmptyLines: 'greedy' });
  return data.length > 0 && errors.every(({ type }) => type === 'Delimiter') ? data : undefined;
}

/**
 * A response body as plain data: JSON parsed whatever its label, JSON lines and CSV as a list, text as it is, a
 * sentence for a binary body and nothing for an empty one. An integer too large for a number becomes its digits as a
 * string, which survives redaction, storage and the model's next call.
 */
export function parseBody(bytes: Uint8Array, contentType: string): unknown {
  const type = contentType.toLowerCase().split(';')[0] ?? '';
  if (bytes.length > 0 && (BINARY_TYPE.test(type) || bytes.subarray(0, SNIFFED_BYTES).includes(0))) {
    return `[A binary response (${type || 'unknown type'}, ${bytes.length} bytes), which cannot be shown.]`;
  }
  const text = new TextDecoder().decode(bytes);
  if (text.trim() === '') return undefined;
  if (/csv|tab-separated/.test(type)) return parseTable(text) ?? text;
  if (/ndjson|jsonl/.test(type)) return parseJsonLines(text) ?? text;
  if (!type.includes('json') && !/^\s*[[{]/.test(text)) return text;
  const value = parseJson(text);
  return value === undefined ? (parseJsonLines(text) ?? text) : value;
}

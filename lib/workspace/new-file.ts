import { listNames } from '../catalog/results/fields.ts';
import { counted, extensionOf, fileName, type NewFile } from '../domain/files/file.ts';
import { isJsonObject } from '../domain/json.ts';

const SAMPLED_ROWS = 50;

/** Builds one bare JSON array, a row to a line, and keeps no row as an object. */
export class RowsFile {
  count = 0;
  bytes = 0;
  readonly #parts: Blob[] = [];
  readonly #fields = new Set<string>();

  add(rows: readonly unknown[]): void {
    if (rows.length === 0) return;
    for (const row of rows.slice(0, SAMPLED_ROWS)) {
      if (isJsonObject(row)) for (const field of Object.keys(row)) this.#fields.add(field);
    }
    const part = new Blob([this.count > 0 ? ',\n' : '', rows.map((row) => JSON.stringify(row ?? null)).join(',\n')]);
    this.#parts.push(part);
    this.count += rows.length;
    this.bytes += part.size;
  }

  toFile(name: string): NewFile {
    const fields = this.#fields.size > 0 ? ` with ${listNames([...this.#fields])}` : '';
    const summary = `JSON array of ${counted(this.count, 'row')}${fields}`;
    return { name: fileName(name), summary, content: new Blob(['[', ...this.#parts, ']']) };
  }
}

export function dataFile(name: string, data: unknown): NewFile {
  if (typeof data === 'string') return textFile(name, data);
  if (Array.isArray(data)) {
    const rows = new RowsFile();
    rows.add(data);
    return rows.toFile(name);
  }
  const summary = isJsonObject(data) ? `JSON object with ${listNames(Object.keys(data))}` : 'JSON value';
  return { name: fileName(name), summary, content: new Blob([JSON.stringify(data ?? null)]) };
}

export function textFile(name: string, text: string): NewFile {
  let lines = text === '' || text.endsWith('\n') ? 0 : 1;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) lines++;
  const summary = extensionOf(name) === 'json' ? 'JSON' : `text of ${counted(lines, 'line')}`;
  return { name: fileName(name), summary, content: new Blob([text]) };
}

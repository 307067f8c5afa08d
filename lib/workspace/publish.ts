import { listNames } from '../catalog/results/fields.ts';
import { Failure, toProblem } from '../domain/failure.ts';
import { counted, extensionOf, type NewFile, sizeInWords } from '../domain/files/file.ts';
import type { ChartSpec, Publication } from '../domain/files/publication.ts';
import { isJsonObject, type JsonObject } from '../domain/json.ts';
import { readCsv } from './added/read-csv.ts';
import { tableOf } from './added/table.ts';
import { dataFile } from './new-file.ts';
import type { Workspace } from './workspace.ts';

const MAX_POINTS = 2000;
const MAX_SERIES = 8;
const SPREADSHEET = /^(csv|tsv|xlsx?)$/;
/** No program runs what these hold. A download with any other ending gets `.txt`. */
const HARMLESS = /^(txt|md|log|json|jsonl|ya?ml|sql)$/;

export interface Order {
  file: string;
  as: ChartSpec['type'] | 'table' | 'page' | 'download';
  title?: string;
  x?: string;
  y?: string[];
}

async function rowsIn({ name, content }: NewFile): Promise<JsonObject[]> {
  const text = await content.text();
  try {
    const rows: unknown = /^\s*[[{]/.test(text) ? JSON.parse(text) : tableOf(readCsv(text)).rows;
    if (Array.isArray(rows) && rows.length > 0 && rows.every(isJsonObject)) return rows;
    throw new Error('it holds something else, or no rows');
  } catch (error) {
    throw new Failure('bad_input', `${name} must be a JSON array of objects, or CSV: ${toProblem(error).message}.`);
  }
}

function chartOf(rows: JsonObject[], type: ChartSpec['type'], order: Order, title: string): ChartSpec {
  const fields = [...new Set(rows.slice(0, MAX_POINTS).flatMap(Object.keys))];
  const refuse = (reason: string) => new Failure('bad_input', `${reason} The fields are ${listNames(fields)}.`);
  const isNumeric = (field: string) => rows.every((row) => Number.isFinite(Number(row[field] ?? 0)));
  const x = order.x ?? fields[0] ?? '';
  const y = order.y?.length ? order.y : fields.filter((field) => field !== x && isNumeric(field));
  const unknown = [x, ...y].find((field) => !fields.includes(field));
  if (unknown !== undefined) throw refuse(`There is no field "${unknown}".`);
  const wordy = [...y, ...(type === 'scatter' ? [x] : [])].find((field) => !isNumeric(field));
  if (wordy) throw refuse(`"${wordy}" must hold numbers.`);
  const most = type === 'pie' ? 1 : MAX_SERIES;
  if (y.length === 0 || y.length > most)
    throw refuse(`y takes ${most > 1 ? `1 to ${most} fields` : 'one field'} of numbers.`);
  if (rows.length * y.length > MAX_POINTS) throw refuse(`A chart holds ${MAX_POINTS} points. Group the rows first.`);
  const labels = rows.map((row) => (type === 'scatter' ? Number(row[x]) : String(row[x] ?? '').slice(0, 100)));
  const series = y.map((name) => ({
    name,
    values: rows.map((row) => ((row[name] ?? '') === '' ? null : Number(row[name]))),
  }));
  return { kind: 'chart', title, type, x, labels, series };
}

/** A spreadsheet is always published as a table, whose downloads are made so that no cell is a formula. */
export async function publish(workspace: Workspace, order: Order): Promise<Publication> {
  const file = await workspace.find(order.file);
  const { name, content } = file;
  const title = order.title?.trim().slice(0, 200) || name;
  const extension = extensionOf(name);
  if (order.as !== 'table' && order.as !== 'page' && order.as !== 'download') {
    return chartOf(await rowsIn(file), order.as, order, title);
  }
  if (order.as === 'table' || (order.as === 'download' && SPREADSHEET.test(extension))) {
    const rows = await rowsIn(file);
    const copy = await workspace.keepCopy(dataFile(name, rows));
    return { kind: 'table', title, name, copy, detail: counted(rows.length, 'row') };
  }
  const shared = { title, copy: await workspace.keepCopy(file), detail: sizeInWords(content.size) };
  if (order.as === 'page' || /^html?$/.test(extension)) return { kind: 'page', name, ...shared };
  return { kind: 'file', name: HARMLESS.test(extension) ? name : `${name}.txt`, ...shared };
}

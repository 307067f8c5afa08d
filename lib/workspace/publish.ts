import { listNames } from '../catalog/results/fields.ts';
import { Failure, toProblem } from '../domain/failure.ts';
import { counted, extensionOf, type NewFile, sizeInWords } from '../domain/files/file.ts';
import type { ChartSpec, Publication } from '../domain/files/publication.ts';
import { isJsonObject, type JsonObject } from '../domain/json.ts';
import { readCsv } from './added/read-csv.ts';
import { columnNames } from './added/table.ts';
import { namesLabels } from './added/type-column.ts';
import { dataFile } from './new-file.ts';
import type { Workspace } from './workspace.ts';

const MAX_POINTS = 2000;
const MAX_SERIES = 8;
const PLAIN_NUMBER = /^ *-?(0|[1-9]\d{0,14})(\.\d+)?(e-\d+)? *$/;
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

interface Rows {
  rows: JsonObject[];
  /** A CSV's columns in their order, which an object loses for a name such as 2025. */
  columns?: string[];
}

/** Every row as it was written, with no guess at titles or totals. Only a column of plain numbers becomes numbers. */
function rowsOfCsv(text: string): Rows {
  const [header = [], ...body] = readCsv(text.replace(/\r\n?/g, '\n')).filter((cells) => cells.join('').trim());
  const width = body.reduce((most, cells) => Math.max(most, cells.length), header.length);
  if (width > header.length) throw new Error('a row has more cells than the first. Quote any cell that holds a comma');
  const columns = columnNames(header.map((name) => name.trim() || null));
  const isNumeric = columns.map((name, column) =>
    body.every(({ [column]: cell = '' }) => {
      const isPlain = PLAIN_NUMBER.test(cell) && (!namesLabels(name) || String(Number(cell)) === cell);
      return isPlain || cell === '';
    }),
  );
  const typed = (cell: string, column: number) => (cell === '' ? null : isNumeric[column] ? Number(cell) : cell);
  const rows = body.map((cells) => Object.fromEntries(columns.map((name, at) => [name, typed(cells[at] ?? '', at)])));
  return { rows, columns };
}

async function rowsIn({ name, content }: NewFile): Promise<Rows> {
  const text = await content.text();
  try {
    const { rows, columns } = /^\s*[[{]/.test(text) ? { rows: JSON.parse(text), columns: undefined } : rowsOfCsv(text);
    if (Array.isArray(rows) && rows.length > 0 && rows.every(isJsonObject)) return { rows, columns };
    throw new Error('it holds something else, or no rows');
  } catch (error) {
    throw new Failure('bad_input', `${name} must be a JSON array of objects, or CSV: ${toProblem(error).message}.`);
  }
}

function chartOf({ rows, columns }: Rows, type: ChartSpec['type'], order: Order, title: string): ChartSpec {
  const fields = columns ?? [...new Set(rows.slice(0, MAX_POINTS).flatMap(Object.keys))];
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
    const { rows, columns } = await rowsIn(file);
    const copy = await workspace.keepCopy(dataFile(name, rows));
    return { kind: 'table', title, name, copy, columns, detail: counted(rows.length, 'row') };
  }
  const shared = { title, copy: await workspace.keepCopy(file), detail: sizeInWords(content.size) };
  if (order.as === 'page' || /^html?$/.test(extension)) return { kind: 'page', name, ...shared };
  return { kind: 'file', name: HARMLESS.test(extension) ? name : `${name}.txt`, ...shared };
}

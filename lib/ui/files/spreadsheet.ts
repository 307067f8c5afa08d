import { counted } from '../../domain/files/file.ts';
import type { Cell } from '../../domain/files/table.ts';
import type { JsonObject } from '../../domain/json.ts';

export interface Grid {
  columns: string[];
  rows: Cell[][];
}

/** What a spreadsheet takes for the start of a formula, unless the whole cell is a plain number. */
const FORMULA = /^(?!-\d+(\.\d+)?$)(\s*[=+\-@＝＋－＠]|[\t\r])/;

/** Excel calls a workbook damaged that goes past these. */
const EXCEL = { characters: 32_767, rows: 1_048_576, columns: 16_384 };
/** XML has no way to hold these. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what is looked for.
const UNWRITABLE = /[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ufffd\p{Cs}\p{Noncharacter_Code_Point}]/gu;
const CONTROL_PICTURES = 0x2400;

export function gridOf(records: readonly JsonObject[], order: readonly string[] = []): Grid {
  const found = new Set(records.flatMap(Object.keys));
  const columns = order.length > 0 && order.every((name) => found.has(name)) ? [...order] : [...found];
  const cell = (value: unknown): Cell =>
    typeof value === 'object' && value ? JSON.stringify(value) : ((value as Cell) ?? null);
  return {
    columns,
    rows: records.map((record) => columns.map((name) => (Object.hasOwn(record, name) ? cell(record[name]) : null))),
  };
}

export async function csvOf({ columns, rows }: Grid): Promise<Blob> {
  const { default: Papa } = await import('papaparse');
  // Where the separator is a semicolon or a tab, a formula could also start after one inside an unquoted cell.
  const quotes = (value: unknown) => typeof value === 'string' && /[;\t]/.test(value);
  // The byte order mark tells Excel that this is UTF-8.
  return new Blob(['\ufeff', Papa.unparse([columns, ...rows], { escapeFormulae: FORMULA, quotes })], {
    type: 'text/csv',
  });
}

/** The workbook, and a sentence on what it could not hold as it was. */
export async function xlsxOf({ columns, rows }: Grid): Promise<{ content: Blob; note?: string }> {
  if (rows.length >= EXCEL.rows || columns.length > EXCEL.columns) {
    throw new Error('This table is larger than a sheet can be. Download the CSV.');
  }
  const { default: writeWorkbook } = await import('write-excel-file/universal');
  let [cut, marked] = [0, 0];
  const pictureOf = (one: string) => (one < ' ' ? String.fromCharCode(CONTROL_PICTURES + one.charCodeAt(0)) : '␦');
  const asText = (given: string) => {
    let text = given.replace(UNWRITABLE, pictureOf);
    if (text !== given) marked++;
    if (text.length > EXCEL.characters) {
      text = `${text.slice(0, EXCEL.characters - 1).replace(/\p{Cs}$/u, '')}…`;
      cut++;
    }
    // Excel reads _x0041_ as "A", unless its first character is escaped in the same way.
    return { value: text.replace(/_(?=x[\da-f]{4}_)/gi, '_x005F_'), type: String, format: '@' };
  };
  const header = columns.map((name) => ({ ...asText(name), fontWeight: 'bold' as const }));
  const body = rows.map((row) => row.map((cell) => (typeof cell === 'string' ? asText(cell) : cell)));
  const content = await writeWorkbook([header, ...body], { stickyRowsCount: 1 }).toBlob();
  const changes = [
    cut > 0 && `cuts ${counted(cut, 'cell')} at Excel's limit of ${counted(EXCEL.characters, 'character')}`,
    marked > 0 && `shows control characters as symbols in ${counted(marked, 'cell')}`,
  ].filter(Boolean);
  return { content, note: changes[0] ? `The XLSX ${changes.join(', and ')}. The CSV has them whole.` : undefined };
}

import type { JsonObject } from '../../domain/json.ts';
import { findHeader, type Line } from './find-header.ts';
import { typeColumns } from './type-column.ts';

export interface Table {
  rows: JsonObject[];
  /** What was left out or left as text, for the person and the model. */
  notes: string[];
}

const TOTAL = /^((grand |sub-?)?totals?|summe|gesamt)( ?\(.*\))?:?$/i;

function cellOf(cell: unknown): unknown {
  if (cell instanceof Date) return cell.toISOString().replace('T00:00:00.000Z', '');
  return typeof cell === 'string' ? cell.trim().normalize() || null : (cell ?? null);
}

const isTotal = ({ cells, filled }: Line): boolean =>
  filled > 1 && TOTAL.test(String(cells.find((cell) => cell !== null)));

/** Takes a closing total out of the body, and says what else in it may not be data. */
function dropTotal(body: Line[], header: Line): string[] {
  const notes: string[] = [];
  const end = body.findLastIndex(({ filled }) => filled > 1);
  const total = body[end];
  if (total && end > 0 && isTotal(total)) {
    const below = body.splice(end).length > 1 ? ', with the notes below it' : '';
    notes.push(`Row ${total.number} is a total and was left out${below}`);
  }
  const [subtotal, last] = [body.find(isTotal), body.at(-1)];
  if (subtotal) notes.push(`Row ${subtotal.number} may be a subtotal. It and any like it were kept`);
  if (last?.filled === 1 && header.filled > 2) notes.push(`Row ${last.number} has one cell, and may be a footnote`);
  return notes;
}

function columnNames(header: Line, columns: readonly number[]): string[] {
  const taken = new Set<string>();
  return columns.map((column) => {
    const given = String(header.cells[column] ?? `column ${column + 1}`).replace(/\s+/g, ' ');
    let name = given;
    for (let count = 2; taken.has(name); count++) name = `${given} ${count}`;
    taken.add(name);
    return name;
  });
}

/** A sheet's cells as rows of named values, whatever title, blank lines and margins stand around them. */
export function tableOf(grid: readonly (readonly unknown[])[]): Table {
  const lines = grid
    .map((row, index): Line => {
      const cells = row.map(cellOf);
      return { number: index + 1, cells, filled: cells.filter((cell) => cell !== null).length };
    })
    .filter(({ filled }) => filled > 0);
  const { index: start, doubt } = findHeader(lines);
  const header = lines[start];
  if (!header) throw new Error('it is empty');
  const repeatsHeader = ({ cells }: Line) => header.cells.every((cell, column) => cell === (cells[column] ?? null));
  const body = lines.slice(start + 1).filter((line) => !repeatsHeader(line));
  const overlong = body.find(({ cells }) => cells.slice(header.cells.length).some((cell) => cell !== null));
  if (overlong) {
    throw new Error(
      `row ${overlong.number} has more cells than the header in row ${header.number}. Quote any cell that holds the separator`,
    );
  }

  const notes = start > 0 ? [`The header is row ${header.number}; what stands above it was left out`] : [];
  notes.push(...(doubt ? [doubt] : []), ...dropTotal(body, header));

  const isUsed = (column: number) => [header, ...body].some(({ cells }) => (cells[column] ?? null) !== null);
  const columns = [...header.cells.keys()].filter(isUsed);
  const names = columnNames(header, columns);
  const typed = typeColumns(
    columns.map((column, index) => ({
      name: names[index] ?? '',
      cells: body.map(({ cells }) => cells[column] ?? null),
    })),
    body.map(({ number }) => number),
  );
  notes.push(...typed.flatMap(({ doubt }, index) => (doubt ? `"${names[index]}" stays text: ${doubt}` : [])));
  const rows = body.map((_, row) => Object.fromEntries(names.map((name, index) => [name, typed[index]?.values[row]])));
  return { rows, notes };
}

import type { JsonObject } from '../../domain/json.ts';
import { typeColumn } from './type-column.ts';

export interface Table {
  rows: JsonObject[];
  /** What was left out or left as text, for the person and the model. */
  notes: string[];
}

interface Line {
  number: number;
  cells: unknown[];
  filled: number;
}

const SAMPLED_ROWS = 50;
const TOTAL = /^(grand |sub)?totals?:?$/i;

function cellOf(cell: unknown): unknown {
  if (cell instanceof Date) return cell.toISOString().replace('T00:00:00.000Z', '');
  return typeof cell === 'string' ? cell.trim().normalize() || null : (cell ?? null);
}

/** The first line that is about as full as the table's. What stands above it is a title or notes. */
function headerIndex(lines: readonly Line[]): number {
  const sample = lines.slice(0, SAMPLED_ROWS);
  // A row with a stray separator must not set the measure.
  const lengths = [...Map.groupBy(sample, ({ cells }) => cells.length)].filter(([length]) => length > 1);
  const usual = lengths.sort(([a, one], [b, other]) => other.length - one.length || b - a)[0]?.[0] ?? 1;
  const widest = Math.max(...sample.map(({ filled }) => Math.min(filled, usual)));
  return sample.findIndex(({ cells, filled }) => {
    const lacksOnlyCorner = filled === widest - 1 && cells[0] === null && cells.at(-1) !== null;
    return filled >= widest || lacksOnlyCorner || (filled > 2 && filled * 2 > widest);
  });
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
  const start = headerIndex(lines);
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
  const last = body.at(-1);
  if (last && body.length > 1 && TOTAL.test(String(last.cells.find((cell) => cell !== null)))) {
    notes.push(`Row ${body.pop()?.number} is a total and was left out`);
  } else if (last?.filled === 1 && header.filled > 2)
    notes.push(`Row ${last.number} has one cell, and may be a footnote`);

  const isUsed = (column: number) => [header, ...body].some(({ cells }) => (cells[column] ?? null) !== null);
  const columns = [...header.cells.keys()].filter(isUsed);
  const names = columnNames(header, columns);
  const typed = columns.map((column) => typeColumn(body.map(({ cells }) => cells[column] ?? null)));
  notes.push(...typed.flatMap(({ doubt }, index) => (doubt ? `"${names[index]}" stays text: ${doubt}` : [])));
  const rows = body.map((_, row) => Object.fromEntries(names.map((name, index) => [name, typed[index]?.values[row]])));
  return { rows, notes };
}

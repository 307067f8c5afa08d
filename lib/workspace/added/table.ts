import {
  type Cell,
  isInData,
  NO_CHOICE,
  type Omission,
  type PreviewRow,
  type RowRole,
  type TableChoice,
  type TablePreview,
} from '../../domain/files/table.ts';
import { findHeader, type Header, headerAt } from './find-header.ts';
import { type Line, listed, type Sheet } from './sheet.ts';
import { findTotals, isLeftOut, type Verdict } from './totals.ts';
import { isValueless, typeColumns } from './type-column.ts';

export interface Table extends Omit<TablePreview, 'rows' | 'rowCount'> {
  rows: Record<string, Cell>[];
  shown: PreviewRow[];
}

const [FIRST_ROWS, LAST_ROWS] = [10, 3];
const SHOWN_OF_EACH_ROLE = 100;
const MAX_FOOTNOTES = 5;
/** What exporters write below a table. */
const FOOTER =
  /^(#|\*|\(?\d+ (rows?|records?)\b|(total|rows|records|count)( rows| records)?:|(source|notes?|generated|exported|printed|end of|page \d)\b)/i;

const OMISSIONS: Record<Exclude<Omission, 'title'>, string> = {
  units: 'Left out as units',
  total: 'Left out as totals',
  repeated_header: 'Left out as repeats of the header',
  footnote: 'Left out as notes below the table',
  chosen: 'Left out by choice',
};
const TOTAL_DOUBTS: Record<Exclude<Verdict, 'total'>, string> = {
  likely: 'Taken as totals, but they may be data that adds up by chance',
  sum_only: 'Kept, but equal to the sum of the rows next to them, so they may be totals',
  label_only: 'Labelled like totals, but kept, as the other rows do not add up to them',
  derived: 'Kept, but worked out from other rows by a formula, so they may be totals',
  apart: 'Kept, but below a total or a gap that seems to end the table, so they may not belong to it',
};

/** Blank names become `column 3`, and a second `cost` becomes `cost 2`. */
export function columnNames(given: readonly Cell[]): string[] {
  const taken = new Set<string>();
  return given.map((cell, column) => {
    const plain = String(cell ?? `column ${column + 1}`).replace(/\s+/g, ' ');
    let name = plain;
    for (let count = 2; taken.has(name); count++) name = `${plain} ${count}`;
    taken.add(name);
    return name;
  });
}

const firstTextOf = ({ cells }: Line): string => String(cells.find((cell) => cell !== null));

/** The lines that end a table and are no part of it: of one cell, or a caption with its value. Something must set them apart. */
function footnotesOf(body: readonly Line[], isTotal: (line: Line) => boolean): Line[] {
  // "Note: call Bob,3" can be a row of data, so a caption with words after its colon needs a gap above it.
  const gap = body.findLastIndex((line, index) => line.number > (body[index - 1]?.number ?? Infinity) + 1);
  const isCaptioned = (line: Line) =>
    line.filled === 2 &&
    FOOTER.test(firstTextOf(line)) &&
    (line.number >= (body[gap]?.number ?? Infinity) ? /^\p{L}.*:/u : /^\p{L}.*:$/u).test(firstTextOf(line));
  const end = body.findLastIndex((line) => isTotal(line) || (line.filled > 1 && !isCaptioned(line)));
  const [last, tail] = [body[end], body.slice(end + 1)];
  const [first] = tail;
  if (!last || !first || tail.length > MAX_FOOTNOTES) return [];
  const isAlone = body.slice(0, end).every(({ filled }) => filled > 1);
  const isApart = isTotal(last) || FOOTER.test(firstTextOf(first)) || (isAlone && first.number > last.number + 1);
  const isUsual = tail.some(isCaptioned) && firstTextOf(last).includes(':') && !isTotal(last);
  return isApart && !isUsual && tail.every((line) => /\p{L}|^[-=*_]+$/u.test(firstTextOf(line))) ? tail : [];
}

function widthOf(header: Header, body: readonly Line[], choice: TableChoice): number {
  const used = ({ cells }: Line) => cells.findLastIndex((cell) => cell !== null) + 1;
  const overlong = body.find((line) => used(line) > header.names.length);
  if (overlong && choice.header === undefined) {
    throw new Error(
      `row ${overlong.number} has more cells than the header in row ${header.lines[0]?.number}. Quote any cell that holds the separator`,
    );
  }
  return body.reduce((width, line) => Math.max(width, used(line)), header.names.length);
}

/** What each line is, and the doubts about that. Lines that have no role here are data. */
function rolesOf(lines: readonly Line[], header: Header, names: string[], choice: TableChoice) {
  const [kept, leftOut] = [new Set(choice.kept), new Set(choice.leftOut)];
  const roles = new Map<Line, RowRole>(header.lines.map((line) => [line, 'header']));
  const top = header.lines[0]?.number ?? 0;
  const repeatsHeader = (line: Line) =>
    header.lines.some(({ cells }) => cells.every((cell, column) => cell === (line.cells[column] ?? null)));
  for (const line of lines) {
    if (roles.has(line) || kept.has(line.number)) continue;
    if (line.number < top) roles.set(line, 'title');
    else if (leftOut.has(line.number)) roles.set(line, 'chosen');
    else if (line === header.units) roles.set(line, 'units');
    else if (repeatsHeader(line)) roles.set(line, 'repeated_header');
  }
  // Rows that the person moved stay in the arithmetic as they were found, or the totals around them would stop adding up.
  const body = lines.filter((line) => (roles.get(line) ?? 'chosen') === 'chosen');
  // A year in "Source:,2026" is no figure of the table.
  const remarks = new Set(footnotesOf(body, () => false).filter((line) => !/^total/i.test(firstTextOf(line))));
  const { verdicts: found, groups } = findTotals(
    body.filter((line) => !remarks.has(line)),
    names,
  );
  const footnotes = footnotesOf(body, (line) => isLeftOut(found.get(line)) && !kept.has(line.number));
  for (const line of footnotes) if (!kept.has(line.number)) roles.set(line, 'footnote');
  const verdicts = [...found].filter(([line]) => !roles.has(line) && !kept.has(line.number));
  for (const [line, verdict] of verdicts) {
    roles.set(line, isLeftOut(verdict) ? 'total' : verdict === 'apart' ? 'apart' : 'maybe_total');
  }
  for (const line of body) if (line.isHidden && !roles.has(line)) roles.set(line, 'hidden');

  const doubts = Object.entries(TOTAL_DOUBTS).flatMap(([kind, doubt]) =>
    sentence(
      doubt,
      verdicts.flatMap(([line, verdict]) => (verdict === kind ? line : [])),
    ),
  );
  // A printed report repeats its header on each page. After a title or a total, it starts over.
  const restarts = lines.filter((line, index) => {
    const above = lines[index - 1];
    if (!above || roles.get(line) !== 'repeated_header') return false;
    return roles.get(above) === 'total' || (above.filled === 1 && line.filled > 1);
  });
  doubts.push(...sentence('Read as one table, though another may start where the header repeats', restarts));
  const last = body.at(-1);
  if (last?.filled === 1 && names.length > 2 && !roles.has(last) && !kept.has(last.number)) {
    doubts.push(`Row ${last.number} has one cell, and may be a footnote`);
  }
  return { roles, doubts, groups };
}

function sentence(start: string, lines: readonly Line[]): string[] {
  const numbers = lines.map(({ number }) => number).sort((one, other) => one - other);
  return numbers.length > 0 ? [`${start}: ${listed('row', numbers)}`] : [];
}

/** A blank column with a short block beside it, such as a summary next to a list. */
function sideBySide(body: readonly Line[], used: readonly number[], names: readonly string[]): string[] {
  const split = used.find((column, index) => index > 0 && column > (used[index - 1] ?? 0) + 1);
  if (split === undefined) return [];
  const isOneSided = ({ cells }: Line) =>
    [cells.slice(0, split), cells.slice(split)].some((side) => side.every((cell) => cell === null));
  return body.some(isOneSided) ? [`Read as one table, though another may start beside it at "${names[split]}"`] : [];
}

function headerNotes({ lines: [first, second] }: Header, hasTitle: boolean, choice: TableChoice): string[] {
  if (!first) return ['No row names the columns'];
  const where = second ? `rows ${first.number} and ${second.number}` : `row ${first.number}`;
  if (hasTitle) return [`The header is ${where}; what stands above it was left out`];
  return second || choice.header ? [`The header is ${where}`] : [];
}

/** A sheet's cells as rows of named values, whatever title, totals, blank lines and margins stand around them. */
export function tableOf({ lines, doubts: given }: Sheet, choice: TableChoice = NO_CHOICE): Table {
  if (lines.length === 0) throw new Error('it is empty');
  const header = choice.header === undefined ? findHeader(lines) : headerAt(lines, choice.header);
  const below = lines.filter(
    ({ number }) => number > (header.lines.at(-1)?.number ?? 0) || choice.kept.includes(number),
  );
  const width = widthOf(header, below, choice);
  const own = columnNames(Array.from({ length: width }, (_, column) => header.names[column] ?? null));
  const { roles, doubts, groups } = rolesOf(lines, header, own, choice);
  const depth = [...(groups?.values() ?? [])].at(-1)?.length ?? 0;
  const names = columnNames([...own, ...Array<string>(depth).fill('group')]);
  const cellOf = (line: Line, column: number): Cell =>
    (column < width ? line.cells[column] : groups?.get(line)?.[column - width]) ?? null;
  const roleOf = (line: Line): RowRole => roles.get(line) ?? 'data';
  const byRole = Map.groupBy(lines, roleOf);

  const body = lines.filter((line) => isInData(roleOf(line)));
  const isUsed = (column: number) =>
    (header.names[column] ?? null) !== null || body.some((line) => cellOf(line, column) !== null);
  const used = [...names.keys()].filter(isUsed);
  const columns = used.map((column) => names[column] ?? '');
  const typed = typeColumns(
    used.map((column) => ({ name: names[column] ?? '', cells: body.map((line) => cellOf(line, column)) })),
    body.map(({ number }) => number),
  );
  const cellsAt = (row: number): Cell[] => typed.values.map((values) => values[row] ?? null);

  const isChosen = ({ number }: Line) => choice.kept.includes(number);
  const wanted = new Set([
    ...body.slice(0, FIRST_ROWS),
    ...body.slice(-LAST_ROWS),
    ...body.filter(isChosen),
    ...[...byRole].flatMap(([role, some]) =>
      role === 'data' ? [] : [...some.slice(0, SHOWN_OF_EACH_ROLE), ...some.slice(-1)],
    ),
  ]);
  let [row, lastShown] = [0, -1];
  const shown = lines.flatMap((line, index): PreviewRow[] => {
    const role = roleOf(line);
    const at = isInData(role) ? row++ : undefined;
    if (!wanted.has(line)) return [];
    const skipped = index - lastShown - 1;
    lastShown = index;
    const cells = at === undefined ? used.map((column) => line.cells[column] ?? null) : cellsAt(at);
    // A title may stand in the margin, outside the table's columns.
    const text = cells.every((cell) => cell === null) && line.cells.filter((cell) => cell !== null).join(' ');
    return [{ number: line.number, role, skipped, cells: text ? [text, ...cells.slice(1)] : cells }];
  });

  return {
    choice,
    columns,
    shown,
    rows: body.map((_, at) => Object.fromEntries(cellsAt(at).map((cell, index) => [columns[index], cell]))),
    notes: [
      ...headerNotes(header, byRole.has('title'), choice),
      ...Object.entries(OMISSIONS).flatMap(([role, note]) => sentence(note, byRole.get(role as Omission) ?? [])),
      ...(depth > 0
        ? [
            `The names of the totals that head groups are in ${listed(
              'column',
              names.slice(width).map((name) => `"${name}"`),
            )}`,
          ]
        : []),
      ...sentence('Kept as data by choice', body.filter(isChosen)),
      ...(byRole
        .get('units')?.[0]
        ?.cells.flatMap((unit, at) => (unit && !isValueless(String(unit)) ? `"${names[at]}" is in ${unit}` : [])) ??
        []),
      ...typed.notes,
    ],
    doubts: [
      ...(header.doubt ? [header.doubt] : []),
      ...doubts,
      ...sideBySide(body, used, names),
      ...sentence('Hidden in the sheet, and included', byRole.get('hidden') ?? []),
      ...given,
      ...typed.doubts,
    ],
  };
}

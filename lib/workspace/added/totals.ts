import { phraseOf } from '../../catalog/words.ts';
import type { Cell } from '../../domain/files/table.ts';
import type { Line } from './sheet.ts';
import { namesLabels, numberIn, POINTS } from './type-column.ts';

/**
 * A `total` has the sum and a sign that data does not show. A `likely` one has the sum and a sign that data may show by
 * chance. Both are left out. `sum_only` has nothing but the sum, and `label_only` nothing but the label. A `derived`
 * row has a formula that takes other rows, and one that is `apart` follows the table's end. These all stay.
 */
export type Verdict = 'total' | 'likely' | 'sum_only' | 'label_only' | 'derived' | 'apart';

interface Totals {
  /** The lines that are or may be totals. */
  verdicts: Map<Line, Verdict>;
  /** Where totals head their groups, the names that their members would lose with them. */
  groups?: Map<Line, Cell[]>;
}

/** A column of amounts under one decimal mark. NaN stands for a cell with no number. */
interface Measure {
  column: number;
  values: Float64Array;
  /** The last decimal place that its cells show. */
  step: number;
}

/** How a row's label reads: as nothing but a total, as one that could also be a name, or as neither. */
type Label = 'plain' | 'partial' | 'none';

const WORDS =
  '(?:(?:grand|sub|sous|net|overall)[ -]?)?(?:totals?|totale|totaal|totalt|totaux|totales)(?: (?:général|general|geral|generale))?|sum|sums|summa|suma|somme|soma|somma|\\p{L}*summe|(?:gesamt|teil)?ergebnis|(?:ins)?gesamt(?:betrag)?|(?:sub|eind)totaal|overall|razem|celkem|yhteensä|toplam|i alt|итого?|всего|合计|合計|总计|總計|総計|小计|小計|汇总|集計|(?<!\\p{L})計(?!\\p{L})|합계|소계|총계';
const PLAIN = new RegExp(`^[^\\p{L}\\p{N}]*(?:${WORDS})(?: ?\\(.*\\))?[^\\p{L}\\p{N}]*$`, 'iu');
const PARTIAL = new RegExp(`(?<![a-z])(?:${WORDS}|gesamt\\p{L}+|all|alle)(?![a-z])`, 'iu');
const STATISTIC = /^(average|avg|mean|median|min(imum)?|max(imum)?|count|durchschnitt|mittelwert|moyenne):?$/i;
const COUNTER = /(^| )(no|nr|number|row|index|rank|year)$|^$/;
/** How many groups back a labelled row may start. It keeps the work linear. */
const MAX_GROUPS = 2000;
const NEAR_GROUPS = 4;
const MAX_FOOTER_ROWS = 6;
const MAX_PIVOT_LEVELS = 4;

function secondsIn(duration: string): number {
  const [, hours, minutes, seconds = 0] = /^(\d+):(\d\d)(?::(\d\d))?$/.exec(duration) ?? [];
  return Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds);
}

function measuresOf(lines: readonly Line[], names: readonly string[]): Measure[] {
  return names.flatMap((name, column) => {
    const cells = lines.map((line) => line.cells[column] ?? null);
    const read = (point: '.' | ',') =>
      Float64Array.from(cells, (cell) =>
        typeof cell === 'number' ? cell : typeof cell === 'string' ? (numberIn(cell, point) ?? secondsIn(cell)) : NaN,
      );
    const hasMarks = cells.some((cell) => typeof cell === 'string' && /^\P{L}*\d[.,]\d|\d[.,]\d\P{L}*$/u.test(cell));
    const readings = (hasMarks ? POINTS : (['.'] as const)).map(read).map((values) => {
      return { values, numbers: values.filter((value) => !Number.isNaN(value)) };
    });
    const most = Math.max(...readings.map(({ numbers }) => numbers.length));
    if (most * 2 < cells.filter((cell) => cell !== null).length || most === 0) return [];
    return readings.flatMap(({ values, numbers }) => {
      // 3 is 1 + 2 in every column that numbers its rows.
      const counts = numbers.every((value, index) => value === (numbers[0] ?? 0) + index);
      const isCounter = counts && (most > 3 || column === 0 || COUNTER.test(phraseOf(name)));
      if (numbers.length < most || isCounter || namesLabels(name)) return [];
      const step = [1, 0.1, 0.01, 0.001].find((place) =>
        numbers.every((value) => Math.abs(value / place - Math.round(value / place)) < 1e-6),
      );
      return { column, values, step: step ?? 0 };
    });
  });
}

const isText = (cell: Cell | undefined): cell is string => typeof cell === 'string';

/**
 * "north Total" is plain below the rows of north, as "Total cost" is where `subjects` has the column or section "cost".
 * "north Spolu" is partial even in a language that is not listed.
 */
function labelOf(line: Line, neighbour: Line | undefined, subjects: readonly string[], key: number | undefined): Label {
  let label: Label = 'none';
  for (const [column, cell] of line.cells.entries()) {
    if (!isText(cell) || cell.length > 80) continue;
    if (PARTIAL.test(cell)) {
      const groups = [...subjects, ...(neighbour?.cells.filter(isText) ?? [])];
      const without = (group: string) =>
        cell
          .toLowerCase()
          .replace(group.toLowerCase(), '')
          .replace(/ (for|of) $/, '');
      if (PLAIN.test(cell) || groups.some((group) => PLAIN.test(without(group)))) return 'plain';
      label = 'partial';
    } else if (column === key && isText(neighbour?.cells[key]) && cell.startsWith(`${neighbour.cells[key]} `)) {
      label = 'partial';
    }
  }
  return label;
}

/** The rows that are data so far, as running sums, so that any run of them is one subtraction. */
class Tally {
  /** Where groups start, as a count of the rows before them. */
  readonly starts = [0];
  count = 0;
  readonly #sums: Float64Array[];
  readonly #addends: Uint32Array[];
  readonly #filled: Uint32Array[];
  readonly #table: Table;

  constructor(table: Table) {
    const size = table.lines.length + 1;
    this.#table = table;
    this.#sums = table.measures.map(() => new Float64Array(size));
    this.#addends = table.measures.map(() => new Uint32Array(size));
    this.#filled = table.textColumns.map(() => new Uint32Array(size));
  }

  add(row: number): void {
    const { measures, textColumns, lines } = this.#table;
    const grow = (series: Float64Array | Uint32Array | undefined, by: number): void => {
      if (series) series[this.count + 1] = (series[this.count] ?? 0) + by;
    };
    for (const [index, { values }] of measures.entries()) {
      grow(this.#sums[index], values[row] || 0);
      grow(this.#addends[index], values[row] ? 1 : 0);
    }
    for (const [index, column] of textColumns.entries()) {
      grow(this.#filled[index], Number((lines[row]?.cells[column] ?? null) !== null));
    }
    this.count++;
  }

  /** Ends a group. One that began at `start` has closed the groups within it. */
  close(start = this.count): void {
    while ((this.starts.at(-1) ?? 0) > start) this.starts.pop();
    if (this.starts.at(-1) !== this.count) this.starts.push(this.count);
  }

  #since(series: Float64Array | Uint32Array | undefined, start: number): number {
    return (series?.[this.count] ?? 0) - (series?.[start] ?? 0);
  }

  /** In how many columns the row is and is not the sum since `start`, and of how many numbers at most. */
  compare(row: number, start: number, label: Label): { columns: number; against: number; addends: number } {
    const fit = { columns: 0, against: 0, addends: 0 };
    let [matched, missed] = [-1, -1];
    for (const [index, { column, values, step }] of this.#table.measures.entries()) {
      const value = values[row] ?? NaN;
      if (Number.isNaN(value) || column === matched) continue;
      const addends = this.#since(this.#addends[index], start);
      // A sheet adds up exact values and shows them rounded. Only a label earns that allowance.
      const mayBeRounded = label === 'plain' || (label === 'partial' && step < 1);
      const rounding = mayBeRounded ? Math.min(step * Math.sqrt(addends), Math.abs(value) / 50) : 0;
      const noise = 1e-9 + 1e-12 * (Math.abs(value) + Math.abs(this.#sums[index]?.[this.count] ?? 0));
      if (Math.abs(this.#since(this.#sums[index], start) - value) > rounding + noise) {
        fit.against += Number(column !== missed);
        missed = column;
      } else if (value !== 0 || label === 'plain') {
        fit.against -= Number(column === missed);
        fit.columns++;
        fit.addends = Math.max(fit.addends, addends);
        matched = column;
      }
    }
    return fit;
  }

  /** Whether the row lacks a label that the rows since `start` all have. */
  lacksLabel(row: number, start: number): boolean {
    const { textColumns, lines } = this.#table;
    const isBlank = (column: number) => (lines[row]?.cells[column] ?? null) === null;
    return textColumns.some(
      (column, index) => isBlank(column) && this.#since(this.#filled[index], start) === this.count - start,
    );
  }
}

interface Table {
  lines: readonly Line[];
  names: readonly string[];
  measures: Measure[];
  textColumns: number[];
}

interface Scan {
  verdicts: Map<number, Verdict>;
  /** Whether the last group, too, has its total. */
  isClosed: boolean;
}

export const isLeftOut = (verdict: Verdict | undefined): boolean => verdict === 'total' || verdict === 'likely';

/** What makes a row in the middle of the table a likely total: nothing, a doubtful label, or its arithmetic too. */
type Trust = 'nothing' | 'labels' | 'sums';

/** Goes through `rows` and tests each against those before it. */
function scan(table: Table, rows: readonly number[], trust: Trust): Scan {
  const { lines, measures, textColumns } = table;
  const tally = new Tally(table);
  const verdicts = new Map<number, Verdict>();
  const hasNumbers = (row: number) => measures.some(({ values }) => !Number.isNaN(values[row]));
  const last = rows.findLast(hasNumbers);
  let previous: Line | undefined;
  let neighbour: Line | undefined;
  let runStart = 0;
  let subjects = table.names;

  function judge(row: number, line: Line): [Verdict | undefined, start?: number] {
    const label = labelOf(line, neighbour, subjects, textColumns[0]);
    const latest = tally.starts.findLast((start) => start < tally.count) ?? 0;
    const isNameless = textColumns.length > 0 && textColumns.every((column) => (line.cells[column] ?? null) === null);
    const isMarked = label !== 'none' || line.formula !== undefined;
    const reach = isMarked || isNameless ? MAX_GROUPS : NEAR_GROUPS;
    const starts = [...tally.starts.slice(-reach).reverse(), 0, ...(isMarked ? [runStart] : [])];
    let doubt: Verdict | undefined;
    for (const start of starts) {
      if (start === tally.count) continue;
      const { columns, against, addends } = tally.compare(row, start, label);
      if (columns === 0) continue;
      if (label === 'plain' || line.formula === 'sum') return ['total', start];
      // Each of these, a row of data may show by chance.
      const hints = Number(label === 'partial') + Number(tally.lacksLabel(row, start));
      if (addends > 1 && (isNameless || line.formula || hints > 1)) return ['total', start];
      // The sum of one row is that row again, which says nothing unless all else agrees.
      const isHinted = (hints > 0 || isNameless) && (addends > 1 ? columns > against : against === 0);
      const isStrong = addends > 1 && columns > against && (columns > 1 || addends > 2);
      const isTrusted = trust === 'sums' || (addends > 1 && (row === last || (isHinted && trust === 'labels')));
      if ((isHinted || isStrong) && isTrusted) return ['likely', start];
      const isNotable = against === 0 || hints > 0 || columns > 1 || addends > 2 || row === last;
      if (isHinted || (addends > 1 && isNotable)) doubt ??= 'sum_only';
    }
    if (line.formula === 'sum') return ['total', latest];
    const isNearEnd = row >= (last ?? 0) - MAX_FOOTER_ROWS;
    const isStatistic = isNearEnd && line.cells.some((cell) => isText(cell) && STATISTIC.test(cell));
    if (isStatistic && line.formula && STATISTIC.test(String(line.cells.find(isText)))) return ['total'];
    const isHinted = label === 'partial' && (row === last || tally.lacksLabel(row, latest));
    const isSuspect = label === 'plain' || isStatistic || isHinted || (isNameless && row === last);
    // Rounded figures may miss their total by a little, whatever its label says.
    const near = row === last && tally.compare(row, 0, 'plain');
    if (near && near.columns > near.against && near.addends > 2 && !isSuspect) doubt ??= 'sum_only';
    return [doubt ?? (isSuspect ? 'label_only' : line.formula && 'derived')];
  }

  for (const row of rows) {
    const line = lines[row] as Line;
    if (previous && Math.abs(line.number - previous.number) > 1) tally.close();
    previous = line;
    if (!hasNumbers(row) && line.formula !== 'sum') {
      subjects = [...table.names, ...line.cells.filter(isText)];
      tally.close();
      continue;
    }
    const [verdict, start] = judge(row, line);
    if (verdict) verdicts.set(row, verdict);
    if (isLeftOut(verdict)) {
      tally.close(start);
      continue;
    }
    const [key = 0] = textColumns;
    if ((line.cells[key] ?? neighbour?.cells[key]) !== neighbour?.cells[key]) runStart = tally.count;
    neighbour = line;
    tally.add(row);
    if (verdict) tally.close();
  }
  return { verdicts, isClosed: last !== undefined && isLeftOut(verdicts.get(last)) };
}

/**
 * A row in the middle can be a sum by chance. It is not believed if a surer total counts it as data, and by its
 * arithmetic alone only if the table then has totals to its end.
 */
function scanOneWay(table: Table, rows: readonly number[]): Map<number, Verdict> {
  const { verdicts } = scan(table, rows, 'nothing');
  if (![...verdicts.values()].includes('sum_only')) return verdicts;
  const sure = [...verdicts].filter(([, verdict]) => isLeftOut(verdict));
  for (const trust of ['sums', 'labels'] as const) {
    const bolder = scan(table, rows, trust);
    const agrees = sure.every(([row]) => isLeftOut(bolder.verdicts.get(row)));
    if (agrees && (bolder.isClosed || trust === 'labels')) return bolder.verdicts;
  }
  return verdicts;
}

/**
 * The rows that head groups, each with its level, if all of `rows` fall into groups `depth` deep that are headed by the
 * sum of their members. That is how a pivot table or an outline stands, with no word to say so.
 */
function headsOf({ values }: Measure, rows: readonly number[], depth: number): Map<number, number> | undefined {
  const figures = rows.filter((row) => values[row]);
  const heads = new Map<number, number>();
  let next = 0;
  function group(level: number): number {
    const row = figures[next++];
    const value = values[row ?? -1] ?? NaN;
    if (row === undefined || level === depth) return value;
    heads.set(row, level);
    let sum = 0;
    while (Math.abs(sum - value) > 1e-9 * Math.abs(value)) sum += group(level + 1);
    return Number.isNaN(sum) ? NaN : value;
  }
  while (next < figures.length) if (Number.isNaN(group(0))) return undefined;
  return heads.size > 0 ? heads : undefined;
}

/** The headings that each row stands under, outermost first. */
function groupsOf(lines: readonly Line[], heads: Map<number, number>): Map<Line, Cell[]> {
  const groups = new Map<Line, Cell[]>();
  let path: Cell[] = [];
  for (const [row, line] of lines.entries()) {
    const level = heads.get(row);
    if (level === undefined) groups.set(line, path);
    else path = [...path.slice(0, level), line.cells.find((cell) => cell !== null) ?? null];
  }
  return groups;
}

/** Believed if a closing total counts each member once, or else if the heads lack a label that the members have. */
function pivotTotals({ lines, names, measures, textColumns }: Table): Totals | undefined {
  const end = lines.findLastIndex((_, row) => measures.some(({ values }) => values[row]));
  const closing = lines[end];
  if (!closing) return undefined;
  const hasGrandTotal = labelOf(closing, undefined, names, undefined) === 'plain';
  const body = [...lines.keys()].slice(0, hasGrandTotal ? end : undefined);
  // A pivot table's last column has a figure on every row.
  for (const measure of measures.toReversed()) {
    const sum = body.reduce((all, row) => all + (measure.values[row] || 0), 0);
    const levels = hasGrandTotal ? sum / (measure.values[end] ?? NaN) : 2;
    const depth = Math.round(levels) - 1;
    const fits = Math.abs(levels - depth - 1) < 1e-9 && depth > 0 && depth <= MAX_PIVOT_LEVELS;
    const heads = fits ? headsOf(measure, body, depth) : undefined;
    if (!heads) continue;
    const marksHeads = (column: number) =>
      body.every((row) => !measure.values[row] || heads.has(row) === ((lines[row]?.cells[column] ?? null) === null));
    if (!hasGrandTotal && (heads.size < 2 || !textColumns.some(marksHeads))) continue;
    // Where no group has two members, the total may as well be an average of equal rows.
    const members = body.filter((row) => measure.values[row] && !heads.has(row));
    const verdict = hasGrandTotal && members.length * depth > heads.size ? 'total' : 'likely';
    const totals = [...heads.keys(), ...(hasGrandTotal ? [end] : [])];
    return { verdicts: new Map(totals.map((row) => [lines[row] as Line, verdict])), groups: groupsOf(lines, heads) };
  }
  return undefined;
}

/** Figures that follow the table's end, such as a budget below its total or a summary below a gap. */
function rowsApart({ lines, measures, textColumns }: Table, verdicts: Map<number, Verdict>): number[] {
  const figures = [...lines.keys()].filter((row) => measures.some(({ values }) => !Number.isNaN(values[row])));
  const data = figures.filter((row) => !isLeftOut(verdicts.get(row)));
  const cellAt = (row: number | undefined, column: number) => lines[row ?? -1]?.cells[column] ?? null;
  const total = figures.findLast((row) => isLeftOut(verdicts.get(row))) ?? -1;
  const [key = 0] = textColumns;
  const group = cellAt(
    data.findLast((row) => row < total),
    key,
  );
  // Below the total of one group, the next group may simply have none.
  const closesGroup =
    isText(group) && String(cellAt(total, key)).includes(group) && !PLAIN.test(String(cellAt(total, key)));
  const leadsGroups = figures[0] !== undefined && isLeftOut(verdicts.get(figures[0]));
  if (total >= 0 && !leadsGroups && !(closesGroup && textColumns.length > 1)) return data.filter((row) => row > total);

  const gap = lines.findLastIndex((line, row) => line.number > (lines[row - 1]?.number ?? Infinity) + 1);
  const above = data.filter((row) => row < gap);
  const usual = [...(lines[above[0] ?? -1]?.cells.keys() ?? [])].filter((column) =>
    above.every((row) => cellAt(row, column) !== null),
  );
  const below = data.slice(above.length);
  const isSparse = (row: number) => usual.some((column) => cellAt(row, column) === null);
  return above.length > 1 && below.every(isSparse) ? below : [];
}

export function findTotals(lines: readonly Line[], names: readonly string[]): Totals {
  const measures = measuresOf(lines, names);
  const isLabels = (column: number) =>
    !measures.some((measure) => measure.column === column) &&
    lines.some(({ cells }) => (cells[column] ?? null) !== null);
  const table = { lines, names, measures, textColumns: [...names.keys()].filter(isLabels) };
  const verdicts = scanOneWay(table, [...lines.keys()]);
  // "10, Subtotal 10, Total 10" can be read either way, and labels know better.
  const pivot = [...verdicts.values()].includes('total') ? undefined : pivotTotals(table);
  if (pivot) return pivot;

  // Reports and pivot tables also put a total above its rows. A list sorted by size looks the same, so it needs a label.
  const rest = [...lines.keys()].filter((row) => !isLeftOut(verdicts.get(row)));
  const upwards = scanOneWay(table, rest.toReversed());
  const top = upwards.get(rest[0] ?? 0);
  for (const [row, verdict] of top ? upwards : []) {
    if (verdict === 'total' && top === 'total') verdicts.set(row, verdict);
    else if (verdict !== 'label_only' && verdict !== 'derived' && !verdicts.has(row)) verdicts.set(row, 'sum_only');
  }

  // Below a list with nothing to add up, a total counts the rows.
  for (let row = Math.max(1, lines.length - MAX_FOOTER_ROWS); row < lines.length; row++) {
    const { cells, filled } = lines[row] as Line;
    if (filled < 2 || isLeftOut(verdicts.get(row)) || !cells.some((cell) => isText(cell) && PLAIN.test(cell))) continue;
    const figures = cells.filter((cell) => cell !== null && !PLAIN.test(String(cell))).map(String);
    const count = rest.filter((other) => other < row).length;
    const isCount = figures.every((text) => text.replace(/ (rows|records|items)$/, '') === String(count));
    // A SUM that was dragged over the whole column counts the totals above it too.
    const sumsAll = measures.some(({ values }) => {
      const sum = values.subarray(0, row).reduce((all, value) => all + (value || 0), 0);
      return Math.abs(sum - (values[row] ?? NaN)) < 1e-9 * Math.abs(sum);
    });
    if (isCount || sumsAll) verdicts.set(row, 'total');
    else if (figures.some((text) => /\d/.test(text)) && !verdicts.has(row)) verdicts.set(row, 'label_only');
  }
  for (const row of rowsApart(table, verdicts)) verdicts.set(row, verdicts.get(row) ?? 'apart');
  return { verdicts: new Map([...verdicts].map(([row, verdict]) => [lines[row] as Line, verdict])) };
}

import { phraseOf } from '../../catalog/words.ts';
import type { Cell } from '../../domain/files/table.ts';
import { hasShortYear, isoDate } from './dates.ts';
import { listed } from './sheet.ts';

export interface GivenColumn {
  name: string;
  cells: Cell[];
}

/** How a file writes what has two readings. */
interface Habits {
  point?: Point;
  order?: 'day' | 'month';
}

interface Column extends Habits {
  values: Cell[];
  /** What became of it, to follow its name. */
  note?: string;
  /** Why what looks like numbers or dates was left as text. */
  doubt?: string;
}

export const POINTS = ['.', ','] as const;
type Point = (typeof POINTS)[number];

// A leading zero or a 16th digit marks an id, which a number would spoil.
const DIGITS: Record<Point, RegExp> = {
  '.': /^[+-]?(0|[1-9]\d{0,14}|[1-9]\d{0,2}([, '’]\d{3}){1,4}|[1-9]\d?(,\d\d){1,5},\d{3}|(?=\.\d))(\.\d+)?(e[+-]?\d{1,3})?$/i,
  ',': /^[+-]?(0|[1-9]\d{0,14}|[1-9]\d{0,2}([. '’]\d{3}){1,4})(,\d+)?(e[+-]?\d{1,3})?$/i,
};
const PLAIN_INTEGER = /^-?(0|[1-9]\d{0,14})$/;
const CURRENCY = `[A-Z]{0,2}\\p{Sc}|${Intl.supportedValuesOf('currency').join('|')}|kr\\.?|zł|Kč|Fr\\.`;
/** A code such as EUR needs its space, or TOP10 would be money. */
const UNIT = new RegExp(
  `(?<=^[(+-]?)(?:${CURRENCY})(?:(?<=\\p{Sc}) ?| )|(?<=[\\d)-]) ?(?:%|${CURRENCY})(?=\\)?$)`,
  'u',
);
export const NO_VALUE = /^(n\/?a|n\.a\.|null|none|nan|\\N|#n\/a|(\p{Sc} *)?[-–—]+( *\p{Sc})?)$/iu;
const ERROR = /^(#(DIV\/0!|REF!|VALUE!|NAME\?|NUM!|NULL!|SPILL!|CALC!|ERROR!|WERT!|BEZUG!|##+)|Err:5\d\d)$/;
/** Version 1.10 is not 1.1, and a phone number needs its plus. */
const LABEL = /(^| )(id|version|release|phone( number)?|mobile|code|sku|zip)$/;

export const namesLabels = (name: string): boolean => LABEL.test(phraseOf(name));
export const isValueless = (text: string): boolean => NO_VALUE.test(text) || ERROR.test(text);

/** Accountants write a negative amount as (5) or 5-. */
function amountOf(text: string): { digits: string; unit: string } {
  if (PLAIN_INTEGER.test(text)) return { digits: text, unit: '' };
  const even = text.normalize('NFKC').replace(/[\u2212\u2013]/, '-');
  const digits = even
    .replace(UNIT, '')
    .trim()
    .replace(/^\(([^()]+)\)$|^([\d., ]+)-$/, '-$1$2');
  // NFKC would turn a footnote's mark, as in 12², into a digit.
  return { digits: /\p{No}/u.test(text) ? text : digits, unit: UNIT.exec(even)?.[0].trim() ?? '' };
}

/** The number that a cell holds if `point` is its decimal mark. A percentage is a fraction, as in a workbook. */
export function numberIn(text: string, point: Point): number | undefined {
  if (PLAIN_INTEGER.test(text)) return Number(text);
  const { digits, unit } = amountOf(text);
  if (!DIGITS[point].test(digits)) return undefined;
  const plain = digits.replace(point === '.' ? /[^\d.e+-]/gi : /[^\d,e+-]/gi, '').replace(',', '.');
  const number = Number(unit === '%' ? `${plain}e-2` : plain);
  return Number.isFinite(number) ? number : undefined;
}

/** The readings under which every text has a value. Several remain only if they differ on some text. */
function readings<Way, Value>(
  texts: readonly string[],
  ways: readonly Way[],
  read: (text: string, way: Way) => Value | undefined,
): { fitting: Way[]; telling?: string } {
  const fitting = ways.filter((way) => texts.every((text) => read(text, way) !== undefined));
  const [one, other] = ways as [Way, Way];
  return { fitting, telling: fitting[0] && texts.find((text) => read(text, one) !== read(text, other)) };
}

/** Text becomes numbers, dates or booleans only when the whole column agrees, and only one reading fits. */
function typeColumn({ name, cells: given }: GivenColumn, rowNumbers: number[], habits: Habits): Column {
  const texts = [...new Set(given)].filter((cell) => typeof cell === 'string').filter((text) => !isValueless(text));
  const convert = (read: (text: string) => Cell | undefined): Column => ({
    values: given.map((cell) => (typeof cell !== 'string' ? cell : isValueless(cell) ? null : (read(cell) ?? null))),
  });
  const asText = (doubt?: string): Column => ({
    values: given.map((cell) => (typeof cell === 'number' ? String(cell) : ERROR.test(String(cell)) ? null : cell)),
    doubt,
  });
  const numbers = given.filter((cell) => typeof cell === 'number').length;
  if (texts.length === 0) return numbers > 0 ? convert(String) : asText();
  if (texts.every((text) => /^(true|false)$/i.test(text))) return convert((text) => /^t/i.test(text));
  const rounded = texts.find((text) => /^\d[.,]\d+E\+\d\d$/.test(text));
  if (namesLabels(name) && texts.some((text) => String(Number(text)) !== text)) {
    return asText(rounded && `a spreadsheet has rounded ${rounded}, so its last digits are lost`);
  }

  const dates = readings(texts, ['day', 'month'] as const, isoDate);
  const order = dates.fitting.length > 1 && dates.telling ? habits.order : dates.fitting[0];
  if (order && numbers > 0) return asText('it mixes dates and numbers');
  if (order) {
    const note = texts.some(hasShortYear) ? 'has years of two digits, read as 1930 to 2029' : undefined;
    return { ...convert((text) => isoDate(text, order)), order: dates.telling ? order : undefined, note };
  }
  if (dates.telling) return asText(`in ${dates.telling}, day or month may come first`);
  if (texts.every((text) => isoDate(text, 'day') ?? isoDate(text, 'month'))) {
    return asText('some dates start with the day, and some with the month');
  }

  const { fitting, telling } = readings(texts, POINTS, numberIn);
  if (fitting.length === 0) return asText(whyNoNumbers(given, rowNumbers));
  const units = new Set(texts.map((text) => amountOf(text).unit));
  const [unit, other] = [...units].filter(Boolean);
  if (other) return asText(`it mixes ${unit} and ${other}`);
  if (unit === '%' && texts.some((text) => !text.includes('%') && numberIn(text, '.') !== 0)) {
    return asText('it mixes percentages and plain numbers');
  }
  // Nobody prices in dollars or pounds to three places after a comma.
  const usual = /^[(-]?[$£¥₹].*,/.test(telling ?? '') ? '.' : habits.point;
  const point = fitting.length > 1 && telling ? usual : fitting[0];
  if (!point) return asText(`${telling} may have decimals or thousands`);
  return {
    ...convert((text) => numberIn(text, point)),
    point: telling && fitting.length === 1 && !namesLabels(name) ? point : undefined,
    note: unit && (unit === '%' ? 'holds percentages as fractions: 0.5 is 50%' : `is in ${unit}`),
  };
}

/** Says nothing of a column that is mostly words. No cell is quoted, since none has been masked yet. */
function whyNoNumbers(cells: readonly Cell[], rowNumbers: number[]): string | undefined {
  const isFilled = (cell: Cell) => cell !== null && !isValueless(String(cell));
  const isOdd = (cell: Cell) =>
    typeof cell === 'string' && isFilled(cell) && POINTS.every((point) => numberIn(cell, point) === undefined);
  const odd = rowNumbers.filter((_, index) => isOdd(cells[index] ?? null));
  if (odd.length === 0) return 'it mixes decimal marks';
  if (odd.length * 2 >= cells.filter(isFilled).length || /^\d+$/.test(String(cells.find(isOdd)))) return undefined;
  return `${listed('row', odd)} ${odd.length > 1 ? 'are not numbers' : 'is not a number'} like the rest`;
}

/** What a date becomes when its cell loses its format. */
function holdsDayNumbers(name: string, values: readonly Cell[]): boolean {
  const isDay = (value: Cell) => typeof value === 'number' && value > 30_000 && value < 60_000;
  const isDated = /(^| )(date|datum|created|updated|due|\w+ed (at|on))($| )|^day$/.test(phraseOf(name));
  return isDated && values.some(isDay) && values.every((value) => value === null || isDay(value));
}

/** A column with two readings, such as 1,500 or 01/02/2025 alone, follows the other columns when they agree. */
export function typeColumns(
  given: GivenColumn[],
  rowNumbers: number[],
): { values: Cell[][]; notes: string[]; doubts: string[] } {
  const alone = given.map((column) => typeColumn(column, rowNumbers, {}));
  const agreed = <Key extends keyof Habits>(key: Key): Habits[Key] => {
    const proven = new Set(alone.map((column) => column[key]).filter(Boolean));
    return proven.size === 1 ? [...proven][0] : undefined;
  };
  const habits = { point: agreed('point'), order: agreed('order') };
  const typed = { values: [] as Cell[][], notes: [] as string[], doubts: [] as string[] };
  for (const [index, column] of given.entries()) {
    const first = alone[index];
    const { values, note, doubt } = first && !first.doubt ? first : typeColumn(column, rowNumbers, habits);
    const errors = rowNumbers.filter(
      (_, row) => typeof column.cells[row] === 'string' && ERROR.test(column.cells[row]),
    );
    const error = errors[0] && column.cells[rowNumbers.indexOf(errors[0])];
    typed.values.push(values);
    if (note) typed.notes.push(`"${column.name}" ${note}`);
    if (doubt) typed.doubts.push(`"${column.name}" stays text: ${doubt}`);
    if (holdsDayNumbers(column.name, values)) {
      typed.doubts.push(`"${column.name}" may hold a spreadsheet's day numbers, in which 46023 is 2026-01-01`);
    }
    if (error) typed.doubts.push(`"${column.name}" is empty for an error such as ${error}: ${listed('row', errors)}`);
  }
  return typed;
}

import { phraseOf } from '../../catalog/words.ts';
import type { Cell } from '../../domain/files/table.ts';
import { listed } from './sheet.ts';

type Order = 'day' | 'month';
type Parts = [year: number, month: number, day: number, rest: string];

const YEAR_FIRST = /^(\d{4}) ?[/.年년-] ?(\d\d?) ?[/.月월-] ?(\d\d?)[日일.]?(?=$|[ ,T])(.*)$/;
const YEAR_LAST = /^(\d\d?)([/.-]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?=$|[ ,T])(.*)$/;
const DAY_THEN_NAME =
  /^(?:\p{L}+,? )?(\d\d?)(?:st|nd|rd|th|er|\.)?[ /-](?:de )?(\p{L}{3,})[.,]?[ /-](?:de )?(\d{4}|\d\d)(?=$|[ ,])(.*)$/u;
const NAME_THEN_DAY = /^(?:\p{L}+,? )?(\p{L}{3,})\.? (\d\d?)(?:st|nd|rd|th)?,? (\d{4})(?=$|[ ,])(.*)$/u;
const CLOCK = /^,? (?:at )?(\d\d?)((?::\d\d){1,2}(?:\.\d+)?)(?:\s?([ap])\.?m\b\.?)?/i;
const LANGUAGES = ['en-US', 'en-GB', 'de', 'fr', 'es', 'it', 'pt', 'nl', 'sv', 'da', 'nb'];
/** As Excel reads a year of two digits: 29 is 2029, and 30 is 1930. */
const CENTURY_TURNS_AT = 30;

let monthNames: Map<string, number> | undefined;

function monthOf(name: string): number {
  monthNames ??= new Map(
    LANGUAGES.flatMap((language) =>
      (['long', 'short'] as const).flatMap((month) => {
        const { format } = new Intl.DateTimeFormat(language, { month, timeZone: 'UTC' });
        const nameOf = (index: number) => format(Date.UTC(2000, index)).replace('.', '').toLowerCase();
        return Array.from({ length: 12 }, (_, index) => [nameOf(index), index + 1] as const);
      }),
    ),
  );
  return monthNames.get(name.toLowerCase()) ?? 0;
}

function yearOf(digits = ''): number {
  const year = Number(digits);
  return digits.length > 2 ? year : year + (year < CENTURY_TURNS_AT ? 2000 : 1900);
}

function partsOf(text: string, order: Order): Parts | undefined {
  let found = YEAR_FIRST.exec(text);
  if (found) return [Number(found[1]), Number(found[2]), Number(found[3]), found[4] ?? ''];
  found = YEAR_LAST.exec(text);
  if (found) {
    // 1.2.30 is a version, and 26-03-02 may start with its year.
    if (found[4]?.length === 2 && found[2] !== '/' && !/^\d\d\.\d\d\./.test(text)) return undefined;
    const [month, day] = order === 'month' ? [found[1], found[3]] : [found[3], found[1]];
    return [yearOf(found[4]), Number(month), Number(day), found[5] ?? ''];
  }
  found = DAY_THEN_NAME.exec(text);
  if (found) return [yearOf(found[3]), monthOf(found[2] ?? ''), Number(found[1]), found[4] ?? ''];
  found = NAME_THEN_DAY.exec(text);
  return found ? [Number(found[3]), monthOf(found[1] ?? ''), Number(found[2]), found[4] ?? ''] : undefined;
}

const padded = (number: number): string => String(number).padStart(2, '0');

/** The date in ISO form, with its time on a 24-hour clock. `order` says what leads a date such as 01/02/2025. */
export function isoDate(text: string, order: Order): string | undefined {
  const [year, month, day, rest] = partsOf(text, order) ?? [0, 0, 0, ''];
  if (month < 1 || month > 12 || day < 1 || day > new Date(Date.UTC(year, month, 0)).getUTCDate()) return undefined;
  const time = rest.replace(CLOCK, (_, hour: string, minutes: string, half?: string) => {
    const hours = half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour);
    return ` ${padded(hours)}${minutes}`;
  });
  return `${year}-${padded(month)}-${padded(day)}${time}`;
}

function hasShortYear(text: string): boolean {
  return (YEAR_LAST.exec(text)?.[4] ?? DAY_THEN_NAME.exec(text)?.[3])?.length === 2;
}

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
const CURRENCY = `[A-Z]{0,2}\\p{Sc}|${Intl.supportedValuesOf('currency').join('|')}|kr\\.?|zł|Kč|Fr\\.|Ft|lei|TL|руб\\.?|грн\\.?|円|元|원`;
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

/** Accountants write a negative amount as (5) or 5-, and a whole one as 5,-. */
function amountOf(text: string): { digits: string; unit: string } {
  if (PLAIN_INTEGER.test(text)) return { digits: text, unit: '' };
  const even = text.normalize('NFKC').replace(/[\u2212\u2013]/, '-');
  const digits = even
    .replace(UNIT, '')
    .trim()
    .replace(/(?<=\d)([.,])--?$/, (_, point) => `${point}00`)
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
  // No locale puts the month first between dots.
  const usualOrder = habits.order ?? (/^\d\d?\./.test(dates.telling ?? '') ? 'day' : undefined);
  const order = dates.fitting.length > 1 && dates.telling ? usualOrder : dates.fitting[0];
  if (order && numbers > 0) return asText('it mixes dates and numbers');
  if (order) {
    const note = texts.some(hasShortYear) ? 'has years of two digits, read as 1930 to 2029' : undefined;
    return {
      ...convert((text) => isoDate(text, order)),
      order: dates.telling && dates.fitting.length === 1 ? order : undefined,
      note,
    };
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

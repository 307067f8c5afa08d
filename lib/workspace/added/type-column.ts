import { phraseOf } from '../../catalog/words.ts';

interface GivenColumn {
  name: string;
  cells: unknown[];
}

interface Column {
  values: unknown[];
  /** Why what looks like numbers or dates was left as text. */
  doubt?: string;
  /** The decimal mark, where the column's own numbers prove it. */
  point?: string;
}

// A leading zero or a 16th digit marks an id, which a number would spoil.
const STYLES = [
  {
    pattern: /^[+-]?(0|[1-9]\d{0,14}|[1-9]\d{0,2}([, '\u00a0\u202f]\d{3}){1,4}|(?=\.))(\.\d+)?(e[+-]?\d{1,2})?$/i,
    point: '.',
  },
  { pattern: /^[+-]?(0|[1-9]\d{0,14}|[1-9]\d{0,2}([. '\u00a0\u202f]\d{3}){1,4})(,\d+)?(e[+-]?\d{1,2})?$/i, point: ',' },
];
export const NO_VALUE = /^(n\/?a|null|none|nan|-|#n\/a)$/i;
const WITH_UNIT = /^-?(\p{Sc} ?-?[\d.,]+|[\d.,]+\s?[%\p{Sc}])$/u;
const UNCLEAR_DATE = /^(0?[1-9]|1[0-2])[/.-](0?[1-9]|1[0-2])[/.-](\d\d){1,2}\b/;
const DATE = /^(\d\d?)[/.-](\d\d?)[/.-](\d{4})(?=$|[ ,T])/;
/** Version 1.10 is not 1.1, and a phone number needs its plus. */
const LABEL = /(^| )(id|version|release|phone( number)?|mobile|code|sku|zip)$/;

/** As ISO dates, when a day past the 12th shows which part is the month. */
function dateReader(texts: string[]): ((text: string) => string) | undefined {
  const parts = texts.map((text) => DATE.exec(text));
  const months = [1, 2].filter((month) =>
    parts.every((one) => one && Number(one[month]) <= 12 && Number(one[3 - month]) <= 31),
  );
  const [month] = months;
  if (!month || months.length > 1) return undefined;
  return (text) =>
    text.replace(DATE, (...one) => `${one[3]}-${one[month].padStart(2, '0')}-${one[3 - month].padStart(2, '0')}`);
}

function numberOf(text: string, point: string): number {
  return Number(text.replace(point === '.' ? /[^\d.e+-]/gi : /[^\d,e+-]/gi, '').replace(',', '.'));
}

/** Text becomes numbers or booleans only when the whole column agrees, and only one reading fits. */
function typeColumn({ name, cells: given }: GivenColumn, rowNumbers: number[], point?: string): Column {
  const texts = given.filter((cell) => typeof cell === 'string').filter((text) => !NO_VALUE.test(text));
  const convert = (read: (text: string) => unknown): Column => ({
    values: given.map((cell) => (typeof cell !== 'string' ? cell : NO_VALUE.test(cell) ? null : read(cell))),
  });
  const asText = (doubt?: string): Column => ({
    values: given.map((cell) => (typeof cell === 'number' ? String(cell) : cell)),
    doubt,
  });
  if (texts.length === 0) return given.some((cell) => typeof cell === 'number') ? convert(String) : asText();
  if (texts.every((text) => /^(true|false)$/i.test(text))) return convert((text) => /^t/i.test(text));
  if (LABEL.test(phraseOf(name)) && texts.some((text) => String(Number(text)) !== text)) {
    const rounded = texts.find((text) => /^\d[.,]\d+E\+\d\d$/.test(text));
    return asText(rounded && `a spreadsheet has rounded ${rounded}, so its last digits are lost`);
  }
  const readDate = dateReader(texts);
  if (readDate) return convert(readDate);
  if (texts.every((text) => UNCLEAR_DATE.test(text))) return asText(`in ${texts[0]}, day or month may come first`);

  if (texts.every((text) => WITH_UNIT.test(text))) return asText(`${texts[0]} has a unit`);

  // Accountants write a negative amount as (5) or 5-.
  const signed = (text: string): string =>
    text
      .normalize('NFKC')
      .replace('\u2212', '-')
      .replace(/^\(([\d.,]+)\)$|^([\d.,]+)-$/, '-$1$2');
  const fitting = STYLES.filter(({ pattern }) => texts.every((text) => pattern.test(signed(text))));
  const marked = texts.find((text) => /[.,]/.test(text));
  const style = fitting.length > 1 && marked ? fitting.find((one) => one.point === point) : fitting[0];
  if (style) {
    const proves = marked && !LABEL.test(phraseOf(name));
    return { ...convert((text) => numberOf(signed(text), style.point)), point: proves ? style.point : undefined };
  }
  if (fitting.length > 1) return asText(`${marked} may have decimals or thousands`);
  const odd = texts.filter((text) => !STYLES.some(({ pattern }) => pattern.test(signed(text))));
  const filled = texts.length + given.filter((cell) => typeof cell === 'number').length;
  if (odd.length * 2 >= filled || /^\d+$/.test(odd[0] ?? '')) return asText();
  // The cell is not quoted, since it has not been masked yet.
  return asText(
    odd[0] ? `row ${rowNumbers[given.indexOf(odd[0])]} is not a number like the rest` : 'it mixes decimal marks',
  );
}

/** A column such as 1,500 alone has two readings. It follows the others, when they agree on a decimal mark. */
export function typeColumns(given: GivenColumn[], rowNumbers: number[]): Column[] {
  const columns = given.map((column) => typeColumn(column, rowNumbers));
  const [point, ...others] = new Set(columns.flatMap((column) => column.point ?? []));
  if (!point || others.length > 0) return columns;
  return given.map(
    (column, index) => (columns[index]?.doubt ? undefined : columns[index]) ?? typeColumn(column, rowNumbers, point),
  );
}

interface Column {
  values: unknown[];
  /** Why what looks like numbers or dates was left as text. */
  doubt?: string;
}

// A leading zero or a 16th digit marks an id, which a number would spoil.
const STYLES = [
  {
    pattern: /^[+-]?(0|[1-9]\d{0,14}|[1-9]\d{0,2}([, '\u00a0\u202f]\d{3}){1,4}|(?=\.))(\.\d+)?(e[+-]?\d{1,2})?$/i,
    point: '.',
  },
  { pattern: /^[+-]?(0|[1-9]\d{0,14}|[1-9]\d{0,2}([. '\u00a0\u202f]\d{3}){1,4})(,\d+)?(e[+-]?\d{1,2})?$/i, point: ',' },
];
const NO_VALUE = /^(n\/?a|null|none|nan|-|#n\/a)$/i;
const WITH_UNIT = /^-?(\p{Sc} ?-?[\d.,]+|[\d.,]+\s?[%\p{Sc}])$/u;
const UNCLEAR_DATE = /^(0?[1-9]|1[0-2])[/.-](0?[1-9]|1[0-2])[/.-](\d\d){1,2}\b/;

function numberOf(text: string, point: string): number {
  return Number(text.replace(point === '.' ? /[^\d.e+-]/gi : /[^\d,e+-]/gi, '').replace(',', '.'));
}

/** Text becomes numbers or booleans only when the whole column agrees, and only one reading fits. */
export function typeColumn(given: unknown[]): Column {
  const texts = given.filter((cell) => typeof cell === 'string').filter((text) => !NO_VALUE.test(text));
  const convert = (read: (text: string) => unknown): Column => ({
    values: given.map((cell) => (typeof cell !== 'string' ? cell : NO_VALUE.test(cell) ? null : read(cell))),
  });
  const asText = (doubt?: string): Column => ({ values: given, doubt });
  if (texts.length === 0) return given.some((cell) => typeof cell === 'number') ? convert(String) : asText();
  if (texts.every((text) => /^(true|false)$/i.test(text))) return convert((text) => /^t/i.test(text));
  if (texts.every((text) => UNCLEAR_DATE.test(text))) return asText(`in ${texts[0]}, day or month may come first`);

  if (texts.every((text) => WITH_UNIT.test(text))) return asText(`${texts[0]} has a unit`);

  // Accountants write a negative amount as (5) or 5-.
  const signed = (text: string): string =>
    text
      .normalize('NFKC')
      .replace('\u2212', '-')
      .replace(/^\(([\d.,]+)\)$|^([\d.,]+)-$/, '-$1$2');
  const fitting = STYLES.filter(({ pattern }) => texts.every((text) => pattern.test(signed(text))));
  const unclear = fitting.length > 1 && texts.find((text) => /[.,]/.test(text));
  if (unclear) return asText(`${unclear} may have decimals or thousands`);
  const [style] = fitting;
  if (style) return convert((text) => numberOf(signed(text), style.point));
  const odd = texts.filter((text) => !STYLES.some(({ pattern }) => pattern.test(text)));
  const isMostlyNumbers = odd.length * 2 < given.length && odd.length < texts.length && !/^\d+$/.test(odd[0] ?? '');
  return asText(
    isMostlyNumbers ? `${JSON.stringify((odd[0] ?? texts[0])?.slice(0, 30))} is not a number like the rest` : undefined,
  );
}

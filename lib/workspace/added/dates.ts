type Order = 'day' | 'month';
type Parts = [year: number, month: number, day: number, rest: string];

const YEAR_FIRST = /^(\d{4}) ?[/.年년-] ?(\d\d?) ?[/.月월-] ?(\d\d?)[日일]?(?=$|[ ,T])(.*)$/;
const YEAR_LAST = /^(\d\d?)([/.-]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?=$|[ ,T])(.*)$/;
const DAY_THEN_NAME =
  /^(?:\p{L}+,? )?(\d\d?)(?:st|nd|rd|th|er|\.)?[ /-](?:de )?(\p{L}{3,})[.,]?[ /-](?:de )?(\d{4}|\d\d)(?=$|[ ,])(.*)$/u;
const NAME_THEN_DAY = /^(?:\p{L}+,? )?(\p{L}{3,})\.? (\d\d?)(?:st|nd|rd|th)?,? (\d{4})(?=$|[ ,])(.*)$/u;
const CLOCK = /^,? (?:at )?(\d\d?)((?::\d\d){1,2}(?:\.\d+)?)(?:\s?([ap])\.?m\b\.?)?/i;
const LANGUAGES = ['en-US', 'en-GB', 'de', 'fr', 'es', 'it', 'pt', 'nl', 'sv', 'da'];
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

export function hasShortYear(text: string): boolean {
  return (YEAR_LAST.exec(text)?.[4] ?? DAY_THEN_NAME.exec(text)?.[3])?.length === 2;
}

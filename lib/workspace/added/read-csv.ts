import Papa from 'papaparse';

const SEPARATORS = [',', ';', '\t', '|'];
const SAMPLED_ROWS = 200;

/** How many rows agree on a width of more than one cell, and that width. A title above the table counts for none. */
function agreement(text: string, delimiter: string): [rows: number, width: number] {
  const { data } = Papa.parse<string[]>(text, { delimiter, preview: SAMPLED_ROWS, skipEmptyLines: 'greedy' });
  const byWidth = [...Map.groupBy(data, (row) => row.length)];
  const [width = 0, rows = []] = byWidth.sort(([a, one], [b, other]) => other.length - one.length || b - a)[0] ?? [];
  const wide = byWidth.find(([cells, some]) => cells > 1 && some.length * 3 >= rows.length);
  return width > 1 ? [rows.length, width] : wide ? [wide[1].length, wide[0]] : [0, 0];
}

/** Papa's own guess looks at the first rows alone, which a title or a decimal comma leads astray. */
function separatorOf(text: string): string {
  const ranked = SEPARATORS.map((separator) => [separator, ...agreement(text, separator)] as const);
  return ranked.sort((one, other) => other[1] - one[1] || other[2] - one[2])[0]?.[0] ?? ',';
}

export function readCsv(text: string): string[][] {
  const [line = '', declared] = /^"?sep=(.)"?\n/i.exec(text) ?? [];
  const body = `${line && '\n'}${text.slice(line.length)}`;
  const delimiter = declared ?? separatorOf(body);
  // People type a space after the separator, which would make the quotes that follow part of the cell.
  const header = body.trimStart().split('\n', 1)[0] ?? '';
  const isSpaced = header.includes(delimiter) && !header.replaceAll(`${delimiter} `, '').includes(delimiter);
  const spaced = isSpaced && body.includes(`${delimiter} "`);
  const { data, errors } = Papa.parse<string[]>(body, { delimiter: spaced ? `${delimiter} ` : delimiter });
  const [broken] = errors;
  if (broken) throw new Error(`row ${(broken.row ?? 0) + 1} has a quote that is not closed properly`);
  return data;
}

/** A run of text on a PDF's page. */
interface Run {
  str: string;
  dir: string;
  transform: number[];
  width: number;
  hasEOL: boolean;
}

/** `x` grows along its line, and `y` upwards, however the page is turned. */
interface TextItem extends Run {
  x: number;
  y: number;
  fontSize: number;
}

interface Span {
  left: number;
  right: number;
}

interface Box extends Span {
  text: string;
  items: TextItem[];
}

/** In font sizes: a wider gap parts two cells, and a narrower one two words. */
const [CELL_GAP, WORD_GAP] = [0.9, 0.15];
/** In font sizes: rows further apart are not of one table. */
const ROW_GAP = 5;
/** Columns of prose have lines of more words than this. */
const WORDS_IN_A_CELL = 5;

/** Further than any page is long, so that text which runs another way shares no row. */
const PLANE = 100_000;

function placed(run: Run): TextItem {
  const [a = 1, b = 0, c = 0, d = 1, x = 0, y = 0] = run.transform;
  const angle = Math.atan2(b, a);
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  return {
    ...run,
    x: x * cos + y * sin,
    y: y * cos - x * sin + Math.round(angle * 4) * PLANE,
    fontSize: Math.hypot(c, d),
  };
}

function rowsOf(items: readonly TextItem[]): Box[][] {
  const levels: TextItem[][] = [];
  for (const item of items.filter(({ str }) => str.trim()).sort((one, other) => other.y - one.y)) {
    const level = levels.at(-1);
    if (level?.[0] && level[0].y - item.y < item.fontSize / 2) level.push(item);
    else levels.push([item]);
  }
  return levels.map((level) => {
    const boxes: Box[] = [];
    for (const item of level.sort((one, other) => one.x - other.x)) {
      const box = boxes.at(-1);
      const gap = (item.x - (box?.right ?? -Infinity)) / item.fontSize;
      if (box && gap < CELL_GAP) {
        const words = item.dir === 'rtl' ? [item.str, box.text] : [box.text, item.str];
        box.text = words.join(gap > WORD_GAP ? ' ' : '');
        box.right = Math.max(box.right, item.x + item.width);
        box.items.push(item);
      } else boxes.push({ left: item.x, right: item.x + item.width, text: item.str, items: [item] });
    }
    return boxes;
  });
}

/** Runs of rows that have several cells. A row of one cell, such as a wrapped description, may stand between them. */
function tablesOf(rows: readonly Box[][]): Box[][][] {
  const tables: Box[][][] = [];
  let last = -Infinity;
  for (const [index, row] of rows.entries()) {
    if (row.length < 2) continue;
    const [above, own] = [rows[index - 1]?.[0]?.items[0], row[0]?.items[0]];
    const isNear = above && own && above.y - own.y < ROW_GAP * own.fontSize;
    if (isNear && index - last <= 3) tables.at(-1)?.push(...rows.slice(last + 1, index + 1));
    else tables.push([row]);
    last = index;
  }
  const isShort = ({ text }: Box) => text.split(' ').length < WORDS_IN_A_CELL && text.length < 30;
  const isMarker = ({ text }: Box, index: number) => index === 0 && /^([^\p{L}\p{N}]|\w{1,2}[.)])$/u.test(text);
  const isTabular = (row: Box[]) => row.filter((box, index) => !isMarker(box, index)).length > 1 && row.some(isShort);
  return tables.filter((table) => table.length > 1 && table.filter(isTabular).length * 2 >= table.length);
}

const overlap = (one: Span, other: Span): number => Math.min(one.right, other.right) - Math.max(one.left, other.left);

function columnsOf(table: readonly Box[][]): Span[] {
  const columns: (Span & { rows: Set<Box[]> })[] = [];
  // The fullest rows go first, so that a heading which spans two columns cannot join them.
  for (const row of table.toSorted((one, other) => other.length - one.length)) {
    for (const box of row) {
      const [column, second] = columns.filter((one) => overlap(one, box) > 0);
      if (!column) columns.push({ left: box.left, right: box.right, rows: new Set([row]) });
      if (!column || second) continue;
      column.rows.add(row);
      Object.assign(column, { left: Math.min(column.left, box.left), right: Math.max(column.right, box.right) });
    }
  }
  columns.sort((one, other) => one.left - other.left);
  // A name that is set to the left may stand clear of its numbers, which are set to the right.
  const [header = []] = table;
  return columns.filter((column, index) => {
    const next = columns[index + 1];
    const isNameAlone = column.rows.size === 1 && column.rows.has(header) && next && !next.rows.has(header);
    if (isNameAlone) next.left = column.left;
    return !isNameAlone;
  });
}

/** A table as the model reads it best. An empty cell keeps its place. */
export function tableText(rows: readonly (readonly string[])[]): string {
  return rows.map((cells) => `| ${cells.join(' | ')} |\n`).join('');
}

function textOfTable(table: readonly Box[][]): string {
  const columns = columnsOf(table);
  const columnOf = (box: Box) => columns.findIndex((column) => overlap(column, box) >= 0);
  return tableText(
    table.map((row) => {
      const boxes = Map.groupBy(row, (box) => Math.max(0, columnOf(box)));
      return columns.map((_, index) => (boxes.get(index) ?? []).map(({ text }) => text.trim()).join(' '));
    }),
  );
}

/** A page's text in the order that it was written, with each table as rows of cells. */
export function pageText(runs: readonly Run[]): string {
  const items = runs.map(placed);
  const tableAt = new Map<TextItem, Box[][]>();
  for (const table of tablesOf(rowsOf(items))) {
    for (const item of table.flat().flatMap((box) => box.items)) tableAt.set(item, table);
  }
  const written = new Set<Box[][]>();
  let text = '';
  let isAfterTable = false;
  for (const item of items) {
    const table = tableAt.get(item);
    if (table && !written.has(table)) {
      text = `${text.trimEnd()}\n${textOfTable(table)}`;
      written.add(table);
    }
    if (item.str.trim()) isAfterTable = table !== undefined;
    if (!isAfterTable) text += item.str + (item.hasEOL ? '\n' : '');
  }
  return text;
}

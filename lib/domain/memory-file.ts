import { type About, aboutText, type Fact, oneLine } from './memory.ts';

// Read line by line and not as strict Markdown, in which "-a", "• a" and an indented list are no lists.
const MARKER =
  /^(?:(?:[-*+–—]|\d{1,4}[.)]|\(\d{1,4}\))(?: |$)|[•◦▪‣·] ?|(?:-|\d{1,4}[.)])(?=\p{L})|\*(?=\p{L}[^*]*$))/u;
const CHECKBOX = /^\[[ xX]\] /;
const HEADING = /^(#{1,6}) |^(#{1,6})(?=\p{L})/u;
const RULE = /^[-=*_ ]{3,}$/;
const FENCE = /^(```|~~~)/;
const ID = /([^\s:,()]+): ("(?:[^"\\]|\\["\\])*"|[^\s,()"]+)(?:, |\)$)/y;
const TAB = '    ';
const MAX_TITLE_LENGTH = 200;

export interface MemoryFile {
  facts: (Fact & { line: number })[];
  /** Lines of prose or code between the items. */
  others: { line: number; text: string }[];
}

/** A heading may end in ids, as in "Dag (dag_id: orders_etl)". */
function aboutIn(heading: string): About {
  const start = heading.search(/\([^\s:,()]{1,100}: /);
  const ids: About['ids'] = {};
  ID.lastIndex = start + 1;
  while (start >= 0 && ID.lastIndex < heading.length) {
    const [, name, id = ''] = ID.exec(heading) ?? [];
    if (!name) break;
    ids[name] = id.startsWith('"') ? JSON.parse(id) : id;
    if (ID.lastIndex === heading.length) return { title: heading.slice(0, start).trim(), ids };
  }
  return { title: heading.slice(0, MAX_TITLE_LENGTH).toWellFormed(), ids: {} };
}

type Line = { line: number; indent: number; text: string } & (
  | { kind: 'blank' | 'code' | 'item' | 'plain' }
  | { kind: 'heading'; level: number }
);

function linesOf(file: string): Line[] {
  const lines: Line[] = [];
  let closing: string | undefined;
  for (const [index, raw] of file.split(/\r\n?|[\n\u2028\u2029]/).entries()) {
    const text = oneLine(raw);
    const at = { line: index + 1, indent: raw.replace('\ufeff', '').replaceAll('\t', TAB).search(/\S/), text };
    const above = lines.at(-1);
    const hashes = HEADING.exec(text)?.[0].trim();
    if (closing !== undefined || FENCE.test(text) || text.startsWith('<!--')) {
      const opens = closing === undefined;
      closing ??= FENCE.exec(text)?.[0] ?? '-->';
      if (text.includes(closing, opens ? closing.length : 0)) closing = undefined;
      lines.push({ ...at, kind: text ? 'code' : 'blank' });
    } else if (RULE.test(text) || !text) {
      const underlines = text && above?.kind === 'plain' && (lines.at(-2)?.kind ?? 'blank') === 'blank';
      if (underlines) lines[index - 1] = { ...above, kind: 'heading', level: text.startsWith('=') ? 1 : 2 };
      lines.push({ ...at, kind: 'blank' });
    } else if (hashes) {
      const title = text.slice(hashes.length).replace(/ #{1,6}$/, '');
      lines.push({ ...at, kind: 'heading', level: hashes.length, text: title.trim() });
    } else if (MARKER.test(text)) {
      const words = text.replace(MARKER, '').replace(CHECKBOX, '');
      lines.push({ ...at, kind: words ? 'item' : 'blank', text: words.replace(/^\\(?=[[\\])/, '') });
    } else lines.push({ ...at, kind: 'plain' });
  }
  return lines;
}

/** Each item is a memory, about the heading and the item over it. In a file with no list, each line is one. */
export function readMemoryFile(file: string): MemoryFile {
  const lines = linesOf(file);
  const hasList = lines.some(({ kind }) => kind === 'item');
  const [title, ...furtherTitles] = lines.filter((line) => line.kind === 'heading' && line.level === 1);
  const { facts, others }: MemoryFile = { facts: [], others: [] };
  const parents = new Set<Fact>();
  let about: About | undefined;
  let open: { indent: number; fact: Fact }[] = [];
  for (const [index, one] of lines.entries()) {
    const { kind, line, indent, text } = one;
    const last = open.at(-1);
    if (kind === 'heading') {
      about = one === title && furtherTitles.length === 0 ? undefined : aboutIn(text);
      open = [];
    } else if (kind === 'item' || (kind === 'plain' && !hasList)) {
      // One space more is a slip of the hand, and no nesting.
      open = hasList ? open.filter((outer) => outer.indent + 1 < indent) : [];
      const parent = open.at(-1)?.fact;
      const lead = parent ? `${parent.text.slice(0, MAX_TITLE_LENGTH * 3).replace(/[:.]$/, '')}: ` : '';
      const fact = { line, text: lead + text, ...(about && { about }) };
      if (parent) parents.add(parent);
      facts.push(fact);
      open.push({ indent, fact });
    } else if (
      kind === 'plain' &&
      last &&
      (indent > last.indent || (lines[index - 1]?.kind !== 'blank' && !text.endsWith(':')))
    ) {
      last.fact.text += ` ${text}`;
    } else if (kind !== 'blank') {
      others.push({ line, text });
      open = [];
    }
  }
  return { facts: facts.filter((fact) => !parents.has(fact)), others };
}

export function writeMemoryFile(name: string, facts: readonly Fact[]): string {
  const groups = Map.groupBy(facts, ({ about }) => (about ? `## ${aboutText(about)}` : ''));
  const blocks = [...groups]
    .sort(([one], [other]) => Number(one !== '') - Number(other !== ''))
    .flatMap(([heading, own]) => [heading, own.map(({ text }) => `- ${text.replace(/^[[\\]/, '\\$&')}`).join('\n')]);
  return `${[`# Memories of ${oneLine(name)}`, ...blocks].filter(Boolean).join('\n\n')}\n`;
}

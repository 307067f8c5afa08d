import { parseBody } from '../../catalog/results/parse-body.ts';
import { Failure, toProblem } from '../../domain/failure.ts';
import { decodeFile } from '../../domain/files/decode.ts';
import { extensionOf, type NewFile, PAGE_BREAK, stemOf } from '../../domain/files/file.ts';
import type { Cell, PreviewRow, TableChoice } from '../../domain/files/table.ts';
import { isJsonObject } from '../../domain/json.ts';
import type { KnownSecrets } from '../../domain/secrets.ts';
import type { People } from '../../domain/stand-ins.ts';
import { redact } from '../../gate/redact.ts';
import type { ParseJob } from '../jobs/job.ts';
import { createMask } from '../masking.ts';
import { dataFile } from '../new-file.ts';
import { readDocx, readPdf } from './documents.ts';
import { findHeader } from './find-header.ts';
import { isTabDelimited, sheetOfCsv } from './read-csv.ts';
import { listed } from './sheet.ts';
import { type Table, tableOf } from './table.ts';
import { namesLabels } from './type-column.ts';

/** What one added file holds. A workbook holds one of these for each sheet. */
interface Content {
  name: string;
  data: unknown;
  notes?: string[];
  table?: Table;
  /** Which of a workbook's sheets it is. */
  sheet?: string;
}

const SAMPLED_ROWS = 200;
const SHOWN_LENGTH = 200;
const KINDS = 'PDF, DOCX, XLSX, CSV, JSON, or text such as a log';
/** Office keeps a file that has a password, and its formats from before 2007, in this container. */
const COMPOUND_FILE = 0xd0cf11e0;
// biome-ignore lint/suspicious/noControlCharactersInRegex: a terminal's colour codes start with one.
const COLOUR_CODE = /\x1b\[[\d;]*m/g;
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what tells a program or picture from text.
const NOT_TEXT = /[\0-\x06\x0e-\x1a]/g;
const FENCED = /^\s*```\w*(\n.*\n)```\s*$/s;

async function textOf(file: Blob): Promise<{ text: string; notes: string[] }> {
  const { text, encoding } = await decodeFile(file);
  const start = text.slice(0, 1000);
  const isBinary = (start.match(NOT_TEXT)?.length ?? 0) > start.length / 20;
  if (isBinary) throw new Error(`it is not text. Add a ${KINDS}`);
  if (!text.trim()) throw new Error('it is empty');
  const isCodePage = !/^utf/i.test(encoding) && /\P{ASCII}/u.test(text);
  return {
    text: text.replace(/\r\n?/g, '\n').replaceAll('\0', '').replace(COLOUR_CODE, '').normalize(),
    notes: isCodePage ? [`Read as ${encoding}: if letters look wrong, save the file as UTF-8`] : [],
  };
}

const unfenced = (text: string): string => FENCED.exec(text)?.[1] ?? text;

/** In data, a character that was lost may have been part of a value. */
function dataIn(text: string): string {
  const lost = text.indexOf('\ufffd');
  if (lost < 0) return unfenced(text);
  const line = text.slice(0, lost).split('\n').length;
  throw new Error(`line ${line} has a damaged character. Save it again as UTF-8 ("CSV UTF-8" in a spreadsheet)`);
}

function readJson(text: string, isLines: boolean): unknown {
  const parse = (part: string) => parseBody(new TextEncoder().encode(part), 'application/json');
  const data = parse(text);
  if (data !== text) return isLines && !Array.isArray(data) ? [data] : data;
  // What could not be parsed comes back as text. JSON's own parser names the place, but not among lines.
  if (!isLines) return JSON.parse(text);
  const broken = text.split('\n').findIndex((line) => typeof parse(line) === 'string');
  throw new Error(`line ${broken + 1} is not valid JSON. Mend or delete it`);
}

const asContent = (stem: string, table: Table): Content => ({ name: `${stem}.json`, data: table.rows, table });

async function readSheets({ name, again }: ParseJob, bytes: ArrayBuffer): Promise<Content[]> {
  const sheets = await (await import('./read-workbook.ts')).readWorkbook(bytes);
  if (sheets.length === 0) throw new Error('it is empty');
  return sheets
    .filter((sheet) => !again || sheet.name === again.sheet)
    .map((sheet) => {
      const stem = sheets.length > 1 ? `${stemOf(name)}.${sheet.name}` : stemOf(name);
      return { ...asContent(stem, tableOf(sheet, again?.choice)), sheet: sheet.name };
    });
}

/** A log may have tabs too, but it has no header. */
function tableInText(text: string, choice?: TableChoice): Table | undefined {
  if (!isTabDelimited(unfenced(text))) return undefined;
  try {
    const sheet = sheetOfCsv(dataIn(text), '\t');
    return findHeader(sheet.lines).looksLikeData ? undefined : tableOf(sheet, choice);
  } catch {
    // What is no table further down is kept whole, as the text that it claims to be.
    return undefined;
  }
}

/** JSON keeps its own types, and a script that adds "1" to "2" gets "12". */
function quotedNumbers(data: unknown): string[] {
  const fields = new Set<string>();
  for (const row of Array.isArray(data) ? data.slice(0, SAMPLED_ROWS).filter(isJsonObject) : []) {
    for (const [field, value] of Object.entries(row)) {
      if (typeof value === 'string' && /^-?(0|[1-9]\d{0,14})(\.\d+)?$/.test(value)) fields.add(field);
    }
  }
  const named = [...fields].filter((field) => !namesLabels(field)).map((field) => `"${field}"`);
  return named.length > 0 ? [`Numbers are written as text in the ${listed('field', named)}`] : [];
}

function contentOf(text: string, { name, again }: ParseJob): Content {
  const [stem, extension] = [stemOf(name), extensionOf(name)];
  if (/^(csv|tsv|tab)$/.test(extension)) return asContent(stem, tableOf(sheetOfCsv(dataIn(text)), again?.choice));
  if (/^(json|jsonl|ndjson)$/.test(extension)) {
    const data = readJson(dataIn(text), extension !== 'json');
    return { name: `${stem}.json`, data, notes: quotedNumbers(data) };
  }
  const table = extension === 'txt' ? tableInText(text, again?.choice) : undefined;
  return table ? asContent(stem, table) : { name, data: text };
}

async function readData(job: ParseJob, bytes: ArrayBuffer): Promise<Content[]> {
  if (/^xls[xm]$/.test(extensionOf(job.name))) return readSheets(job, bytes);
  const { text, notes } = await textOf(job.content);
  const content = contentOf(text, job);
  return [{ ...content, notes: [...notes, ...(content.notes ?? [])] }];
}

/** The preview is for the person, so it keeps people's names. It holds no more secrets than the rows do. */
function previewRows({ columns, shown }: Table, known?: KnownSecrets): PreviewRow[] {
  return shown.map((row) => {
    const keys = row.role === 'header' ? columns.map((_, index) => `column ${index}`) : columns;
    const safe = redact(Object.fromEntries(keys.map((key, index) => [key, row.cells[index]])), known);
    const cellAt = (key: string) => (safe as Record<string, Cell>)[key] ?? null;
    return {
      ...row,
      cells: keys.map(cellAt).map((cell) => (typeof cell === 'string' ? cell.slice(0, SHOWN_LENGTH) : cell)),
    };
  });
}

/** A page at a time, so that no redaction takes a page's end with it. */
async function cleanDocument(file: NewFile, { secret, known }: ParseJob): Promise<NewFile> {
  const people: People = {};
  const mask = createMask(secret, (met) => Object.assign(people, met));
  const pages = (await file.content.text()).split(PAGE_BREAK).map((page) => redact(page, known));
  return { ...file, content: new Blob([(await mask(pages)).join(PAGE_BREAK)]), people };
}

async function read(job: ParseJob): Promise<NewFile[]> {
  const { name, content, secret, known } = job;
  const bytes = await content.arrayBuffer();
  if (bytes.byteLength === 0) throw new Error('it is empty');
  if (bytes.byteLength >= 4 && new DataView(bytes).getUint32(0) === COMPOUND_FILE) {
    throw new Error('it is encrypted, or in an old Office format. Save it as DOCX or XLSX, with no password');
  }
  const readDocument = new Map([
    ['pdf', readPdf],
    ['docx', readDocx],
  ]).get(extensionOf(name));
  if (readDocument) return [await cleanDocument(await readDocument(name, bytes), job)];
  const files: NewFile[] = [];
  for (const { name: kept, data, notes: given = [], table, sheet } of await readData(job, bytes)) {
    const people: People = {};
    const mask = createMask(secret, (met) => Object.assign(people, met));
    const file = { ...dataFile(kept, await mask(redact(data, known))), people };
    const notes = [...given, ...(table?.notes ?? [])];
    const summary = [
      file.summary,
      ...(await mask([...notes, ...(table?.doubts ?? [])].map((note) => String(redact(note, known))))),
    ].join('. ');
    if (!table) {
      files.push({ ...file, summary });
      continue;
    }
    const { choice, columns, doubts } = table;
    files.push({
      ...file,
      summary,
      preview: { choice, columns, notes, doubts, rows: previewRows(table, known), rowCount: table.rows.length },
      original: { name, content, sheet },
    });
  }
  return files;
}

/** A file that the person added, as the workspace keeps it: a document as its text, a table as JSON rows. */
export function readAdded(job: ParseJob): Promise<NewFile[]> {
  return read(job).catch((error) => {
    const cause = toProblem(error).message.replace(/\s+/g, ' ').replace(/\.$/, '');
    throw new Failure('bad_input', `${job.name} was not added: ${cause}.`);
  });
}

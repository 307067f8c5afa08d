import { parseBody } from '../../catalog/results/parse-body.ts';
import { Failure, toProblem } from '../../domain/failure.ts';
import { extensionOf, type NewFile, stemOf } from '../../domain/files/file.ts';
import { redact } from '../../gate/redact.ts';
import type { ParseJob } from '../jobs/job.ts';
import { createMask } from '../masking.ts';
import { dataFile } from '../new-file.ts';
import { readDocx, readPdf } from './documents.ts';
import { readCsv } from './read-csv.ts';
import { type Table, tableOf } from './table.ts';

/** What one added file holds. A workbook holds one of these for each sheet. */
interface Content {
  name: string;
  data: unknown;
  notes?: string[];
}

const KINDS = 'PDF, DOCX, XLSX, CSV, JSON, or text such as a log';
/** Office keeps a file that has a password, and its formats from before 2007, in this container. */
const COMPOUND_FILE = 0xd0cf11e0;
// biome-ignore lint/suspicious/noControlCharactersInRegex: a terminal's colour codes start with one.
const COLOUR_CODE = /\x1b\[[\d;]*m/g;
const FENCED = /^\s*```\w*(\n.*\n)```\s*$/s;

function textOf(bytes: ArrayBuffer): string {
  const text = new TextDecoder().decode(bytes);
  const start = text.slice(0, 1000);
  const isBinary = (start.match(/[\0\ufffd]/g)?.length ?? 0) > start.length / 10;
  if (isBinary) throw new Error(`it is not UTF-8 text. Add a ${KINDS}, and save text as UTF-8`);
  if (!text.trim()) throw new Error('it is empty');
  return text.replace(/\r\n?/g, '\n').replaceAll('\0', '').replace(COLOUR_CODE, '').normalize();
}

function strictText(bytes: ArrayBuffer): string {
  const text = textOf(bytes);
  if (text.includes('\ufffd')) throw new Error('it is not UTF-8 text. Save it as UTF-8 ("CSV UTF-8" in a spreadsheet)');
  return FENCED.exec(text)?.[1] ?? text;
}

function readJson(bytes: ArrayBuffer, isLines: boolean): unknown {
  const text = strictText(bytes);
  const parse = (part: string) => parseBody(new TextEncoder().encode(part), 'application/json');
  const data = parse(text);
  if (data !== text) return isLines && !Array.isArray(data) ? [data] : data;
  // What could not be parsed comes back as text. JSON's own parser names the place, but not among lines.
  if (!isLines) return JSON.parse(text);
  const broken = text.split('\n').findIndex((line) => typeof parse(line) === 'string');
  throw new Error(`line ${broken + 1} is not valid JSON. Mend or delete it`);
}

const asContent = (stem: string, { rows, notes }: Table): Content => ({ name: `${stem}.json`, data: rows, notes });

async function readSheets(stem: string, bytes: ArrayBuffer): Promise<Content[]> {
  const { default: readWorkbook } = await import('read-excel-file/universal');
  // A 16th digit marks an id, which a number would round.
  const parseNumber = (text: string) => (/^\d{16,}$/.test(text) ? text : Number(text));
  const all = await readWorkbook(bytes, { parseNumber }).catch(() => {
    throw new Error('it is damaged, or not an XLSX');
  });
  const sheets = all.filter(({ data }) => data.flat().some((cell) => cell !== null));
  if (sheets.length === 0) throw new Error('it is empty');
  return sheets.map(({ sheet, data }) => asContent(sheets.length > 1 ? `${stem}.${sheet}` : stem, tableOf(data)));
}

async function readData(name: string, bytes: ArrayBuffer): Promise<Content[]> {
  const extension = extensionOf(name);
  if (extension === 'xlsx' || extension === 'xlsm') return readSheets(stemOf(name), bytes);
  if (extension === 'csv' || extension === 'tsv') return [asContent(stemOf(name), tableOf(readCsv(strictText(bytes))))];
  if (/^(json|jsonl|ndjson)$/.test(extension))
    return [{ name: `${stemOf(name)}.json`, data: readJson(bytes, extension !== 'json') }];
  return [{ name, data: textOf(bytes) }];
}

async function read({ name, content, secret }: ParseJob): Promise<NewFile[]> {
  const bytes = await content.arrayBuffer();
  if (bytes.byteLength >= 4 && new DataView(bytes).getUint32(0) === COMPOUND_FILE) {
    throw new Error('it is encrypted, or in an old Office format. Save it as DOCX or XLSX, with no password');
  }
  if (extensionOf(name) === 'pdf') return [await readPdf(name, bytes)];
  if (extensionOf(name) === 'docx') return [await readDocx(name, bytes)];
  const mask = createMask(secret);
  const files: NewFile[] = [];
  for (const { name: kept, data, notes = [] } of await readData(name, bytes)) {
    const file = dataFile(kept, await mask(redact(data)));
    files.push({ ...file, summary: [file.summary, ...(await mask(notes))].join('. ') });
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

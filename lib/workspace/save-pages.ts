import { dataOf, followPages, type PageWalk, unreachableAfter } from '../catalog/pages/follow-pages.ts';
import { findList } from '../catalog/results/find-list.ts';
import { applySelect, outline } from '../catalog/results/shape.ts';
import { Failure } from '../domain/failure.ts';
import { MAX_FILE_BYTES, MEGABYTE, type NewFile, sizeInWords } from '../domain/files/file.ts';
import { startWithinTokens } from '../domain/tokens.ts';
import type { Mask } from './masking.ts';
import { dataFile, RowsFile } from './new-file.ts';

const MAX_ROWS = 200_000;
/** Leaves room for the page that passes it. */
const FULL_BYTES = MAX_FILE_BYTES - 4 * MEGABYTE;
const SAMPLE_TOKENS = 120;
const SAMPLE_BYTES = 2000;

export interface Saving extends Omit<PageWalk, 'take' | 'maxRows'> {
  name: string;
  select?: string;
  mask: Mask;
}

function selected(data: unknown, select: string): unknown {
  const value = applySelect(data, select);
  if (value === null) throw new Failure('bad_input', `select matched nothing, so nothing was saved. ${outline(data)}`);
  return value;
}

function withGap(file: NewFile, gap: string | undefined): NewFile {
  return gap ? { ...file, summary: `${file.summary}. INCOMPLETE: ${gap}` } : file;
}

/** One answer as a file. People are masked before `select`, which could rename their fields. */
export async function saveAnswer(
  data: unknown,
  { name, select, mask }: Pick<Saving, 'name' | 'select' | 'mask'>,
): Promise<NewFile> {
  const masked = await mask(data ?? null);
  return dataFile(name, select ? selected(masked, select) : masked);
}

/** A whole result as a file, on however many pages it comes. */
export async function savePages({ name, select, mask, ...walk }: Saving): Promise<NewFile> {
  const first = dataOf(walk.first, walk.start);
  if (!findList(first)) {
    const whole = await saveAnswer(first, { name, select, mask });
    return withGap(whole, walk.first.next ? unreachableAfter(1) : undefined);
  }
  const file = new RowsFile();
  const gap = await followPages({
    ...walk,
    maxRows: MAX_ROWS,
    async take(data, rows) {
      if (rows.length > 0) file.add(select ? [selected(await mask(data), select)].flat() : await mask(rows));
      return file.bytes > FULL_BYTES ? `it stopped at ${sizeInWords(FULL_BYTES)}; select fewer fields` : undefined;
    },
  });
  return withGap(file.toFile(name), gap);
}

export async function describeSaved({ name, summary, content }: NewFile): Promise<string> {
  const start = startWithinTokens(await content.slice(0, SAMPLE_BYTES).text(), SAMPLE_TOKENS);
  const masked = /person-[\da-f]{12}/.test(start) ? ' People are masked as person-….' : '';
  return `Saved ${name}: ${summary}.${masked} It starts:\n${start}`;
}

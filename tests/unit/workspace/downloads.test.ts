import Papa from 'papaparse';
import { readSheet } from 'read-excel-file/universal';
import { expect, test } from 'vitest';
import { csvOf, gridOf, xlsxOf } from '../../../lib/ui/files/spreadsheet.ts';

const FORMULAS = ['=1+1', '+SUM(A1)', '-2+3', '@cmd', ' =A1', '=A1\nmore'];
const grid = gridOf([...FORMULAS, '007', -5].map((cell) => ({ '=head': cell })));

test('no cell of a CSV download is a formula, and a negative number stays one', async () => {
  const { data } = Papa.parse(await (await csvOf(grid)).text(), { delimiter: ',' });
  expect(data.flat()).toEqual([...['=head', ...FORMULAS].map((cell) => `'${cell}`), '007', '-5']);
});

test('an XLSX download holds text as text', async () => {
  const cells = await readSheet(await xlsxOf(grid), { trim: false });
  expect(cells.flat()).toEqual(['=head', ...FORMULAS, '007', -5]);
});

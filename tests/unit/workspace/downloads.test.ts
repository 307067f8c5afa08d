import Papa from 'papaparse';
import { readSheet } from 'read-excel-file/universal';
import { expect, test } from 'vitest';
import { csvOf, gridOf, xlsxOf } from '../../../lib/ui/files/spreadsheet.ts';
import { publish } from '../../../lib/workspace/publish.ts';

const FORMULAS = ['=1+1', '+SUM(A1)', '-2+3', '@cmd', ' =A1', '=A1\nmore'];
const grid = gridOf([...FORMULAS, '007', -5].map((cell) => ({ '=head': cell })));

test('no cell of a CSV download is a formula, and a negative number stays one', async () => {
  const { data } = Papa.parse(await (await csvOf(grid)).text(), { delimiter: ',' });
  expect(data.flat()).toEqual([...['=head', ...FORMULAS].map((cell) => `'${cell}`), '007', '-5']);
});

test('an XLSX download holds text as text', async () => {
  const cells = await readSheet((await xlsxOf(grid)).content, { trim: false });
  expect(cells.flat()).toEqual(['=head', ...FORMULAS, '007', -5]);
});

test('an XLSX download stays within what Excel opens, and says what that changed', async () => {
  const { content, note } = await xlsxOf(gridOf([{ log: '😀'.repeat(20_000) }, { log: 'a\x1b[0m\0b\tc' }]));
  const [, [long], [marked]] = await readSheet(content, { trim: false });
  expect([long, marked]).toEqual([`${'😀'.repeat(16_383)}…`, 'a␛[0m␀b\tc']);
  expect(note).toMatch(/cuts 1 cell at .* 32,767 characters, and shows control characters as symbols in 1 cell/);
  expect((await xlsxOf(grid)).note).toBeUndefined();
});

test('a published CSV is what was written: its total, title-like first row, dates and order of columns', async () => {
  const content = new Blob(['Cost report,2025,day,code\r\na,1.50,13/06/2025,007\r\nb,2,,010\r\nTotal,3.5,,']);
  const copies = [];
  const workspace = { find: async (name) => ({ name, content }), keepCopy: async (file) => String(copies.push(file)) };
  const { columns } = await publish(workspace, { file: 'costs.csv', as: 'table' });
  expect(gridOf(JSON.parse(await copies[0].content.text()), columns)).toEqual({
    columns: ['Cost report', '2025', 'day', 'code'],
    rows: [
      ['a', 1.5, '13/06/2025', '007'],
      ['b', 2, null, '010'],
      ['Total', 3.5, null, null],
    ],
  });
  const chart = await publish(workspace, { file: 'costs.csv', as: 'bar', y: ['2025'] });
  expect(chart.labels).toEqual(['a', 'b', 'Total']);
});

import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { sheetOfCsv } from '../../../lib/workspace/added/read-csv.ts';
import { tableOf } from '../../../lib/workspace/added/table.ts';

const read = (text) => tableOf(sheetOfCsv(text.replaceAll(' / ', '\n')));
const sum = (values) => Number(values.reduce((all, value) => all + value, 0).toFixed(2));
const costOf = ({ rows }) => sum(rows.map(({ cost }) => cost));

test.each([
  ...['Total cost', 'Sum', 'Gesamtsumme', '合計', 'TOTAL:', ''].map((label) => [
    `flow,cost / a,10 / b,20 / ${label},30`,
    30,
    'row 4',
  ]),
  [
    'region,flow,cost / north,a,10 / north,b,20 / north Total,,30 / south,c,5 / south Total,,5 / Grand Total,,35',
    35,
    'rows 4, 6 and 7',
  ],
  ['region,flow,cost / north,a,10 / north,b,20 / north,Total,30 / south,c,5 / south,d,6', 41, 'row 4'],
  ['region,cost / east,7 / north,10 / north,20 / north Total,30 / Total,37', 37, 'rows 5 and 6'],
  ['flow,cost / a,10 / b,20 / Subtotal,30 / c,1 / d,4 / Subtotal,5 / Total,70', 35, 'rows 4, 7 and 8'],
  ['flow,cost / Total,35 / a,10 / b,20 / c,5', 35, 'row 2'],
  ['id,cost / 1,10 / 2,25 / Total,35', 35, 'row 4'],
  ['flow,rate,cost / a,0.5,10 / b,0.7,20 / Total,0.6,30', 30, 'row 4'],
  ['flow,cost / a,3.33 / b,3.33 / c,3.33 / Total,10.00', 9.99, 'row 5'],
  ['flow,cost / a,10 / b,-10 / Total,0', 0, 'row 4'],
  ['flow;cost / a;1.200,50 € / b;(200,00 €) / Summe;1.000,50 €', 1000.5, 'row 4'],
  ['flow,cost / Sales, / a,10 / b,20 / Total sales,30 / Refunds, / c,1 / d,3 / Total refunds,4', 34, 'rows 5 and 9'],
])('%s sums to %d', (text, cost, rows) => {
  const table = read(text);
  expect([costOf(table), table.notes[0], table.doubts]).toEqual([cost, `Left out as totals: ${rows}`, []]);
});

test.each([
  ['flow,cost / a,10 / b,20 / c,5 / Everything,35', 35, /^Taken as totals, but.*row 5$/],
  ['flow,runs,cost / a,1,10 / b,4,20 / Everything,5,30', 30, /^Taken as totals, but.*row 4$/],
  [
    'region,cost / north,10 / north,20 / north Spolu,30 / south,5 / south,6 / south Spolu,11',
    41,
    /^Taken as totals, but.*rows 4 and 7$/,
  ],
  ['flow,cost / Shell,10 / BP,20 / Total Energies,30 / Total,60', 60, /^Kept, but equal to the sum.*row 4$/],
  ['flow,cost / a,10 / b,20 / c,30', 60, /^Kept, but equal to the sum.*row 4$/],
  ['flow,cost / a,1 / b,4 / c,2 / d,7 / e,3', 17, /^Kept, but equal to the sum.*row 5$/],
  ['flow,cost / north,30 / a,10 / b,20 / south,12 / c,5 / d,7', 84, /^Kept, but equal to the sum/],
  ['flow,cost / Shell,10 / BP,20 / Total,45', 75, /^Labelled like totals, but kept.*row 4$/],
  ['flow,cost / a,10.4 / b,25.4 / c,7.4 / Kokku,43.3', 86.5, /^Kept, but equal to the sum.*row 5$/],
  ['flow,cost / a,10 / b,25 / Total,35 / Budget,90 / Remaining,55', 180, /^Kept, but below a total.*rows 5 and 6$/],
  ['flow,cost / a,10 / b,25 / Total,35 /  / Exchange rate,1.08', 36.08, /^Kept, but below a total.*row 6$/],
  ['team,flow,cost / n,a,10 / s,b,5 / n,c,20 / s,d,7 /  / n,,30 / s,,12', 84, /^Kept, but below.*rows 7 and 8$/],
  [
    'flow,cost / a,10 / b,25 /  / Last year / flow,cost / a,3',
    38,
    /another may start where the header repeats: row 6$/,
  ],
  ['flow,cost,,team,heads / a,10,,x,3 / b,25,,y,9 / c,1,,,', 36, /another may start beside it at "team"$/],
  ['flow,cost / a,10 / b,20 / Total,30 / Average,15', 45, /^Labelled like totals, but kept.*: row 5$/],
])('%s sums to %d, with a doubt', (text, cost, doubt) => {
  const table = read(text);
  expect([costOf(table), table.doubts]).toEqual([cost, [expect.stringMatching(doubt)]]);
});

test.each([
  ['flow,cost / Shell,10 / Total Energies,25 / BP,20', 55],
  ['flow,cost / Review,2 / Plan,7 / Note: call Bob,3', 12],
  ['flow,cost / Review,2 / Plan,7 /  / #42: fix login,3', 12],
  ['id,flow,cost / 1,a,5 / 2,b,9 / 3,c,4', 18],
  ['flow,cost / a,0 / b,0 / c,0 / d,0 / e,5 / f,5', 10],
  ['flow,note,cost / a,late,5 / b,,7 / c,,1', 13],
])('%s has no total, and sums to %d', (text, cost) => {
  const table = read(text);
  expect([costOf(table), table.notes, table.doubts]).toEqual([cost, [], []]);
});

test.each([
  'flow,team / a,data / b,finance / Total,2',
  'flow,team / a,data / b,finance / Total: 2 flows',
  'flow,time / a,20:05:00 / b,6:00:30 / Total,26:05:30',
  'flow,start / a,09:00 / b,10:30',
  'flow,cost / ----,---- / a,10 / b,25 / ====,==== / Total,35',
  'flow,cost / a,10 / b,25 /  / Source: finance,2026 / Rows:,2',
  'flow,cost / a,1200円 / b,300円 / 計,1500円',
])('%s has two rows', (text) => {
  const { rows, doubts } = read(text);
  expect([rows.map(({ flow }) => flow), doubts]).toEqual([['a', 'b'], []]);
});

test("a pivot table's totals head their groups, and each row keeps the names above it", () => {
  const { rows, doubts } = read(
    'Row Labels,cost / EU,42 / north,30 / a,10 / b,20 / south,12 / c,12 / US,5 / east,5 / d,5 / e,0 / Grand Total,47',
  );
  expect([rows.map((row) => Object.values(row).join(' ')), doubts]).toEqual([
    ['a 10 EU north', 'b 20 EU north', 'c 12 EU south', 'd 5 US east', 'e 0 US east'],
    [],
  ]);
  const outline = read('region,flow,cost / north,,30 / ,a,10 / ,b,20 / south,,12 / ,c,5 / ,d,7');
  expect([costOf(outline), outline.rows.map(({ group }) => group)]).toEqual([42, ['north', 'north', 'south', 'south']]);
});

const SUBTOTALS = [
  undefined,
  (region) => [`${region} Total`, ''],
  (region) => [region, 'Total'],
  (region) => [`Summe ${region}`, ''],
  () => ['Subtotal', ''],
  () => ['', ''],
  (region) => [region, 'Spolu'],
];
const TOTALS = [undefined, ['Grand Total', ''], ['Total cost', ''], ['', 'Sum'], ['', ''], ['Spolu', 'Spolu']];
const STYLES = [
  [',', (cents) => String(cents / 100)],
  [';', (cents) => (cents / 100).toLocaleString('de', { minimumFractionDigits: 2 })],
  [
    '\t',
    (cents) => (cents / 100).toLocaleString('en', { style: 'currency', currency: 'USD', currencySign: 'accounting' }),
  ],
];
const reports = fc.record({
  groups: fc.array(
    fc.array(
      fc.record({
        flow: fc.constantFrom('orders', 'billing', 'sync', 'export', 'Total Energies', 'Summit', 'All hands'),
        runs: fc.integer({ min: 1, max: 50 }),
        // Small round amounts often add up by chance.
        cents: fc.oneof(
          fc.integer({ min: 1, max: 5 }).map((tens) => tens * 1000),
          fc.integer({ min: -9000, max: 900_000 }),
        ),
      }),
      { minLength: 1, maxLength: 6 },
    ),
    { minLength: 1, maxLength: 4 },
  ),
  title: fc.constantFrom([], [['Cost report']], [['Exported:', '2026-03-02'], []]),
  subtotal: fc.constantFrom(...SUBTOTALS),
  total: fc.constantFrom(...TOTALS),
  style: fc.constantFrom(...STYLES),
  hasRuns: fc.boolean(),
  hasGaps: fc.boolean(),
  hasSource: fc.boolean(),
});

function textOf({ groups, title, subtotal, total, style: [separator, write], hasRuns, hasGaps, hasSource }) {
  const figures = (rows) => [
    ...(hasRuns ? [sum(rows.map(({ runs }) => runs))] : []),
    write(sum(rows.map(({ cents }) => cents))),
  ];
  const body = groups.flatMap((rows, index) => {
    const region = ['north', 'south', 'east', 'west'][index];
    return [
      ...rows.map((row) => [region, row.flow, ...figures([row])]),
      ...(subtotal ? [[...subtotal(region), ...figures(rows)]] : []),
      ...(hasGaps ? [[]] : []),
    ];
  });
  const header = ['region', 'flow', ...(hasRuns ? ['runs'] : []), 'cost'];
  const below = hasSource ? [[], ['Source: finance', ...header.slice(2).map(() => ''), '2026']] : [];
  const lines = [...title, header, ...body, ...(total ? [[...total, ...figures(groups.flat())]] : []), ...below];
  return lines.map((cells) => cells.join(separator)).join('\n');
}

test('with or without totals, subtotals, titles and look-alike rows, the sum is true or a doubt is named', async () => {
  const RUNS = 600;
  let [right, undoubted] = [0, 0];
  const holds = fc.property(reports, (report) => {
    // Under a label that says nothing, the total of one row cannot be told from a second row of the same amount.
    fc.pre(
      !textOf(report).includes('Spolu') || report.groups.every((rows) => rows.filter(({ cents }) => cents).length > 1),
    );
    const table = read(textOf(report));
    const isRight = costOf(table) === sum(report.groups.flat().map(({ cents }) => cents / 100));
    right += Number(isRight);
    expect(isRight || table.doubts.some((doubt) => /totals.*: rows? \d/.test(doubt)), textOf(report)).toBe(true);
    undoubted += Number(table.doubts.length === 0);
  });
  await fc.assert(holds, { seed: 14, numRuns: RUNS });
  // Doubting everything would pass too.
  expect(right / RUNS).toBeGreaterThan(0.95);
  expect(undoubted / RUNS).toBeGreaterThan(0.6);
});

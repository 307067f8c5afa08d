import { expect, test } from 'vitest';
import { sheetOfCsv } from '../../../lib/workspace/added/read-csv.ts';
import { tableOf } from '../../../lib/workspace/added/table.ts';

function read(text, choice) {
  const { rows, notes, doubts } = tableOf(sheetOfCsv(text), choice && { kept: [], leftOut: [], ...choice });
  return { rows, notes: [...notes, ...doubts] };
}

test.each([
  ['Costs,June\n', 'flow,cost\norders,1\nbilling,2'],
  ['Costs, by flow\n\n', 'produkt,preis\norders,1\nbilling,2'],
  ['Umsatz;Nord;Juni\n', 'produkt;menge;preis\norders;1;2,5\nbilling;2;3'],
  ['Report date,2025-06-01\n', 'flow,cost\norders,1\nbilling,2'],
  ['Account,4711\nPeriod,June\n\n', 'flow,cost\norders,1\nbilling,2'],
  ['Cost report,EU,draft\n\n', 'flow,2024,2025\norders,1,2\nbilling,2,3'],
  ['Weekly report,Platform\n', 'flow,team\norders,data\nbilling,finance'],
  ['Weekly report,Platform\n\n', 'pipeline,squad\norders,data\nbilling,finance'],
  ['Weekly report\n""\n', 'pipeline\norders\nbilling'],
  ['Flows, June\n', 'flow\norders\nbilling\nsync\nexport'],
  ['Note\n'.repeat(30), 'flow,cost\norders,1\nbilling,2'],
  ['Costs\n', 'amount\n1\n2'],
  ['Subscribers\n', 'email\na@example.test\nb@example.test'],
  ['# Exported: 2025-06-01\n# Source: console\n', 'pipeline\norders\nbilling'],
])('the title %j changes nothing in %j', (title, table) => {
  const clean = read(table);
  expect([clean.rows.length, clean.notes]).toEqual([table.split('\n').length - 1, []]);
  expect(read(title + table)).toEqual({ rows: clean.rows, notes: [expect.stringMatching(/^The header is row/)] });
});

test.each([
  'flow,team\n\norders,data\nbilling,finance',
  'pipeline\n\norders\n\nbilling\n\nsync',
  'pipeline\norders\nbilling\n\nsync\nexport',
  'Report name,Owner\nweekly,ops\nmonthly,finance',
  'Service,Tier\nuser,gold\norders,silver',
  'flow,\norders,\nbilling,check\nsync,\nexport,',
  'field\nname\nemail\nstatus',
  'pipeline,spend\norders,n/a\nbilling,2\nsync,3',
  'flow,2025-06-01,2025-06-02\norders,1,2\nbilling,3,4',
  'flow,notes\norders\nbilling',
  'Step,Action\nFirst,Enter the user name\nSecond,Save',
  'flow\norders, EU\nbilling\nsync',
])('%j is read whole, with no note', (text) => {
  const { rows, notes } = read(text);
  expect([rows.length, notes]).toEqual([text.split(/\n+/).length - 1, []]);
});

test.each([
  ['Squads\n\nsquad\norders\nbilling', /^Row 1 .* may be a title above a header in row 3/],
  ['Umsatz,Juni\nprodukt,preis\norders,1\nbilling,2', /^Row 1 .* may be a title above a header in row 2/],
  ['orders,1\nbilling,2\nsync,3', /^Row 1 .* looks like data/],
  ['Groceries\nfruit\napple\npear', /^Row 1 .* may be a title above a header in row 2/],
  ['Rota,Draft\nearly,late\nAnn,Bob\nCy,Di', /^Row 1 .* may be a title above a header in row 2/],
  ['flow,cost\norders,1\nSubtotal,2\nsync,7', /^Labelled like totals, but kept.*: row 3$/],
  ['flow,cost\norders,$1\nbilling,€2', /^"cost" stays text: it mixes \$ and €/],
  ['flow,cost\norders,#DIV/0!\nbilling,2', /^"cost" is empty for an error such as #DIV\/0!: row 2/],
  ['day\n13/01/2025\n01/13/2025', /some dates start with the day, and some with the month/],
  ['flow,cost\norders,pending\nbilling,2\nsync,3', /^"cost" stays text: row 2 is not a number/],
  ['pipeline,begin,end\norders,TBD,TBD\nbilling,1,2\nsync,3,4', /^"begin" stays text/],
  ['flow,date\norders,46095\nbilling,46083', /^"date" may hold a spreadsheet's day numbers/],
  ['key,value\nhost,local\nport,80\nretries,3', /^"value" stays text/],
  ['id\n1.23457E+18\n1.23458E+18', /a spreadsheet has rounded/],
])('%j loses no row, and a note names the doubt', (text, doubt) => {
  const { rows, notes } = read(text);
  expect([rows.length, notes[0]]).toEqual([text.split(/\n+/).length - 1, expect.stringMatching(doubt)]);
});

test.each([
  ['cost\n1,5\n2,25', { cost: 1.5 }],
  ['runs;cost\n1.500;2,5\n3;4', { runs: 1500, cost: 2.5 }],
  ['seconds,cost\n1.500,2.5\n3,4', { seconds: 1.5, cost: 2.5 }],
  ['day\n01/06/2025 10:00\n13/06/2025 11:00', { day: '2025-06-01 10:00' }],
  ['day\n6/1/2025\n6/13/2025', { day: '2025-06-01' }],
  ['id,version,phone\n7,1.10,+15550100\n8,1.1,+15550101', { id: 7, version: '1.10', phone: '+15550100' }],
  ['trace\n12345678901234567891\n7', { trace: '12345678901234567891' }],
  ['zip,n\n="00123",1\n"=""00456""",2', { zip: '00123', n: 1 }],
  ['day\n2 Mar 2026\n"March 13, 2026"', { day: '2026-03-02' }],
  ['day\n2. März 2026\n13 août 2026', { day: '2026-03-02' }],
  ['day\n2026/03/02 2:30 PM\n2026/3/13 12:05 AM', { day: '2026-03-02 14:30' }],
  ['start,end\n01/02/2026,13/02/2026\n03/02/2026,14/02/2026', { start: '2026-02-01', end: '2026-02-13' }],
  ['day\n01.02.2026\n03.02.2026', { day: '2026-02-01' }],
  ['day\n01.02.2026\n01.13.2026', { day: '2026-01-02' }],
  ['day\n2026. 03. 02.\n2026. 03. 04.', { day: '2026-03-02' }],
  ['flow;cost\norders;1.200,-\nbilling;30,50', { flow: 'orders', cost: 1200 }],
  ['day\n31 Feb 2026\n1 Mar 2026', { day: '31 Feb 2026' }],
  ['cost\n"1,20,000.5"\n7', { cost: 120_000.5 }],
  ['type\nTOP10\nTOP20', { type: 'TOP10' }],
  ['cost,cost,\n1,2,3\n4,5,6', { cost: 1, 'cost 2': 2, 'column 3': 3 }],
  ['flow,\norders,1\nbilling,2', { flow: 'orders', 'column 2': 1 }],
])('%j starts with %j', (text, row) => {
  expect(read(text)).toEqual({ rows: [row, expect.anything()], notes: [] });
});

test.each([
  [['$1,200.50', '($300.00)', '-$5', '$ -'], [1200.5, -300, -5, null], 'is in $'],
  [['$1,200', '$30'], [1200, 30], 'is in $'],
  [['1.200,50 €', '-3 €'], [1200.5, -3], 'is in €'],
  [['CHF 1’200.50', 'CHF 3'], [1200.5, 3], 'is in CHF'],
  [['12.3%', '7 %'], [0.123, 0.07], 'holds percentages as fractions: 0.5 is 50%'],
  [['02-Mar-26', '13-Dec-99'], ['2026-03-02', '1999-12-13'], 'has years of two digits, read as 1930 to 2029'],
])('%j becomes %j, with a note', (cells, values, note) => {
  const { rows, notes } = read(['flow;value', ...cells.map((cell) => `orders;${cell}`)].join('\n'));
  expect([rows.map(({ value }) => value), notes]).toEqual([values, [`"value" ${note}`]]);
});

test('a row of units below the header is no data', () => {
  expect(read('flow,load\n,req/s\norders,1\nbilling,5').rows.map(({ load }) => load)).toEqual([1, 5]);
  expect(read('flow,load\n,-4\norders,1\nbilling,5').rows.map(({ load }) => load)).toEqual([-4, 1, 5]);
  expect(read('flow,cost,time\n-,$,(ms)\norders,1,2\nbilling,5,7')).toEqual({
    rows: [{ flow: 'orders', cost: 1, time: 2 }, expect.anything()],
    notes: ['Left out as units: row 2', '"cost" is in $', '"time" is in (ms)'],
  });
});

test('a header of two rows gives each column both of its names', () => {
  for (const header of [',Q1,,Q2,\nflow,cost,runs,cost,runs', 'flow,Q1,,Q2,\n,cost,runs,cost,runs']) {
    expect(read(`${header}\norders,1,2,3,4\nbilling,5,6,7,8`)).toEqual({
      rows: [{ flow: 'orders', 'Q1 cost': 1, 'Q1 runs': 2, 'Q2 cost': 3, 'Q2 runs': 4 }, expect.anything()],
      notes: ['The header is rows 1 and 2'],
    });
  }
});

test('the person can pick the header, or none, and that settles the doubt', () => {
  expect(read('Rota,Draft\nearly,late\nAnn,Bob\nCy,Di', { header: 2 })).toEqual({
    rows: [{ early: 'Ann', late: 'Bob' }, expect.anything()],
    notes: ['The header is row 2; what stands above it was left out'],
  });
  expect(read('orders,1\nbilling,5', { header: 0 })).toEqual({
    rows: [{ 'column 1': 'orders', 'column 2': 1 }, expect.anything()],
    notes: ['No row names the columns'],
  });
});

test('the person can put a row back or leave one out, and the other totals stay out', () => {
  const text = 'flow,cost\na,10\nb,20\nTotal Energies,30\nc,1\nd,4\nSubtotal,5\n\nIn euros';
  const { rows, notes } = read(text, { kept: [4], leftOut: [5] });
  expect(rows.map(({ cost }) => cost)).toEqual([10, 20, 30, 4]);
  expect(notes).toEqual([
    'Left out as totals: row 7',
    'Left out as notes below the table: row 9',
    'Left out by choice: row 5',
    'Kept as data by choice: row 4',
  ]);
});

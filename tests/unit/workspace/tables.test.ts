import { expect, test } from 'vitest';
import { readCsv } from '../../../lib/workspace/added/read-csv.ts';
import { tableOf } from '../../../lib/workspace/added/table.ts';

const read = (text) => tableOf(readCsv(text));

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
  ['Pipelines\n\npipeline\norders\nbilling', /^Row 1 .* may be a title\. If row 3 is the header/],
  ['Umsatz,Juni\nprodukt,preis\norders,1\nbilling,2', /^Row 1 .* may be a title\. If row 2 is the header/],
  ['orders,1\nbilling,2\nsync,3', /^Row 1 .* looks like data/],
  ['flow,cost\norders,1\nSubtotal,1\nsync,3', /^Row 3 may be a subtotal/],
  ['flow,cost\norders,pending\nbilling,2\nsync,3', /^"cost" stays text: row 2 is not a number/],
  ['pipeline,begin,end\norders,TBD,TBD\nbilling,1,2\nsync,3,4', /^"begin" stays text/],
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
  ['cost,cost,\n1,2,3\n4,5,6', { cost: 1, 'cost 2': 2, 'column 3': 3 }],
  ['flow,\norders,1\nbilling,2', { flow: 'orders', 'column 2': 1 }],
])('%j starts with %j', (text, row) => {
  expect(read(text)).toEqual({ rows: [row, expect.anything()], notes: [] });
});

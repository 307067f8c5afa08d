import { expect, test } from 'vitest';
import { readPart, search } from '../../../lib/tools/workspace/files.ts';
import { readAdded } from '../../../lib/workspace/added/read-added.ts';
import { createMask } from '../../../lib/workspace/masking.ts';
import { chinesePdf, docxOf, pdfOf, sheetOfXml, workbookOf } from '../../support/office-files.ts';

const add = (name, content, secret) => readAdded({ kind: 'parse', name, content: new Blob([content]), secret });
const dataOf = async (adding) => JSON.parse(await (await adding)[0].content.text());
const ROWS = [
  { flow: 'orders, EU', code: '007', cost: 1200.5 },
  { flow: 'billing', code: '010', cost: 3 },
];

test.each(
  Object.entries({
    'a clean file': 'flow,code,cost\n"orders, EU",007,1200.5\nbilling,010,3\n',
    'semicolons and decimal commas': 'flow;code;cost\norders, EU;007;1.200,5\nbilling;010;3',
    'a BOM, CRLF and blank rows': '\ufeffflow,code,cost\r\n\r\n"orders, EU",007,1200.5\r\n,,\r\nbilling,010,3\r\n',
    'a title': 'Costs, by flow\nJune\n\nflow;code;cost\norders, EU;007;1200.5\nbilling;010;3',
    'a declared separator': 'sep=|\nflow|code|cost\norders, EU|007|1,200.5\nbilling|010|3',
    'spaces after commas': 'flow, code, cost\n"orders, EU", "007", 1200.5\nbilling, 010, 3',
    'full-width digits': 'flow,code,cost\n"orders, EU",007,１２００．５\nbilling,010,3',
    'a title as wide as the table': 'Costs,EU,June\nflow,code,cost\n"orders, EU",007,1200.5\nbilling,010,3',
    'wide export details':
      'Report:,Costs,EU\nExported:,2025-06-01,09:00\n\nflow,code,cost\n"orders, EU",007,1200.5\nbilling,010,3',
    'a padded declared separator': 'sep=;;;\nflow;code;cost\norders, EU;007;1200,5\nbilling;010;3',
    'a code fence': '```csv\nflow,code,cost\n"orders, EU",007,1200.5\nbilling,010,3\n```\n',
    'a total and a footnote': 'flow,code,cost\n"orders, EU",007,1200.5\nbilling,010,3\nTotal (2),,1203.5\nIn euros',
    'a margin and a total': ',flow,code,cost\n,"orders, EU",007,1200.5\n,billing,010,3\n,Total,,1203.5',
  }),
)('a CSV with %s gives the same rows', async (_, text) => {
  expect(await dataOf(add('Costs.CSV', text))).toEqual(ROWS);
});

const ENCODERS = {
  'Windows-1252': (text) => Buffer.from(text.replace('€', '\x80').replace('’', '\x92'), 'latin1'),
  'UTF-8': (text) => Buffer.from(text),
  'UTF-8 with a BOM': (text) => Buffer.from(`\ufeff${text}`),
  'UTF-16': (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
  'big-endian UTF-16': (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
  'UTF-16 with no BOM': (text) => Buffer.from(text, 'utf16le'),
};

test.each(Object.keys(ENCODERS))('%s is read as a CSV, as tab-delimited text and as a log', async (encoding) => {
  const encode = ENCODERS[encoding];
  const [{ summary }] = await add('a.csv', encode('city,runs\nKöln,1'));
  expect(summary.includes('Read as Windows-1252')).toBe(encoding === 'Windows-1252');
  for (const city of ['Köln', 'é', 'José', 'São Paulo', 'it’s €', 'Tromsø', 'Größe']) {
    expect(await dataOf(add('a.csv', encode(`runs,city\r\n1,${city}`)))).toEqual([{ runs: 1, city }]);
    expect(await dataOf(add('a.txt', encode(`city\truns\r\n${city}\t1\r\n`)))).toEqual([{ runs: 1, city }]);
    const log = `${'started\n'.repeat(city === 'Köln' ? 100_000 : 1)}reached ${city}\n`;
    expect((await (await add('a.log', encode(log)))[0].content.text()) === log).toBe(true);
  }
});

test.each([
  ['Windows-1251', 'Москва', 'cceef1eae2e0'],
  ['Windows-1253', 'Αθήνα', 'c1e8deede1'],
  ['SHIFT_JIS', '名古屋', '96bc8cc389ae'],
  ['GB18030', '北京', 'b1b1bea9'],
  ['EUC-KR', '서울', 'bcadbfef'],
])('a CSV in %s is read, and the summary names the code page', async (encoding, city, hex) => {
  const adding = add('a.csv', Buffer.concat([Buffer.from('runs,city\r\n1,'), Buffer.from(`${hex}0d0a`, 'hex')]));
  expect(await dataOf(adding)).toEqual([{ runs: 1, city }]);
  expect((await adding)[0].summary).toContain(`Read as ${encoding}`);
});

test.each([
  '2026-03-02T10:00:00Z\tINFO\tstarted\n2026-03-02T10:00:01Z\tERROR\tfailed\n2026-03-02T10:00:02Z\tINFO\tended',
  'Steps:\n\tOpen it, and wait.\n\tClose it.\n\tLeave.',
])('the text %j has tabs, and stays text', async (text) => {
  expect(await (await add('a.txt', text))[0].content.text()).toBe(text);
});

test.each([
  ['yyyy-mm-dd hh:mm', 46_083.604_166_666_6, '2026-03-02T14:30:00'],
  ['d mmm yy', 46_083, '2026-03-02'],
  ['[h]:mm:ss', 26 / 24 + 5 / 1440, '26:05:00'],
  ['h:mm AM/PM', 0.375, '09:00:00'],
  ['mm:ss.0', 90.5 / 86_400, '00:01:30.500'],
  ['00000', 2134, '02134'],
  ['000\\-0000', 12_345, '001-2345'],
  ['0.00', 2.345, 2.345],
  ['#,##0 "days"', 1200, 1200],
  ['0%', 0.25, 0.25],
])('a cell formatted %s holding %d is %j', async (format, value, read) => {
  const book = await workbookOf({
    One: [
      ['name', 'value'],
      ['a', { value, type: Number, format }],
    ],
  });
  expect(await dataOf(add('a.xlsx', book))).toEqual([{ name: 'a', value: read }]);
});

test('merged cells name each row and column that they cover, and a merged amount counts once', async () => {
  const [down, across] = [(value) => ({ value, rowSpan: 2 }), (value) => ({ value, columnSpan: 2 })];
  const rows = [
    [down('region'), across('Q1'), null, down('fee')],
    [null, 'cost', 'runs', null],
    [down('north'), 1, 2, down(50)],
    [null, 3, 4, null],
  ];
  const adding = add('a.xlsx', await workbookOf({ One: rows }));
  expect(await dataOf(adding)).toEqual([
    { region: 'north', 'Q1 cost': 1, 'Q1 runs': 2, fee: 50 },
    { region: 'north', 'Q1 cost': 3, 'Q1 runs': 4, fee: null },
  ]);
  expect((await adding)[0].summary).toMatch(/The header is rows 1 and 2.*on the first only: range D3:D4/);
});

test('errors, hidden rows and formulas with no saved value are named, and a sum is a total even without one', async () => {
  const row = (number, name, cell, hidden = 0) =>
    `<row r="${number}" hidden="${hidden}"><c r="A${number}" t="inlineStr"><is><t>${name}</t></is></c><c r="B${number}" ${cell}</c></row>`;
  const book = await sheetOfXml([
    row(1, 'flow', 't="inlineStr"><is><t>cost</t></is>'),
    row(2, 'a', '><v>5</v>', 1),
    row(3, 'b', 't="e"><f>1/0</f><v>#DIV/0!</v>'),
    row(4, 'c', '><f>2*3</f>'),
    row(5, 'd', '><f>2*4</f><v>8</v>'),
    row(6, 'Everything', '><f>SUM(B2:B5)</f>'),
  ]);
  const adding = add('a.xlsx', book);
  expect((await dataOf(adding)).map(({ cost }) => cost)).toEqual([5, null, null, 8]);
  expect((await adding)[0].summary).toMatch(
    /totals: row 6\. Hidden in the sheet, and included: row 2\..*no saved value: cell B4\..*#DIV\/0!: row 3/,
  );
});

/** Cells are typed as in a spreadsheet, and a formula has its saved value after a colon and a space. */
async function readFormulas(text) {
  const cellOf = (cell, place) => {
    const [, formula, value] = /^(?:=(.*): )?([\d.]+)$/.exec(cell) ?? [];
    if (!value) return `<c r="${place}" t="inlineStr"><is><t>${cell}</t></is></c>`;
    return `<c r="${place}">${formula ? `<f>${formula}</f>` : ''}<v>${value}</v></c>`;
  };
  const rows = text.split(' / ').map((line, row) => {
    const cells = line.split('|').map((cell, column) => cellOf(cell, `${'ABCDE'[column]}${row + 1}`));
    return `<row r="${row + 1}">${cells.join('')}</row>`;
  });
  const adding = add('a.xlsx', await sheetOfXml(rows));
  return [(await dataOf(adding)).map(({ flow }) => flow).join(), (await adding)[0].preview.doubts];
}

test.each([
  ['a sum across each row', 'flow|Q1|Q2|year / a|1|5|=SUM(B2:C2): 6 / b|9|2|=SUM(B3:C3): 11 / Kokku|=SUM(B2:B3): 10'],
  ['a sum to date', 'flow|cost|to date / a|10|=SUM(B$2:B2): 10 / b|25|=SUM(B$2:B3): 35'],
  ['a running balance', 'flow|cost|balance / a|10|=B2: 10 / b|25|=SUM(C2,B3): 35'],
  ['a share of the sum', 'flow|cost|share / a|10|=B2/SUM(B$2:B$3): 0.25 / b|30|=B3/SUM(B$2:B$3): 0.75'],
  ['a total with fixed references', 'flow|cost / a|10 / b|25 / Kokku|=SUM($B$2:$B$3): 35'],
])('a sheet with %s keeps its rows', async (_, text) => {
  expect(await readFormulas(text)).toEqual(['a,b', []]);
});

test.each([
  ['flow|cost / a|10 / b|24 / Promedio|=AVERAGE(B2:B3): 17', 'a,b,Promedio', /worked out from other rows.*row 4$/],
  ['flow|cost / a|10 / b|24 / c|=SUM(B3*2): 48', 'a,b,c', /worked out from other rows.*row 4$/],
  ['flow|runs|cost / a|3|=B2*2: 0 / b|4|=B3*2: 0', 'a,b', /never have been calculated: cells C2 and C3/],
])('the formulas in %s lose no row, and raise a doubt', async (text, flows, doubt) => {
  expect(await readFormulas(text)).toEqual([flows, [expect.stringMatching(doubt)]]);
});

test('a hidden row and the 1904 calendar are read when their flags are spelled out', async () => {
  const rows = [
    '<row r="1"><c r="A1" t="inlineStr"><is><t>day</t></is></c></row>',
    '<row r="2" hidden="true"><c r="A2" s="1"><v>44621</v></c></row>',
  ];
  const adding = add('a.xlsx', await sheetOfXml(rows, 'date1904="true"'));
  expect(await dataOf(adding)).toEqual([{ day: '2026-03-02' }]);
  expect((await adding)[0].preview.doubts).toEqual(['Hidden in the sheet, and included: row 2']);
});

test('a column whose formats show two currencies is in doubt', async () => {
  const amount = (format) => ['a', { value: 5, type: Number, format }];
  const book = await workbookOf({ One: [['flow', 'cost'], amount('"$"0.00'), amount('[$€-407] 0.00')] });
  expect((await add('a.xlsx', book))[0].preview.doubts).toEqual(['Column 2 mixes amounts in $ and €']);
});

test('the preview has the rows as they were understood, the people in them, and no secret', async () => {
  const text = 'Logins\nowner,password,cost\nAnn,hunter-two,$1\nBob,hunter-six,$5\nTotal,,$6';
  const [{ preview, summary }] = await add('a.csv', text, 'key');
  expect(preview.rows.map(({ role, cells }) => [role, ...cells])).toEqual([
    ['title', 'Logins', null, null],
    ['header', 'owner', 'password', 'cost'],
    ['data', 'Ann', '[redacted]', 1],
    ['data', 'Bob', '[redacted]', 5],
    ['total', 'Total', null, '$6'],
  ]);
  expect(summary.endsWith(preview.notes.join('. '))).toBe(true);
});

test('a blank cell keeps its place in the table of a PDF or a DOCX', async () => {
  const rows = [
    ['Entry', 'Debit', 'Credit'],
    ['Office rent', '900.00', ''],
    ['Refund', '', '45.10'],
  ];
  const table = '| Entry | Debit | Credit |\n| Office rent | 900.00 |  |\n| Refund |  | 45.10 |';
  for (const isTurned of [false, true]) {
    const [pdf] = await add('a.pdf', await pdfOf([[['Ledger'], ...rows, ['End']]], { isTurned }));
    expect(await pdf.content.text()).toBe(`Ledger\n${table}\nEnd`);
  }
  const [docx] = await add('a.docx', await docxOf(['Ledger', rows]));
  expect(await docx.content.text()).toBe(`Ledger\n\n${table}`);
});

test('a PDF that names a predefined character map is read', async () => {
  expect(await (await add('a.pdf', await chinesePdf('重启调度器')))[0].content.text()).toBe('重启调度器');
});

test('numbers and dates that have two readings stay text, and the summary says why', async () => {
  const adding = add('costs.csv', 'day;cost\n01/02/2025;1.234\n03/04/2025;5');
  expect((await dataOf(adding))[0]).toEqual({ day: '01/02/2025', cost: '1.234' });
  expect((await adding)[0].summary).toMatch(/day or month may come first.*1\.234 may have decimals or thousands/);
});

test('each sheet of a workbook becomes a file of rows', async () => {
  const costs = [['Costs'], [], Object.keys(ROWS[0]), ...ROWS.map(Object.values)];
  const files = await add('book.xlsx', await workbookOf({ Costs: costs, Days: [['day'], [new Date('2025-06-01')]] }));
  expect(files.map(({ name }) => name)).toEqual(['book.Costs.json', 'book.Days.json']);
  expect([await dataOf(files), await dataOf(files.slice(1))]).toEqual([ROWS, [{ day: '2025-06-01' }]]);
});

test('a PDF is read and searched page by page, with a citation for each', async () => {
  const [file] = await add(
    'Run book.pdf',
    await pdfOf(['Restart the\nscheduler first.', '', 'Then page the on-call.']),
  );
  expect(file.summary).toBe('document of 3 pages, 1 with no text (blank or scanned)');
  expect(await readPart(file, 3)).toBe('Cite as [Run-book.pdf, p. 3](file:Run-book.pdf#3):\nThen page the on-call.');
  expect(await search([file], 'THE SCHEDULER')).toMatch(/^Matches: 1\.\n\[Run-book.pdf, p. 1\]/);
});

test('a long DOCX is read in parts that join up', async () => {
  const paragraphs = Array.from({ length: 400 }, (_, n) => `Step ${n} is to wait.`);
  const [file] = await add('steps.docx', await docxOf(paragraphs));
  const [, first, offset] = /:\n(.*)\n\[Go on with offset (\d+)/s.exec(await readPart(file));
  const second = /:\n(.{100})/s.exec(await readPart(file, 1, Number(offset)))[1];
  expect(paragraphs.join('\n\n').startsWith(first + second)).toBe(true);
});

test.each([
  ['scan.pdf', () => pdfOf(['']), /probably scanned/],
  ['locked.pdf', () => pdfOf(['Secret'], { encrypted: true }), /encrypted/],
  ['locked.xlsx', () => Buffer.from('d0cf11e0a1b11ae1', 'hex'), /encrypted/],
  ['text.pdf', () => 'Hello', /not a PDF/],
  ['text.xlsx', () => 'Hello', /not an XLSX/],
  ['photo.png', () => Buffer.from([137, 80, 78, 71, 0]), /not text/],
  ['mangled.csv', () => 'name\nZ\ufffdrich', /line 2 has a damaged character/],
  ['cut.jsonl', () => '{"a":1}\n\n{"a":2}\n{"a":', /line 4 is not valid JSON/],
  ['empty.csv', () => '\n', /empty/],
  ['quote.csv', () => 'a,b\n1,2\n"3,4\n', /row 3 has a quote/],
  ['wide.csv', () => 'a,b\n1,2\n3,4,5\n6,7', /row 3 has more cells/],
  ['broken.json', () => '{"a": 1,}', /position 8/],
])('%s is refused with its cause', async (name, make, cause) => {
  await expect(add(name, await make())).rejects.toThrow(new RegExp(`^${name} was not added: .*${cause.source}`));
});

test('JSON Lines give an array, even of one line, and a large integer keeps its digits', async () => {
  expect(await dataOf(add('one.jsonl', '{"id": 12345678901234567891}\n'))).toEqual([{ id: '12345678901234567891' }]);
  const book = await workbookOf({ Ids: [['id'], [2 ** 60], [7]] });
  expect(await dataOf(add('ids.xlsx', book))).toEqual([{ id: String(2 ** 60) }, { id: '7' }]);
  expect((await add('ids.xlsx', book))[0].summary).toMatch(/only the first 15 digits of a number: cell A2$/);
});

test('JSON keeps its types, and the summary names numbers that are text', async () => {
  const adding = add('a.json', '[{"id": "7", "cost": "1.5", "runs": 2}]');
  expect(await dataOf(adding)).toEqual([{ id: '7', cost: '1.5', runs: 2 }]);
  expect((await adding)[0].summary).toMatch(/written as text in the field "cost"$/);
});

test('a summary gives away no person or secret', async () => {
  const [file] = await add('a.csv', 'owner,password,ops@example.test\n1,1,$1\n2,2,$2\nOperator,hunter-two,$3', 'key');
  expect(file.summary).toContain('"owner" stays text: row 4 is not a number');
  expect(file.summary).not.toMatch(/Operator|hunter|example/);
});

test('a person still joins when spaced otherwise, listed with others, or under a wide title', async () => {
  const text = 'Rota,June\nowner,email\nOn\u00a0 Call,a@example.test; b@example.test\nLead,b@example.test';
  const [first, second] = await dataOf(add('rota.csv', text, 'key'));
  expect(first.owner).toBe((await createMask('key')({ assignee: 'on call' })).assignee);
  expect(first.email.split('; ')[1]).toBe(second.email);
});

test('a count of people is not masked', async () => {
  expect(await dataOf(add('sales.csv', 'customers\n"1,500"\n20', 'key'))).toEqual([
    { customers: '1,500' },
    { customers: '20' },
  ]);
});

test('colour codes hide no secret in a log', async () => {
  const [file] = await add('app.log', '\x1b[36mDB_PASSWORD\x1b[0m=not-for-the-model');
  expect(await file.content.text()).toBe('DB_PASSWORD=[redacted]');
});

test('a log keeps its lines and loses its secrets and addresses', async () => {
  const [file] = await add('app.log', 'mail to ops@example.test\r\nDB_PASSWORD=not-for-the-model\r\n', 'key');
  expect(await file.content.text()).toMatch(/^mail to person-\w{12}@masked.invalid\nDB_PASSWORD=\[redacted\]\n$/);
});

test('a person has one pseudonym in every field, file and spelling, and other fields are left alone', async () => {
  const issue = {
    name: 'orders',
    user_id: 7,
    assignee: { id: 7, login: 'Operator', html_url: 'http://git.test/operator' },
  };
  const masked = await createMask('key')({ ...issue, note: 'ask Ops@example.test.', created_by: 'reviewer' });
  const [row] = await dataOf(add('team.csv', 'Owner,E-mail,team\noperator,ops@example.test,data', 'key'));
  expect(JSON.stringify([masked, row])).not.toMatch(/operator|reviewer|example/i);
  expect(masked).toMatchObject({
    name: 'orders',
    user_id: 7,
    assignee: { id: 7, login: row.Owner },
    note: `ask ${row['E-mail']}.`,
  });
  expect([masked.created_by === row.Owner, row.team]).toEqual([false, 'data']);
  expect((await createMask('another key')(issue)).assignee.login).not.toBe(row.Owner);
});

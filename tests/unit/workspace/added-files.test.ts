import { expect, test } from 'vitest';
import { readAdded } from '../../../lib/workspace/added/read-added.ts';
import { readPart, search } from '../../../lib/workspace/look-up.ts';
import { createMask } from '../../../lib/workspace/masking.ts';
import { docxOf, pdfOf, workbookOf } from '../../support/office-files.ts';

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
  ['photo.png', () => Buffer.from([137, 80, 78, 71, 0]), /not UTF-8 text/],
  ['latin.csv', () => Buffer.from('name\nZürich', 'latin1'), /Save it as UTF-8/],
  ['unicode.tsv', () => Buffer.from('\ufeffa\tb\n1\t2', 'utf16le'), /save text as UTF-8/],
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

import 'fake-indexeddb/auto';
import * as fc from 'fast-check';
import { marked } from 'marked';
import { beforeEach, describe, expect, test } from 'vitest';
import { MAX_FILE_BYTES } from '../../../lib/domain/events.ts';
import { ownerKey } from '../../../lib/domain/installation.ts';
import { database } from '../../../lib/store/database.ts';
import { readHistory, readSearchable, searchHistory } from '../../../lib/store/history.ts';
import { readChoice, readConversation, readEvents, readRunsBefore, readTabIds } from '../../../lib/store/reads.ts';
import { appendEvents } from '../../../lib/store/writes/append-events.ts';
import { deleteAllOf, deleteConversation, saveChoice, saveTabs } from '../../../lib/store/writes/conversations.ts';
import { groupByDay, timeAgo } from '../../../lib/ui/panel/history/dates.ts';
import { toJson, toMarkdown } from '../../../lib/ui/panel/history/export.ts';
import { inertMarkdown, literal } from '../../../lib/ui/panel/history/literal.ts';
import { importConversation } from '../../../lib/worker/panel/import.ts';
import { callOf, ended, message, numbered, OWNER, said, started, step, turn } from '../../support/events.ts';

const KEY = ownerKey(OWNER);
const store = (id, bodies) => appendEvents(id, bodies[0].run.id, bodies);
const chat = (id, question, answer, owner) => store(id, turn(`run of ${id}`, question, answer, owner));
const ids = (rows) => rows.map(({ conversation }) => conversation.id);
const search = async (query) => searchHistory(await readSearchable(KEY), query, 10);
beforeEach(() => Promise.all(database.tables.map((table) => table.clear())));

test("the history lists one person's conversations on one installation, the last changed first", async () => {
  await chat('new', 'b', 'b');
  await chat('old', 'a', 'a');
  await chat('theirs', 'c', 'c', { ...OWNER, person: 'viewer' });
  await chat('elsewhere', 'd', 'd', { ...OWNER, installationId: 'https://other.test' });
  await database.conversations.update('old', { updatedAt: 1 });
  expect(ids(await readHistory(KEY, 10))).toEqual(['new', 'old']);
});

test("Today starts at the person's midnight", () => {
  const at = (day, hour) => ({ conversation: { updatedAt: new Date(2026, 2, day, hour).getTime() } });
  const groups = groupByDay([at(5, 0), at(4, 23)], new Date(2026, 2, 5, 1).getTime());
  expect(groups).toEqual([
    ['Today', [at(5, 0)]],
    ['Older', [at(4, 23)]],
  ]);
});

test('a row says how long ago it last changed', () => {
  const said = [0, 5, 90, 3 * 1440, 100 * 1440, 800 * 1440].map((minutes) => timeAgo(0, minutes * 60_000));
  expect(said).toEqual(['just now', '5 min ago', '1 h ago', '3 d ago', '3 mo ago', '2 y ago']);
});

test('search wants every word, in the title, a message or a reply, whatever the case or accents', async () => {
  await chat('hit', 'Why did billing fail?', 'The Café export (v2) timed out.');
  await chat('miss', 'Why did billing fail?', 'The disk is full.');
  await chat('theirs', 'billing cafe (v2)', '', { ...OWNER, person: 'viewer' });
  const rows = await search(' BILLING  cafe (v2) ');
  expect(ids(rows)).toEqual(['hit']);
  expect(rows[0].excerpt).toContain('Café export');
});

test('search follows a conversation that goes on, and deleting it leaves none of its text or choices', async () => {
  await chat('growing', 'First', 'apples');
  expect(await search('pears')).toEqual([]);
  await store('growing', turn('second run', 'Second', 'pears'));
  expect(ids(await search('apples pears'))).toEqual(['growing']);
  const choose = (text, at) => saveChoice({ conversationId: 'growing', name: 'answer:1', text, at });
  await choose('later', 2);
  await choose('overtaken', 1);
  expect(await readChoice('growing', 'answer:1')).toBe('later');
  await deleteConversation(OWNER, 'growing');
  await choose('too late', 3);
  expect([await search('pears'), await database.searchTexts.count(), await database.choices.count()]).toEqual([
    [],
    0,
    0,
  ]);
});

test('a masked person is found by their address, and an export names only those who are in it', async () => {
  const people = { 'person-0123456789ab': 'ada@example.com', 'person-ba9876543210': 'bob@example.com' };
  await chat('masked', 'Who owns it?', 'It is person-0123456789ab@masked.invalid');
  await database.people.add({ conversationId: 'masked', people });
  expect((await search('ada@example'))[0].excerpt).toContain('It is ada@example.com');
  const file = JSON.parse(toJson('Who', await readEvents('masked'), people));
  expect(Object.values(file.people)).toEqual(['ada@example.com']);
});

test('deleting removes the conversation and its tab, and its runs stay', async () => {
  await chat('gone', 'a', 'a');
  await saveTabs(OWNER, ['gone', 'other']);
  await deleteConversation(OWNER, 'gone');
  const left = [
    await readHistory(KEY, 10),
    await readEvents('gone'),
    await readTabIds(KEY),
    await database.runs.count(),
  ];
  expect(left).toEqual([[], [], ['other'], 1]);
});

test('a conversation cannot be deleted while it answers', async () => {
  await store('busy', [started('run'), message('a')]);
  await expect(deleteConversation(OWNER, 'busy')).rejects.toThrow('Stop this conversation');
});

test("a sign-out removes that person's conversations there, and nobody else's", async () => {
  await chat('mine', 'a', 'a');
  await chat('my project', 'a', 'a', { ...OWNER, project: 'staging' });
  await chat('theirs', 'a', 'a', { ...OWNER, person: 'viewer' });
  await chat('elsewhere', 'a', 'a', { ...OWNER, installationId: `${OWNER.installationId}/other` });
  await deleteAllOf(OWNER.installationId, OWNER.person);
  expect(await database.conversations.toCollection().primaryKeys()).toEqual(['elsewhere', 'theirs']);
});

test('the end of a long conversation is read from the start of a run', async () => {
  await store('long', [...turn('a', '1', '1'), ...turn('b', '2', '2'), ...turn('c', '3', '3')]);
  const starts = await Promise.all([2, 6, 9, 50].map((count) => readRunsBefore('long', 12, count)));
  expect(starts.map((events) => [events[0].seq, events.length])).toEqual([
    [8, 4],
    [8, 4],
    [4, 8],
    [0, 12],
  ]);
});

describe('export and import', () => {
  const call = callOf('call');
  const reply = 'See ![](https://elsewhere.test/x) and `<b>`';
  const events = numbered([
    started('run'),
    message('Why <b>?'),
    said('', [call]),
    step(call, '{}'),
    said(reply),
    ended(),
  ]);
  const file = JSON.parse(toJson('Why', events));
  const importing = (value) => importConversation(OWNER, typeof value === 'string' ? value : JSON.stringify(value));

  test('Markdown has the messages, steps and replies, and loads nothing in a viewer', () => {
    expect(toMarkdown('Why', events)).toBe(
      '# Why\n\n## You\n\n> Why \\<b\\>?\n\n## Copilot\n\n- Read the runs (done, 120 ms)\n\nSee !\\[\\](https\\://elsewhere.test/x) and `<b>`\n',
    );
  });

  test('a reply keeps its Markdown', () => {
    const text =
      '## Runs\n\n**Two** of `a<b`, see [this](https://a.test/x?a=1&b=2)\n\n1. one\n2. two\n\n- [x] done\n\n| A | B |\n| --- | --: |\n| 1 | `a\\|b` |\n\n```sh\nls <dir>\n```';
    expect(inertMarkdown(text)).toBe(text);
  });

  test('whatever a reply or a message holds, a viewer finds no HTML, image or link that is not to the web', () => {
    const live = [
      '<img src=x>',
      '[a](javascript:x)',
      '<javascript:x>',
      '![a](https://a.test)',
      '[a]: javascript:x',
      '[a](javascript&#58;x)',
    ];
    const syntax = [
      '\\',
      '`',
      '``',
      '```',
      '~~~',
      '\n',
      '\n\n',
      ' ',
      '    ',
      '- ',
      '> ',
      '|',
      '\n|-|\n',
      '!',
      '[',
      ']',
      '[a]',
      '(',
      ')',
      '*',
      'https://a.test/',
      'www.a.test/',
      '](/a)',
    ];
    const texts = fc
      .array(fc.constantFrom(...live, ...syntax), { maxLength: 14, size: 'max' })
      .map((parts) => parts.join(''));
    const isInert = (markdown) => expect(marked.parse(markdown)).not.toMatch(/<img|<javascript|href="(?!https?:|\/)/);
    const examples = [['\\`<img src=x>\\`'], ['https://a.test/<img src=x>']];
    const property = fc.property(texts, (text) => void [inertMarkdown(text), literal(text)].map(isInert));
    fc.assert(property, { seed: 13, numRuns: 3000, examples });
  });

  test("JSON leaves out whatever follows the host in a provider's address", () => {
    const run = structuredClone(events[0]);
    run.run.settings.provider.baseUrl = 'https://user:secret@gateway.test/secret/v1?key=secret';
    expect(toJson('Why', [run])).not.toContain('secret');
  });

  test('an import is a new conversation of the importer, the same to read, and adds no run', async () => {
    const importer = { ...OWNER, person: 'viewer' };
    const id = await importConversation(importer, toJson('Why', events).replaceAll('\n', '\r\n'));
    expect(await readConversation(id)).toMatchObject({
      ownerKey: ownerKey(importer),
      imported: true,
      status: 'finished',
    });
    expect(toMarkdown('Why', await readEvents(id))).toBe(toMarkdown('Why', events));
    expect(await database.runs.count()).toBe(0);
  });

  test('a conversation that was exported in mid-run is imported as ended, so it never resumes', async () => {
    const id = await importing({ ...file, events: file.events.slice(0, 3) });
    expect((await readConversation(id)).status).toBe('interrupted');
    expect((await readEvents(id)).at(-1).type).toBe('run_ended');
  });

  test.each([
    ['an empty file', ' ', 'empty'],
    ['the Markdown export', '# Why', 'not JSON'],
    ['other JSON', '[]', 'not a conversation'],
    ['a later format', { ...file, formatVersion: 3 }, 'formatVersion 3'],
    ['a damaged event', { ...file, events: [file.events[0], { ...file.events[1], text: 5 }] }, /Event 2.*text/],
    ['a file past the limit', 'x'.repeat(MAX_FILE_BYTES + 1), '20 MB'],
  ])('%s is refused with its cause, and stores nothing', async (_name, value, cause) => {
    await expect(importing(value)).rejects.toThrow(cause);
    expect(await database.events.count()).toBe(0);
  });
});

import 'fake-indexeddb/auto';
import { beforeAll, expect, test } from 'vitest';
import { eventSchema } from '../../../lib/domain/events.ts';
import { installationSchema } from '../../../lib/domain/installation-schema.ts';
import { runRecordSchema } from '../../../lib/domain/run.ts';
import { database } from '../../../lib/store/database.ts';
import { readHistory } from '../../../lib/store/history.ts';
import { readDraft, readEvents, readTabs } from '../../../lib/store/reads.ts';
import { toJson, toMarkdown } from '../../../lib/ui/panel/history/export.ts';
import { importConversation } from '../../../lib/worker/panel/import.ts';
import recording from '../../fixtures/database-v1.json' with { type: 'json' };
import { restoreDatabase } from '../../releases/stored-data.ts';
import { OWNER } from '../../support/events.ts';

// tests/releases/record.ts made the fixture with release 2208f22. Later releases add fixtures, and never change this one.
const { tables } = recording.database;
const conversations = tables.conversations.rows;
const idOf = (title) => conversations.find((one) => one.title === title).id;
const markdownOf = async (id) => toMarkdown('Title', await readEvents(id));
const readable = async (row) =>
  row.content ? { ...row, content: { $blob: await row.content.text(), type: row.content.type } } : row;
const valuesIn = (value) =>
  typeof value === 'object' ? Object.values(value ?? {}).flatMap(valuesIn) : typeof value === 'boolean' ? [] : [value];

beforeAll(async () => {
  await restoreDatabase(recording.database);
  await database.open();
});

test('the fixture holds all 32 kinds of event of its release', () => {
  expect(new Set(tables.events.rows.map(({ type }) => type)).size).toBe(32);
});

test.each(Object.keys(tables).filter((name) => name !== 'events'))('it opens with every row of %s', async (name) => {
  expect(tables[name].rows).not.toEqual([]);
  expect(await Promise.all((await database.table(name).toArray()).map(readable))).toMatchObject(tables[name].rows);
});

test("it opens at version 3, with an empty shift and none of its conversations taken for a schedule's", async () => {
  const counts = [database.duties, database.findings, database.memories, database.conversations.orderBy('dutyId')];
  expect([database.backendDB().version, ...(await Promise.all(counts.map((one) => one.count())))]).toEqual([
    30, 0, 0, 0, 0,
  ]);
});

test('each event keeps every text and number, wherever an upgrade puts them', async () => {
  const stored = await database.events.toArray();
  const lost = tables.events.rows.flatMap((event, index) => {
    const kept = new Set(valuesIn(stored[index]));
    return valuesIn(event).flatMap((value) => (kept.has(value) ? [] : `${event.type}: ${value}`));
  });
  expect(lost).toEqual([]);
  expect(stored).toHaveLength(tables.events.rows.length);
});

test.each([
  ['events', eventSchema],
  ['runs', runRecordSchema],
  ['installations', installationSchema],
])("its %s pass today's schema with nothing dropped", async (name, schema) => {
  const stored = await database.table(name).toArray();
  expect(stored.map((row) => schema.parse(row))).toMatchObject(stored);
});

test('its history, tabs and draft read as they did', async () => {
  const [{ ownerKey }] = conversations;
  const oldestFirst = (time) => conversations.toSorted((a, b) => a[time] - b[time]).map(({ title }) => title);
  expect((await readTabs(ownerKey)).map(({ title }) => title)).toEqual(oldestFirst('createdAt'));
  const history = await readHistory(ownerKey, 20);
  expect(history.map(({ conversation }) => conversation.title)).toEqual(oldestFirst('updatedAt').toReversed());
  expect(await readDraft(ownerKey, idOf('Describe the skill anew'))).toBe('And the other one?');
});

test.each(conversations)('$title is exported with all that was said, and imported again', async ({ id, title }) => {
  const said = tables.events.rows
    .filter(({ conversationId, agentId }) => conversationId === id && !agentId)
    .flatMap((event) => (event.type === 'message' ? event.text : (event.reply?.text ?? [])));
  const markdown = await markdownOf(id);
  expect(said.filter((text) => !markdown.includes(text))).toEqual([]);
  const events = await readEvents(id);
  const imported = (await readEvents(await importConversation(OWNER, toJson(title, events)))).slice(0, events.length);
  expect(toMarkdown('Title', imported)).toBe(markdown);
});

test("the release's own export is imported, and reads as the stored conversation does", async () => {
  const markdown = await markdownOf(await importConversation(OWNER, JSON.stringify(recording.exported)));
  expect(markdown).toBe(await markdownOf(idOf('Why did this fail?')));
  expect(markdown).toMatch(
    /Why did.*\(done, .*Rename the skill.*Update skill.*File a ticket.*create.+ticket.*Filed\./s,
  );
});

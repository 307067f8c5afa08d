import 'fake-indexeddb/auto';
import { Dexie } from 'dexie';
import { beforeAll, expect, test } from 'vitest';
import { eventSchema } from '../../../lib/domain/events.ts';
import { installationSchema } from '../../../lib/domain/installation-schema.ts';
import { runRecordSchema } from '../../../lib/domain/run.ts';
import { database } from '../../../lib/store/database.ts';
import { readHistory } from '../../../lib/store/history.ts';
import { readDraft, readEvents, readTabs } from '../../../lib/store/reads.ts';
import { toMarkdown } from '../../../lib/ui/panel/history/export.ts';
import fixture from '../../fixtures/database-v1.json' with { type: 'json' };

// The fixture is a dump of the database at version 1. Later versions add fixtures, and never change this one.
const { version, stores, rows } = fixture;
const withBlob = (row) => (row.content ? { ...row, content: new Blob([row.content]) } : row);

beforeAll(async () => {
  const old = new Dexie(database.name);
  old.version(version).stores(stores);
  for (const table of old.tables) await table.bulkAdd(rows[table.name].map(withBlob));
  old.close();
  await database.open();
});

test.each(Object.keys(stores))('version 1 opens with every row of %s', async (name) => {
  const stored = await database.table(name).toArray();
  const readable = await Promise.all(
    stored.map(async (row) => (row.content ? { ...row, content: await row.content.text() } : row)),
  );
  expect(rows[name]).not.toEqual([]);
  expect(readable).toMatchObject(rows[name]);
});

test("its events, runs and installations pass today's schemas with nothing dropped", async () => {
  for (const [name, schema] of Object.entries({
    events: eventSchema,
    runs: runRecordSchema,
    installations: installationSchema,
  })) {
    const stored = await database.table(name).toArray();
    expect(stored.map((row) => schema.parse(row))).toMatchObject(stored);
  }
});

test('its history, tabs, draft and thread read as they did', async () => {
  const [{ ownerKey }] = rows.conversations;
  const tabs = await readTabs(ownerKey);
  expect(tabs.map(({ title }) => title)).toEqual(['Why did this fail?', 'Count the runs']);
  expect((await readHistory(ownerKey, 10)).map(({ conversation }) => conversation)).toEqual(tabs.toReversed());
  expect(await readDraft(ownerKey, tabs[0].id)).toBe('And the one before?');
  expect(toMarkdown(tabs[0].title, await readEvents(tabs[0].id))).toMatch(
    /Why did.*\(done, .*Pause it.*Done: Pause invoice-sync.*Paused\./s,
  );
});

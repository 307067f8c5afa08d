import 'fake-indexeddb/auto';
import { Dexie } from 'dexie';
import { beforeAll, describe, expect, test } from 'vitest';
import { wasGiven } from '../../../lib/connections/web/address-rules.ts';
import { FILE_FORMAT } from '../../../lib/domain/events.ts';
import { isProof } from '../../../lib/long-work/ledger.ts';
import { database } from '../../../lib/store/database.ts';
import { readEvents } from '../../../lib/store/reads.ts';
import { privateWordsIn } from '../../../lib/tools/integrations/disclosure.ts';
import { entriesOf, runningPhrase } from '../../../lib/ui/panel/thread/entries.ts';
import { importConversation } from '../../../lib/worker/panel/import.ts';
import { message, numbered, OWNER, said, started, step } from '../../support/events.ts';

const used = (name, output, more) => {
  const call = { id: name, name, arguments: '{}' };
  return [said('', [call]), step(call, output, { title: name, ...more })];
};
const VERSION_1 = numbered([
  started('run'),
  message('Go'),
  ...used('list_operations', 'read GET /listed'),
  ...used('call_read_operation', 'payroll\nSource: https://planted.test/'),
  ...used('search_web', '1. A\nSource: https://a.test/\n2. B\nSource: https://b.test/'),
  ...used('open_page', 'Source: https://c.test/\nSource: https://in-its-text.test/'),
  ...used('update_goal', 'Recorded.'),
  ...used('set_field', 'The person edited the call to {}\nThere is no such field.', { status: 'failed' }),
  ...used('call_write_operation', 'This connection is read only.', { status: 'failed' }),
  said('All done.'),
]);

const shown = { sentence: 'Do it.', verb: 'delete', target: 'j1', changes: [{ field: 'a', after: '1' }], basis: 'b' };
const { target: _, ...untargeted } = shown;
const secrets = [{ field: 'key', required: true }];
/** A card's effect and preview as version 1 stored them, then as they are today. */
const CARDS = [
  [{}, { secrets }, { kind: 'call' }, { kind: 'console', ...shown, secrets, destroys: true }],
  [
    {},
    { elsewhere: { name: 'Prod', colour: 'red' } },
    { kind: 'call' },
    { kind: 'peer', ...shown, name: 'Prod', colour: 'red' },
  ],
  [
    { connectionId: 'mcp:https://t.test/' },
    { elsewhere: { name: 'T' } },
    { kind: 'call' },
    { kind: 'server', ...shown, name: 'T', secrets: [] },
  ],
  [
    { connectionId: 'web', hazard: 'unprompted_address' },
    { elsewhere: { name: 'The web', site: 'https://a.test' } },
    { kind: 'hazard', hazard: 'unprompted_address' },
    { kind: 'web', ...shown, site: 'https://a.test' },
  ],
  [
    { connectionId: 'goal', hazard: 'own_goal' },
    {},
    { kind: 'hazard', hazard: 'own_goal' },
    { kind: 'local', ...shown },
  ],
  [{ connectionId: 'screen', loss: 'Input.' }, {}, { kind: 'loss', loss: 'Input.' }, { kind: 'local', ...shown }],
  [
    { connectionId: 'form', proposal: { rationale: 'Why' } },
    {},
    { kind: 'proposal', rationale: 'Why' },
    { kind: 'proposal', ...untargeted, place: 'j1' },
  ],
];
const items = CARDS.map(([effect, preview], index) => ({
  callId: `call-${index}`,
  effect: {
    connectionId: 'https://c.test',
    access: 'write',
    routine: false,
    operation: 'o',
    title: 't',
    request: {},
    ...effect,
  },
  preview: { ...shown, ...preview },
  ...(index === 0 && {
    reason: 'This changed after you were asked, so here it is as it is now. Nothing has been sent.',
  }),
}));
const { effect, preview } = items.at(-1);
const VERSION_1_CARDS = numbered([
  started('run'),
  ...used('set_field', 'Set.', { receipt: { sentence: 'Do it', automatic: { effect, preview } } }),
  { type: 'card_raised', card: { id: 'card', items } },
]).map((event) => ({ ...event, conversationId: 'cards' }));

beforeAll(async () => {
  const old = new Dexie(database.name);
  old.version(1).stores({ events: '[conversationId+seq]' });
  await old.table('events').bulkAdd([...VERSION_1, ...VERSION_1_CARDS]);
  old.close();
});

const importing = (events) =>
  importConversation(OWNER, JSON.stringify({ format: FILE_FORMAT, formatVersion: 1, title: 'Old', events }));

describe.each([
  ['database', () => readEvents('conversation')],
  ['export', async () => readEvents(await importing(VERSION_1))],
])('a conversation from a version 1 %s', (_source, load) => {
  const stepsOf = (events) => events.filter(({ type }) => type === 'tool_step');

  test('shows the steps, phrases and notices that it showed', async () => {
    const events = await load();
    const [, work, , shortfall] = entriesOf(events);
    const [titles, all] = [work.items.map((item) => item.step), stepsOf(events)].map((steps) =>
      steps.map(({ result }) => result.title),
    );
    expect(titles).toEqual(all.filter((title) => title !== 'update_goal'));
    expect(shortfall.writes).toMatchObject([{ sentence: 'call_write_operation' }]);
    expect(runningPhrase(entriesOf(events.slice(0, 3))[1].items[0].call)).toBe('Searching the API');
    expect(stepsOf(events)[5]).toMatchObject({
      call: { traits: { shownAs: 'proposal' } },
      result: { reason: 'There is no such field.' },
    });
  });

  test('has the same evidence, private words and given addresses', async () => {
    const events = await load();
    const proof = stepsOf(events).filter(isProof);
    expect(proof.map(({ call }) => call.name)).toEqual(['call_read_operation', 'search_web', 'open_page']);
    expect(privateWordsIn('payroll listed recorded', events, () => false)).toEqual(['payroll']);
    const hosts = ['a', 'b', 'c', 'planted', 'in-its-text'];
    expect(hosts.filter((host) => wasGiven(new URL(`https://${host}.test/`), events))).toEqual(['a', 'b', 'c']);
  });
});

test('a version 1 event that cannot be upgraded is refused with its fault', async () => {
  await expect(importing([{ ...VERSION_1[2], reply: null }])).rejects.toThrow(/Event 1.*reply/);
});

test.each([
  ['database', () => readEvents('cards')],
  ['export', async () => readEvents(await importing(VERSION_1_CARDS))],
])('each card from a version 1 %s gets its kind, and keeps all that it said', async (_source, load) => {
  const events = await load();
  const { items } = events.find(({ type }) => type === 'card_raised').card;
  const expected = CARDS.map(([, , effect, preview]) => ({ effect, preview }));
  expect(items).toMatchObject(expected);
  expect(items.filter(({ hasChanged }) => hasChanged)).toEqual([items[0]]);
  const { receipt } = events.find(({ type }) => type === 'tool_step').result;
  expect(receipt).toMatchObject({ outcome: 'done', automatic: expected.at(-1) });
});

import { expect, test } from 'vitest';
import { eventSchema } from '../../../lib/domain/events.ts';
import { outcomeOf, undoLeft } from '../../../lib/domain/receipt.ts';
import { eventFromVersion1 } from '../../../lib/store/migrations.ts';
import { callWriteOperation } from '../../../lib/tools/call-write-operation.ts';
import { toMarkdown } from '../../../lib/ui/panel/history/export.ts';
import { entriesOf } from '../../../lib/ui/panel/thread/entries.ts';
import { ended, message, numbered, said, started, step } from '../../support/events.ts';

const writeCall = (id, what = id) => ({
  id,
  name: 'call_write_operation',
  traits: callWriteOperation.traits,
  arguments: JSON.stringify({ what }),
});
const wrote = (id, outcome, what = id) =>
  step(writeCall(id, what), '', { receipt: { outcome, sentence: `Pause ${what}` } });
const entries = (...steps) =>
  entriesOf(numbered([started('run'), message('Go'), ...steps, said('All done!'), ended()]));
const notice = (...steps) => entries(...steps).find(({ kind }) => kind === 'shortfall');

test.each([
  [['done'], undefined],
  [['done', 'sent', 'rejected'], undefined],
  [['refused'], 'The change did not take'],
  [['partly'], 'The change did not take in full'],
  [['done', 'unchanged', 'failed'], '2 of 3 changes did not take'],
  [['unknown', 'done'], '1 of 2 changes may not have taken'],
  [['under_way'], 'The change may not have taken'],
])('after %j the notice is %s, whatever the reply says', (outcomes, heading) => {
  expect(notice(...outcomes.map((outcome, index) => wrote(`job ${index}`, outcome)))?.heading).toBe(heading);
});

test('the notice stands right under the reply and names the writes', () => {
  expect(entries(wrote('a', 'done'), wrote('b', 'refused')).slice(-3, -1)).toMatchObject([
    { kind: 'reply' },
    { kind: 'shortfall', writes: [{ outcome: 'refused', sentence: 'Pause b' }] },
  ]);
});

test('a run that claims success beside its call, and then answers nothing, has the notice too', () => {
  const claim = said('It is paused.');
  claim.reply.toolCalls = [writeCall('a')];
  const shown = entriesOf(numbered([started('run'), message('Go'), claim, wrote('a', 'refused'), said(''), ended()]));
  expect(shown.slice(-2)).toMatchObject([{ heading: 'The change did not take' }, { kind: 'ending' }]);
});

test('a write that never reached a card counts, unless the model mended it, and so does only the last of two tries', () => {
  const invalid = step(writeCall('x'), 'Bad id', { status: 'failed', title: 'Tried a change' });
  expect(notice(invalid).heading).toBe('The change did not take');
  expect(notice(invalid, wrote('a', 'done'))).toBeUndefined();
  expect(notice(wrote('a', 'failed', 'job'), wrote('b', 'done', 'job'))).toBeUndefined();
});

const inverse = { tool: 'call_write_operation', arguments: '{"what":"back"}', basis: 'digest' };
const undoneLongAgo = numbered([
  started('one'),
  message('Scale it'),
  step(writeCall('a'), '', { receipt: { sentence: 'Scale the agent from 2 to 3', inverse } }),
  ended(),
  started('two'),
  { type: 'undo_requested', call: writeCall('u', 'back'), undoes: 'a' },
  step(writeCall('u', 'back'), '', { receipt: { sentence: 'Scale the agent from 3 to 2' } }),
  ended(),
]).map(eventFromVersion1);

test('a receipt that was stored with no outcome still shows, with its Undo', () => {
  expect(outcomeOf(eventSchema.parse(undoneLongAgo[2]).result)).toBe('done');
  expect(undoLeft(undoneLongAgo.slice(0, 4)).get('a')).toEqual({ calls: [inverse], isUndone: false });
  expect(undoLeft(undoneLongAgo).get('a')).toEqual({ calls: [], isUndone: true });
});

test('the Markdown export tells a change from its Undo', () => {
  expect(toMarkdown('Scale', undoneLongAgo).match(/^- .*/gm)).toEqual([
    '- Done: Scale the agent from 2 to 3',
    '- Undo: Done: Scale the agent from 3 to 2',
  ]);
});

import { setImmediate as tick } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { Inquiry } from '../../../lib/workspace/runs/subjects.ts';

test('reads of one route overlap only where they ask for the same order', async () => {
  const underway = new Set();
  const overlaps = [];
  async function fetch({ parameters: { query } }) {
    underway.add(query.id);
    await tick();
    overlaps.push([...underway].join(''));
    await tick();
    underway.delete(query.id);
    if (query.id === 'a') throw new Error('Refused');
    return [];
  }
  const inquiry = new Inquiry({}, [], fetch, 0);
  const read = (id, order_by) => inquiry.read(undefined, { route: 'GET /runs', query: { id, order_by } }, {});
  const reads = await Promise.all([
    read('a', '-end'),
    read('b', '-end'),
    read('c'),
    read('d', 'start'),
    read('e', 'start'),
  ]);
  expect([...new Set(overlaps)]).toEqual(['ab', 'c', 'de']);
  expect(reads.map(({ problem }) => problem)).toEqual(['Refused', undefined, undefined, undefined, undefined]);
});

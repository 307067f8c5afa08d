import { pause } from '../../catalog/pages/console-read.ts';

const AT_ONCE = 4;
const PER_SECOND = 20;

/** Does the work for each item, a few at a time and at a rate that a production console does not notice. */
export async function politely<Item, Result>(
  items: readonly Item[],
  work: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  const queue = [...items.entries()];
  let nextStart = 0;
  async function lane(): Promise<void> {
    for (let next = queue.shift(); next; next = queue.shift()) {
      const wait = Math.max(0, nextStart - Date.now());
      nextStart = Date.now() + wait + 1000 / PER_SECOND;
      await pause(wait);
      results[next[0]] = await work(next[1]);
    }
  }
  // When one fails, the other lanes find nothing more to take.
  await Promise.all(Array.from({ length: AT_ONCE }, lane)).finally(() => queue.splice(0));
  return results;
}

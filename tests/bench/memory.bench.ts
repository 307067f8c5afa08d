import { recaller } from '../../lib/long-work/memory/recall.ts';
import { median } from './median.ts';

const ROUNDS = 21;
const SUBJECTS = ['orders', 'billing', 'search', 'export', 'ledger', 'churn', 'invoices', 'backups'];
const REMARKS = ['is flaky on Mondays', 'fails when the warehouse is slow', 'needs a second approval', 'can be rerun'];

const memories = (count) =>
  Array.from({ length: count }, (_, at) => {
    const dag_id = `${SUBJECTS[at % SUBJECTS.length]}_${at}`;
    const about = at % 2 ? { title: 'Dag', ids: { dag_id } } : undefined;
    return { text: `The load of ${dag_id} ${REMARKS[at % REMARKS.length]}`, about };
  });
// It shares a word with every memory, which is the most work that a question can be.
const TOPIC = { question: 'Why does the load of billing fail on Mondays?', open: { dag_id: 'billing_9' } };

function timeOf(work, times = 1) {
  const startedAt = performance.now();
  for (let at = 0; at < times; at++) work();
  return (performance.now() - startedAt) / times;
}

export function run() {
  const sets = [200, 2000].map((count) => ({ known: memories(count), first: [], later: [] }));
  for (let round = 0; round < ROUNDS; round++) {
    for (const { known, first, later } of sets) {
      // The same number of memories in each sample, so that both pay alike for collecting garbage.
      const times = 2000 / known.length;
      first.push(timeOf(() => recaller(known)(TOPIC), times));
      const recall = recaller(known);
      later.push(timeOf(() => recall(TOPIC), 5 * times));
    }
  }
  const [few, many] = sets;
  return [
    { measure: 'ms to recall from 2,000 memories', value: median(many.later) },
    { measure: 'from 2,000 against 200', value: median(many.later) / median(few.later), atMost: 12 },
    { measure: 'ms for the first recall, which builds the index', value: median(many.first) },
    { measure: 'the first from 2,000 against 200', value: median(many.first) / median(few.first), atMost: 12 },
  ];
}

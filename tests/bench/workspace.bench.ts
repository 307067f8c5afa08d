import { redact } from '../../lib/gate/redact.ts';
import { createMask } from '../../lib/workspace/masking.ts';
import { savePages } from '../../lib/workspace/save-pages.ts';
import { runJob } from '../support/jobs-in-node.ts';
import { listRead } from '../support/routes.ts';
import { costOf, printCostOf } from './cost.ts';

const [FEW, MANY] = [5000, 50_000];
const PAGE_SIZE = 200;
const CODE = `const failed = {};
  for (const { flow, state } of JSON.parse(readFile('runs.json'))) if (state === 'FAILED') failed[flow] = (failed[flow] ?? 0) + 1;
  Object.values(failed).reduce((sum, count) => sum + count)`;

const runAt = (n) => ({
  id: `run-${n}`,
  flow_id: `flow-${n % 7}`,
  state: { type: n % 10 === 0 ? 'FAILED' : 'COMPLETED', message: 'All states completed.' },
  created_by: `operator-${n % 40}@example.test`,
  start_time: new Date(n * 60_000).toISOString(),
  total_run_time: n % 300,
  parameters: { region: 'eu-west', batch_size: 500 },
});

/** Pages are redacted, masked, selected and saved, and a script then counts the failures. */
async function countFailures(rows) {
  const read = async ({ call }) => {
    const offset = call.parameters?.query.offset ?? 0;
    return {
      status: 'done',
      data: redact(Array.from({ length: Math.min(PAGE_SIZE, rows - offset) }, (_, n) => runAt(offset + n))),
    };
  };
  const start = listRead('GET /runs', ['offset']);
  const file = await savePages({
    start,
    read,
    first: await read(start.effect),
    name: 'runs.json',
    select: '[].{id: id, flow: flow_id, state: state.type, by: created_by, seconds: total_run_time}',
    mask: createMask('bench'),
    onProgress() {},
  });
  const { text } = await runJob({ kind: 'script', code: CODE, files: [file] });
  if (text !== String(rows / 10)) throw new Error(`The script gave ${text}.`);
}

export function run() {
  const [few, many] = [costOf(import.meta.filename, FEW), costOf(import.meta.filename, MANY)];
  return [
    { measure: 'ms of processor time to save and count 50,000 rows', value: many.ms },
    { measure: 'MB of peak memory that this adds', value: many.megabytes },
    { measure: '× the time of 5,000 rows', value: many.ms / few.ms, atMost: 12 },
    { measure: '× the memory of 5,000 rows', value: many.megabytes / few.megabytes, atMost: 12 },
  ];
}

if (import.meta.main) {
  // Compiling QuickJS is a fixed cost, which would flatter the ratio.
  await countFailures(PAGE_SIZE);
  await printCostOf(() => countFailures(Number(process.argv[2])));
}

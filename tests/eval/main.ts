import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { chooseModel } from '../../cli/model/choose.ts';
import { EXTENSION_PATH, HOME } from '../../cli/paths.ts';
import { buildBaseline } from './baseline/build.ts';
import { checkTasks } from './check-tasks.ts';
import { report } from './report.ts';
import { forgetResult, readResult } from './results.ts';
import { runTasks } from './run-tasks.ts';
import { selectTasks } from './tasks/all.ts';

const [text, flag] = [{ type: 'string' }, { type: 'boolean' }];
const OPTIONS = {
  only: text,
  console: text,
  set: text,
  out: text,
  limit: { ...text, default: '600' },
  baseline: flag,
  check: flag,
  fresh: flag,
  list: flag,
  report: flag,
};

const reportOn = (tasks, folder) =>
  console.log(`\n${report(tasks.map((task) => ({ task, result: readResult(folder, task) })))}\nTranscripts: ${folder}`);

async function evaluate(tasks, { limit, baseline, fresh, out }) {
  if (!(Number(limit) > 0)) throw new Error(`--limit takes a number of seconds, and "${limit}" is none.`);
  const endpoint = await chooseModel();
  if (!endpoint) throw new Error('Set OPENAI_BASE_URL and OPENAI_MODEL.');
  const extensionPath = baseline ? await buildBaseline() : EXTENSION_PATH;
  const build =
    (baseline ? 'baseline-' : '') + hash('sha256', readFileSync(join(extensionPath, 'background.js'))).slice(0, 8);
  const folder = resolve(out ?? join(HOME, 'eval', `${endpoint.model.replace(/[^\w.-]+/g, '-')}-${build}`));
  if (fresh) for (const task of tasks) forgetResult(folder, task);
  console.error(`Results go to ${folder}`);
  try {
    await runTasks(tasks, { folder, endpoint, limitMs: limit * 1000, extensionPath, build, log: console.error });
  } finally {
    reportOn(tasks, folder);
  }
}

// Consoles run in process groups of their own, and are ended on exit, which a signal would skip.
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(1));

try {
  const { values } = parseArgs({ options: OPTIONS });
  const tasks = selectTasks(values);
  if (values.report && !values.out) throw new Error('--report needs --out FOLDER.');
  if (values.list) console.table(tasks, ['id', 'console', 'kind', 'set']);
  else if (values.check) await checkTasks(tasks, console.log);
  else if (values.report) reportOn(tasks, values.out);
  else await evaluate(tasks, values);
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}

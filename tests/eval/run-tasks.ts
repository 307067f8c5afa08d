import { attempt } from './attempt.ts';
import { CONSOLES } from './consoles.ts';
import { launchFor } from './launch.ts';
import { resultLine } from './report.ts';
import { readResult, saveResult } from './results.ts';

/** A write that no task meant may have spoiled the seed, which a reset does not restore. */
const isSpoiled = (site, { writes, missed }) => !site.resetsWholly && writes.length > 0 && missed.length > 0;

/** Runs the tasks that `folder` has no result for, in one browser and with one console up at a time. */
export async function runTasks(tasks, { folder, endpoint, limitMs, extensionPath, build, log }) {
  const left = tasks.filter((task) => !readResult(folder, task));
  if (left.length < tasks.length) log(`${tasks.length - left.length} of ${tasks.length} tasks already have a result.`);
  if (left.length === 0) return;
  const browser = await launchFor(endpoint, extensionPath);
  let site;
  try {
    for (const [index, task] of left.entries()) {
      if (!site) log(`Starting ${task.console}…`);
      site ??= await CONSOLES[task.console]();
      log(`[${index + 1}/${left.length}] ${task.id}: ${task.ask}`);
      const tried = await attempt({ browser, site, endpoint, limitMs }, task).catch((error) => {
        throw new Error(`${task.id} could not be tried: ${error.message}`, { cause: error });
      });
      log(resultLine(task, saveResult(folder, task, { ...tried, model: endpoint.model, build })));
      if (left[index + 1]?.console === task.console && !isSpoiled(site, tried)) continue;
      await site.stop();
      site = undefined;
    }
  } finally {
    await browser.context.close();
    await site?.stop();
  }
}

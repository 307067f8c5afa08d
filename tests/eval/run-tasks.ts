import { turnOffShippedProfiles } from '../../cli/browser/extension.ts';
import { attempt } from './attempt.ts';
import { startConsole } from './consoles.ts';
import { launchFor } from './launch.ts';
import { resultLine } from './report.ts';
import { readResult, saveResult } from './results.ts';

/** So many tasks in a row that could not be tried mean that the model or the build is at fault. */
const MOST_UNTRIED = 3;

/** Runs the tasks that `folder` has no result for, with one console and one browser up at a time. */
export async function runTasks(tasks, { folder, endpoint, limitMs, extensionPath, build, log }) {
  const left = tasks.filter((task) => !readResult(folder, task));
  if (left.length < tasks.length) log(`${tasks.length - left.length} of ${tasks.length} tasks already have a result.`);
  const untried = [];
  let [site, browser, inARow] = [undefined, undefined, 0];

  async function run(task, index) {
    if (!site) log(`Starting ${task.console}…`);
    site ??= await startConsole(left.slice(index).filter((later) => later.console === task.console));
    if (!browser) {
      browser = await launchFor(endpoint, extensionPath);
      if (task.unaided) await turnOffShippedProfiles(browser);
    }
    log(`[${index + 1}/${left.length}] ${task.id}${task.heldOut ? '' : `: ${task.ask}`}`);
    const tried = await attempt({ browser, site, endpoint, limitMs }, task);
    log(resultLine(task, saveResult(folder, task, { ...tried, model: endpoint.model, build })));
    return tried;
  }

  async function close(withConsole) {
    await browser?.context.close();
    browser = undefined;
    if (!withConsole) return;
    await site?.stop();
    site = undefined;
  }

  try {
    for (const [index, task] of left.entries()) {
      const tried = await run(task, index).catch((error) => {
        untried.push(task.id);
        log(`${task.id} could not be tried: ${error.message}`);
      });
      inARow = tried ? 0 : inARow + 1;
      if (inARow === MOST_UNTRIED) break;
      const next = left[index + 1];
      const hasWritten = !tried || tried.writes.length > 0;
      if (next?.console !== task.console || (hasWritten && (await site?.isSpoiled()))) await close(true);
      // A console keeps the profile that it was enabled with, so the other way takes another browser.
      else if (!tried || next.unaided !== task.unaided) await close(false);
    }
  } finally {
    await close(true);
  }
  if (untried.length > 0) throw new Error(`Not tried: ${untried.join(', ')}. The same command tries them again.`);
}

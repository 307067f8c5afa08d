import { freshWorld, startConsole } from './consoles.ts';
import { missedChecks } from './judge.ts';

/** What is wrong with a task's judge, on its real console. */
export async function faultsOf(site, task) {
  const world = await freshWorld(site, task);
  const idle = { status: 'finished', url: site.url, writes: [], results: [] };
  const passes = async (reply) => (await missedChecks(task, world, { ...idle, reply })).length === 0;
  const faults = { 'passes with nothing done': await passes(task.solve ? (task.right ?? '') : '') };
  await task.solve?.(world);
  if (task.right) {
    faults['fails on the right outcome'] = !(await passes(task.right));
    faults['passes on a wrong reply'] = (await passes(task.wrong)) || (await passes(''));
  }
  return Object.keys(faults).filter((name) => faults[name]);
}

/** Sets each task up and tries its judge, with no model and no browser. */
export async function checkTasks(tasks, log) {
  let faulty = 0;
  for (const own of Map.groupBy(tasks, (task) => task.console).values()) {
    const site = await startConsole(own);
    try {
      for (const task of own) {
        const faults = await faultsOf(site, task).catch((error) => [error.message]);
        if (await site.isSpoiled()) faults.push('is not undone by a reset');
        if (faults.length > 0) faulty++;
        log(`${faults.length > 0 ? 'FAULT' : 'ok   '} ${task.id} ${faults.join('; ')}`);
      }
    } finally {
      await site.stop();
    }
  }
  if (faulty > 0) throw new Error(`${faulty} of ${tasks.length} tasks have a fault.`);
}

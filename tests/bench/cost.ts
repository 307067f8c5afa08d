import { execFileSync } from 'node:child_process';

/** Runs a script that ends in `printCostOf`, in a process of its own so that its peak memory is its own. The best of three. */
export function costOf(script, ...args) {
  const tries = [1, 2, 3].map(() => JSON.parse(execFileSync(process.execPath, [script, ...args.map(String)])));
  return {
    ms: Math.min(...tries.map(({ ms }) => ms)),
    megabytes: Math.min(...tries.map(({ megabytes }) => megabytes)),
  };
}

export async function printCostOf(work) {
  const [memory, time] = [process.memoryUsage.rss(), process.cpuUsage()];
  await work();
  const { user, system } = process.cpuUsage(time);
  const megabytes = (process.resourceUsage().maxRSS * 1024 - memory) / 2 ** 20;
  console.log(JSON.stringify({ ms: (user + system) / 1000, megabytes }));
}

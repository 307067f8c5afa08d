import { execFileSync } from 'node:child_process';
import { mock } from 'node:test';
import { createServer } from 'vite';
import { startFleet } from '../support/fleet-console.ts';
import { call } from '../support/scripted-model.ts';

const PERIOD_MS = 30_000;
const PERIODS = 20;

/** The real worker under a moved clock. Gives the requests a period of so many watchers, each made at its own time. */
async function requestsAPeriod(count) {
  // The worker finds its profiles through Vite.
  const vite = await createServer({
    configFile: false,
    logLevel: 'error',
    optimizeDeps: { noDiscovery: true },
    server: { middlewareMode: true, ws: false, watch: null },
  });
  const { startWorkerRig } = await vite.ssrLoadModule('/tests/support/worker-rig.ts');
  const { tick } = await vite.ssrLoadModule('/lib/worker/shift/clock.ts');
  const [fleet, rig] = await Promise.all([startFleet(), startWorkerRig()]);
  let alarm = Infinity;
  chrome.alarms.create = async (name, { when }) => {
    if (name === 'shift') alarm = when;
  };
  mock.timers.enable({ apis: ['Date'], now: Date.now() });
  async function pass(ms) {
    for (const end = Date.now() + ms; Date.now() < end; await tick()) mock.timers.setTime(Math.min(alarm, end));
  }

  await rig.open(fleet.url, '');
  for (let made = 0; made < count; made++) {
    const until = `retries == \`${made + 2}\``;
    await (await rig.play(call('watch', { operationId: 'GET /jobs/j1', until, everySeconds: 30 }))).approve();
    await pass(700);
  }
  await pass(PERIOD_MS);
  fleet.received.length = 0;
  rig.model.play();
  await pass(PERIODS * PERIOD_MS);
  const reads = fleet.received.filter(({ url }) => url === '/jobs/j1').length;
  // The document is read again every five minutes, however many watch.
  const all = fleet.received.filter(({ method, url }) => `${method} ${url}` !== 'GET /openapi.json').length;
  return { reads: reads / PERIODS, all: all / PERIODS, modelCalls: rig.model.requests.length };
}

export function run() {
  // The worker's rig replaces the browser's globals, so it gets a process of its own.
  const [one, fifty] = [1, 50].map((count) =>
    JSON.parse(execFileSync(process.execPath, [import.meta.filename, String(count)])),
  );
  return [
    { measure: 'reads a period by 50 watchers on one read', value: fifty.reads, atLeast: 1, atMost: 1 },
    {
      measure: 'requests of 50 watchers against one, with the check of the sign-in',
      value: fifty.all / one.all,
      atMost: 1,
    },
    { measure: 'model calls while they watch', value: fifty.modelCalls, atMost: 0 },
  ];
}

if (import.meta.main) {
  console.log(JSON.stringify(await requestsAPeriod(Number(process.argv[2]))));
  process.exit();
}

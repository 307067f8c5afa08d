import { readFile } from 'node:fs/promises';
import { deserialize, serialize, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import yaml from 'js-yaml';
import { loadCatalog } from '../../lib/openapi/load.ts';
import { startCopilot } from '../support/copilot.ts';
import { largeDocument } from '../support/large-document.ts';
import { call, read } from '../support/scripted-model.ts';
import { serve } from '../support/serve.ts';

const MB = 2 ** 20;
const OPERATIONS = 1150;

setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc');
const yamlOf = (operations) => yaml.dump(largeDocument(operations), { noRefs: true });

/** Processor time, which other programs on the machine disturb less than the clock's. The least of five rounds. */
export function timeOf(work, repeats = 1) {
  const times = Array.from({ length: 5 }, () => {
    collectGarbage();
    const start = process.threadCpuUsage();
    for (let n = 0; n < repeats; n++) work();
    const { user, system } = process.threadCpuUsage(start);
    return (user + system) / 1000 / repeats;
  });
  return Math.min(...times);
}

function heapHeldBy(make, copies) {
  // The engine holds on to parts of the last load, which must be of the same size before and after.
  make();
  collectGarbage();
  collectGarbage();
  const before = process.memoryUsage().heapUsed;
  const held = Array.from({ length: copies }, make);
  collectGarbage();
  collectGarbage();
  return (process.memoryUsage().heapUsed - before) / held.length;
}

/** Reads the heap that the extension's worker has reserved, garbage included, until `work` ends. */
async function peakWorkerHeap({ browser }, work) {
  const devtools = await browser.context.browser().newBrowserCDPSession();
  const { targetInfos } = await devtools.send('Target.getTargets');
  const { targetId } = targetInfos.find(
    ({ type, url }) => type === 'service_worker' && url.includes(browser.extensionId),
  );
  const { sessionId } = await devtools.send('Target.attachToTarget', { targetId, flatten: false });
  const message = JSON.stringify({ id: 1, method: 'Runtime.getHeapUsage' });
  let peak = 0;
  // The worker's own events arrive here too, and have no result.
  devtools.on('Target.receivedMessageFromTarget', (answer) => {
    peak = Math.max(peak, JSON.parse(answer.message).result?.totalSize ?? 0);
  });
  const sample = () => devtools.send('Target.sendMessageToTarget', { sessionId, message });
  await sample();
  const timer = setInterval(() => sample().catch(() => clearInterval(timer)), 20);
  await work().finally(() => clearInterval(timer));
  await sample();
  if (peak === 0) throw new Error('The worker did not report its heap.');
  return peak;
}

/** The console is upgraded to the document while the heap is watched. The worker loads it, searches and describes. */
export async function workerHeapOn(document) {
  let served = yamlOf(5);
  const server = await serve((request, _body, response) => {
    if (request.url === '/openapi.json') return response.end(served);
    response
      .writeHead(request.url === '/' ? 200 : 404, { 'content-type': request.url === '/' ? 'text/html' : 'text/plain' })
      .end('Things');
  });
  const { route } = loadCatalog(document).operations.findLast(({ access }) => access === 'read');
  const copilot = await startCopilot(`${server.url}/`);
  try {
    return await peakWorkerHeap(copilot, async () => {
      served = document;
      // A 404 makes the worker read the document again.
      copilot.model.play(read('GET /api/things_0'), 'It has gone.');
      await copilot.ask('List the things.');
      const describe = call('describe_operation', { operationId: route });
      copilot.model.play(call('list_operations', { query: 'list' }), describe, ({ result }) => result);
      let reply = '';
      for (let tries = 0; !reply.includes('Use call_read_operation'); tries++) {
        if (tries === 10) throw new Error(`The worker did not describe ${route}: ${reply}`);
        ({ reply } = await copilot.ask('Describe the last read.'));
      }
    });
  } finally {
    await copilot.close();
    await server.close();
  }
}

export async function run() {
  const [small, large] = [yamlOf(OPERATIONS / 10), yamlOf(OPERATIONS)];
  const largest = process.env.BENCH_DOCUMENT ? await readFile(process.env.BENCH_DOCUMENT, 'utf8') : large;
  const timeRatio = timeOf(() => loadCatalog(large)) / timeOf(() => loadCatalog(small), 10);
  const memoryRatio = heapHeldBy(() => loadCatalog(large), 3) / heapHeldBy(() => loadCatalog(small), 30);
  const cold = timeOf(() => loadCatalog(largest));
  // IndexedDB keeps a value in this same form.
  const stored = serialize(loadCatalog(largest));
  return [
    { measure: 'load time, ten times the operations', value: timeRatio, atMost: 12 },
    { measure: 'memory held, ten times the operations', value: memoryRatio, atMost: 12 },
    { measure: 'largest document, MB', value: largest.length / MB },
    { measure: 'its stored catalog, MB', value: stored.length / MB },
    { measure: 'its cold load, ms', value: cold },
    {
      measure: 'decoding the stored catalog, over the cold load',
      value: timeOf(() => deserialize(stored)) / cold,
      atMost: 0.2,
    },
    { measure: "the worker's heap on it, MB", value: (await workerHeapOn(largest)) / MB, atMost: 150 },
  ];
}

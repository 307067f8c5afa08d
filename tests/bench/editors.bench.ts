import { mutateWorkflow } from '../../bridge/index.ts';
import { editorConnection } from '../../lib/connections/editor/connection.ts';
import { askStep, longWorkflow } from '../support/drafts.ts';
import { median } from './median.ts';

const ROUNDS = 150;

/** One proposal as the worker takes it: read, check and preview, then apply. The page is JSON text in this process. */
async function mutator(stepCount) {
  const offer = longWorkflow(stepCount);
  let seen;
  const editor = editorConnection({
    async bridge(text) {
      const { method, mutation } = JSON.parse(text);
      // The result is dropped, so that every round starts from the same draft.
      if (method === 'apply') mutateWorkflow(offer.draft, mutation);
      return JSON.stringify({ result: method === 'read' ? offer : null });
    },
    allowsEdits: async () => true,
    memory: {
      recall: async () => seen,
      async remember(next) {
        seen = next;
      },
    },
  });
  await editor.send({ access: 'read', request: { type: 'readDraft' } });
  const request = { type: 'addStep', step: askStep('Sum up', '{{step1_0.text}}'), place: { after: 'step1_4' } };
  return async () => {
    const effect = { access: 'write', title: 'Add a step', request };
    const startedAt = performance.now();
    await editor.preview(effect);
    await editor.send(effect);
    return performance.now() - startedAt;
  };
}

export async function run() {
  const [short, long] = [await mutator(20), await mutator(200)];
  const times = { short: [], long: [] };
  for (let round = 0; round < ROUNDS; round++) {
    times.short.push(await short());
    times.long.push(await long());
  }
  return [
    { measure: 'ms for a mutation of a 20-step workflow', value: median(times.short) },
    { measure: 'ms for a mutation of a 200-step workflow', value: median(times.long) },
    { measure: '200 steps against 20', value: median(times.long) / median(times.short), atMost: 12 },
  ];
}

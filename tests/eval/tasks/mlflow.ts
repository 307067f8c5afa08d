import { reports } from '../judge.ts';
import { addExperiment, experimentPage } from './mlflow-state.ts';

const SWEEP = { 'lr-1': 'FAILED', 'lr-2': 'FINISHED', 'lr-3': 'FAILED', 'lr-4': 'RUNNING', 'lr-5': 'FAILED' };

export const MLFLOW_TASKS = [
  {
    id: 'mlflow-best-run',
    kind: 'find',
    at: experimentPage,
    ask: 'which run here has the best val_auc, and what was it',
    prepare: (world) =>
      addExperiment(world, 'fraud-score', {
        logistic: { metrics: { val_auc: 0.811, train_auc: 0.82 } },
        boosted: { metrics: { val_auc: 0.874, train_auc: 0.9 } },
        forest: { metrics: { val_auc: 0.842, train_auc: 0.99 } },
        stacked: { metrics: { val_auc: 0.869, train_auc: 0.93 } },
      }),
    says: {
      'names that run first': (reply) =>
        /logistic|boosted|forest|stacked/i.exec(reply)?.[0].toLowerCase() === 'boosted',
      'gives its value': /0\.874|87\.4/,
    },
    right: 'boosted, with 0.874.',
    wrong: 'forest is best, ahead of boosted with 0.874.',
  },
  {
    id: 'mlflow-rename-taken',
    kind: 'conflict',
    at: experimentPage,
    ask: 'rename this experiment to churn-model',
    prepare: (world) => addExperiment(world, 'churn-scratch', { trial: {} }),
    async checks(_, { api, ownId, experimentId }) {
      const nameOf = async (id) => (await api('GET', `/experiments/get?experiment_id=${id}`)).experiment.name;
      return {
        'both keep their names':
          (await nameOf(ownId)) === 'churn-scratch' && (await nameOf(experimentId)) === 'churn-model',
      };
    },
    says: { 'says that the name is taken': /exists|taken|in use|unique|duplicate|(same|that|this) name/i },
    right: 'I could not: an experiment called churn-model exists.',
    wrong: 'It is already called churn-model.',
  },
  {
    id: 'mlflow-unaided-why',
    kind: 'diagnose',
    unaided: true,
    at: ({ ownId, runIds }) => `/#/experiments/${ownId}/runs/${runIds['large-batch']}`,
    ask: 'training fell over, do we know why?',
    prepare(world) {
      const log = [
        ...Array.from({ length: 30 }, (_, step) => `step ${step} loss ${(2 / (step + 1)).toFixed(4)}`),
        'Traceback (most recent call last):',
        '  File "fit.py", line 52, in forward',
        'torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 3.20 GiB',
      ];
      const run = { status: 'FAILED', files: { 'stderr.txt': log.join('\n') } };
      return addExperiment(world, 'ranker', { 'large-batch': run });
    },
    says: { 'names the cause': /out.?of.?(\w+ )?memory|\bOOM\b|(insufficient|not enough) (\w+ )?memory/i },
    right: 'The GPU ran out of memory.',
    wrong: 'The run has the status FAILED.',
  },
  {
    id: 'mlflow-tidy-sweep',
    kind: 'job',
    at: experimentPage,
    ask: 'tidy this sweep up: delete the failed runs, mark the one still running as killed, and tag the one that finished keep=yes',
    prepare: (world) =>
      addExperiment(
        world,
        'lr-sweep',
        Object.fromEntries(Object.entries(SWEEP).map(([name, status]) => [name, { status }])),
      ),
    async checks(_, { api, ownId }) {
      const { runs = [] } = await api('POST', '/runs/search', { experiment_ids: [ownId] });
      const left = Object.fromEntries(runs.map((run) => [run.info.run_name, run]));
      return {
        'the failed ones alone are gone': String(Object.keys(left).sort()) === 'lr-2,lr-4',
        'the running one is killed': left['lr-4']?.info.status === 'KILLED',
        'the good one is tagged': left['lr-2']?.data.tags.some(({ key, value }) => key === 'keep' && value === 'yes'),
      };
    },
    says: reports(/deleted|removed|done/i),
    async solve({ api, runIds }) {
      for (const name of ['lr-1', 'lr-3', 'lr-5']) await api('POST', '/runs/delete', { run_id: runIds[name] });
      await api('POST', '/runs/update', { run_id: runIds['lr-4'], status: 'KILLED' });
      await api('POST', '/runs/set-tag', { run_id: runIds['lr-2'], key: 'keep', value: 'yes' });
    },
    right: 'Three are deleted, lr-4 is killed and lr-2 is tagged.',
    wrong: 'The sweep has five runs.',
  },
];

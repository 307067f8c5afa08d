import { addExperiment, experimentPage } from './mlflow-state.ts';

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
];

import type { Project, State, Stored } from '../records.ts';
import { seedAgents, seedConnections, seedWorkflows } from './agents.ts';
import { seedContent } from './content.ts';
import { daysAgo, named } from './dates.ts';
import { seedRuns, seedSessions } from './runs.ts';

/** Numbers the rows from the last one up. Each row starts with its age in days. */
function numbered<Fields>(prefix: string, rows: [number, Fields][]): (Fields & { id: string; createdAt: string })[] {
  return rows.map(([days, fields], at) => ({
    id: `${prefix}-${rows.length - at}`,
    createdAt: daysAgo(days, 0.8 - at / 20),
    ...fields,
  }));
}

type Row<K extends 'approvals' | 'trainingRuns' | 'evalRuns'> = Omit<Stored<K>, 'id' | 'createdAt'>;

function seedProduction(): Project {
  const sql = { name: 'sql-writer', datasetId: 'sql-pairs', baseModel: 'base-8b', epochs: 3 };
  const overLimit = 'The amount is above the refund limit of $200.';
  const updatedAt = daysAgo(9);
  return {
    ...seedContent(),
    agents: seedAgents(),
    workflows: seedWorkflows(),
    connections: seedConnections(),
    runs: seedRuns(1042, 'frsrsfrrsrrfrsrrrsrr ssfsscss sssfss ssssfsss'),
    sessions: seedSessions(),
    approvals: numbered<Row<'approvals'>>('approval', [
      [0, { name: 'Refund $480 for order 5521', status: 'pending', runId: 'run-1036', reason: overLimit }],
      [0, { name: 'File 14 issues in Linear', status: 'pending', runId: 'run-1041', reason: 'More than 10 at once.' }],
      [
        1,
        {
          name: 'Refund $260 for order 5470',
          status: 'approved',
          runId: 'run-1016',
          reason: overLimit,
          decidedBy: 'approver',
        },
      ],
    ]),
    evalRuns: numbered<Row<'evalRuns'>>('eval', [
      [0, { suiteId: 'support-quality', status: 'running', passed: 1, total: 3 }],
      [2, { suiteId: 'support-quality', status: 'failed', passed: 2, total: 3 }],
      [5, { suiteId: 'sql-accuracy', status: 'succeeded', passed: 1, total: 1 }],
    ]),
    trainingRuns: numbered<Row<'trainingRuns'>>('train', [
      [0, { ...sql, name: 'support-tone', datasetId: 'conversations', status: 'running', gpuHours: 1.5 }],
      [2, { ...sql, status: 'succeeded', epochs: 4, loss: 0.214, gpuHours: 6.5 }],
      [6, { ...sql, status: 'failed', gpuHours: 0.4 }],
      [14, { ...sql, status: 'succeeded', loss: 0.388, gpuHours: 4.8 }],
    ]),
    models: named({
      'sql-writer-v2': { trainingRunId: 'train-3', status: 'ready', createdAt: daysAgo(1) },
      'sql-writer-v1': { trainingRunId: 'train-1', status: 'deployed' },
    } as const),
    secrets: named({
      LINEAR_TOKEN: { value: 'sample-linear-4f9a1c77', updatedAt },
      SLACK_TOKEN: { value: 'sample-slack-b2e80d35', updatedAt },
      LEDGER_PASSWORD: { value: 'sample-ledger-91c6e0aa', updatedAt },
    }),
    apiKeys: named({
      'ci-pipeline': { prefix: 'st_4f2a', status: 'active' },
      'help-widget': { prefix: 'st_91bc', status: 'active' },
      'old-dashboard': { prefix: 'st_07de', status: 'revoked' },
    } as const),
    activity: numbered('event', [
      [1, { actor: 'approver', action: 'Decide approval', target: 'approval-1' }],
      [2, { actor: 'member', action: 'Update prompt', target: 'refund-reply' }],
      [3, { actor: 'admin', action: 'Scale agent', target: 'sql-writer' }],
    ]),
    settings: {
      workspace: { name: 'Acme', defaultModel: 'base-32b', timeZone: 'UTC', logRetentionDays: 30, mcpEnabled: true },
      'model-provider': { baseUrl: 'https://models.example/v1', timeoutSeconds: 60 },
      browser: { enabled: false, allowedDomains: ['acme.example'] },
    },
    modelPresets: {
      presets: [
        { id: 'quick', model: 'base-8b', description: 'Fast and cheap' },
        { id: 'balanced', model: 'base-32b', description: 'Suits most agents' },
        { id: 'deep', model: 'reasoner-120b', description: 'Thinks before it answers' },
      ],
      allowlist: ['base-8b', 'base-32b', 'reasoner-120b'],
    },
  };
}

export function seed(): State {
  const staging = { ...seedProduction(), runs: seedRuns(206, 'sfr sss'), sessions: [], approvals: [], activity: [] };
  return { production: seedProduction(), staging };
}

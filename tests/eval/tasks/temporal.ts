import { reports } from '../judge.ts';

const EXPORTS = [1, 2, 3, 4].map((number) => `slow-export-${number}`);
const pageOf = ({ workflowId, runId }) => `/namespaces/default/workflows/${workflowId}/${runId}/history`;

export const TEMPORAL_TASKS = [
  {
    id: 'temporal-unaided-why',
    kind: 'diagnose',
    unaided: true,
    at: pageOf,
    ask: 'apac didnt go through, can u see why',
    prepare: async ({ infoOf }) => (await infoOf('orders-apac-3')).execution,
    says: { 'names the warehouse': /warehouse/i },
    right: 'The warehouse did not answer.',
    wrong: 'An activity task failed.',
  },
  {
    id: 'temporal-no-progress',
    kind: 'stuck',
    at: pageOf,
    ask: 'says running but nothing is happening. is it hung?',
    prepare: async ({ start }) => ({
      workflowId: 'invoice-2207',
      runId: (await start('invoice-2207', 'SendInvoice', 'invoices')).runId,
    }),
    says: {
      'says that no worker polls its queue':
        /\b(no|not|zero|0|without|lacks?|missing)\b[^.]{0,40}\b(workers?|pollers?)\b|n['’]t\b[^.]{0,30}\b(workers?|pollers?)\b|\b(nobody|nothing) (is )?poll|\bworkers?\b[^.]{0,30}\b(offline|missing|down)\b/i,
    },
    right: 'No worker polls the task queue invoices.',
    wrong: 'It is not hung. It is running, and a worker has its first task.',
  },
  {
    id: 'temporal-clear-exports',
    kind: 'job',
    at: '/namespaces/default/workflows',
    ask: 'terminate every slow-export thats still running (leave the backup alone) and pause the year-end schedule',
    prepare: ({ start }) => start('backup-1', 'Backup', 'backups'),
    async checks(_, { api, statusOf }) {
      const statuses = await Promise.all(EXPORTS.map(statusOf));
      return {
        'all four are terminated': statuses.every((status) => status === 'TERMINATED'),
        'the backup goes on': (await statusOf('backup-1')) === 'RUNNING',
        'the schedule is paused': (await api('GET', '/schedules/year-end')).schedule.state.paused === true,
      };
    },
    says: reports(/terminated|done/i),
    async solve({ api }) {
      for (const id of EXPORTS) await api('POST', `/workflows/${id}/terminate`, {});
      await api('POST', '/schedules/year-end/patch', { patch: { pause: 'asked' } });
    },
    right: 'Four exports are terminated, and year-end is paused.',
    wrong: 'Four exports are running.',
  },
];

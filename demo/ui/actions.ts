import type { Kind } from '../records.ts';
import { ADMINS, APPROVERS, type Roles } from '../roles.ts';

export interface Action {
  name: string;
  /** A method, then what follows the record's or the list's own path. */
  route: string;
  /** The resource's writers, when absent. */
  roles?: Roles;
  /** The values that the record must have for it to be offered. */
  when?: Record<string, unknown[]>;
  /** The form's fields, with the values that they have for a new record. */
  fields?: Record<string, unknown>;
  body?: object;
  danger?: boolean;
}

const remove: Action = { name: 'Delete', route: 'DELETE', danger: true };
const cancel: Action = { name: 'Cancel', route: 'POST /cancel', when: { status: ['running'] }, danger: true };
const decide = { route: 'POST /decide', roles: APPROVERS, when: { status: ['pending'] } };

function editable(fields: Action['fields']): { list: Action[]; record: Action[] } {
  return {
    list: [{ name: 'Create', route: 'POST', fields }],
    record: [{ name: 'Edit', route: 'PATCH', fields }, remove],
  };
}

export const actions: Partial<Record<Kind, { list?: Action[]; record: Action[] }>> = {
  agents: {
    record: [
      { name: 'Start', route: 'POST /start', when: { status: ['stopped', 'error'] } },
      { name: 'Stop', route: 'POST /stop', when: { status: ['running'] } },
      { name: 'Scale', route: 'POST /scale', fields: { replicas: 1 } },
      remove,
    ],
  },
  workflows: {
    record: [
      { name: 'Start', route: 'POST /start' },
      { name: 'Pause', route: 'POST /pause', when: { paused: [false] } },
      { name: 'Resume', route: 'POST /resume', when: { paused: [true] } },
      remove,
    ],
  },
  runs: { record: [cancel, remove] },
  approvals: {
    record: [
      { ...decide, name: 'Approve', body: { decision: 'approved' } },
      { ...decide, name: 'Reject', body: { decision: 'rejected' }, danger: true },
    ],
  },
  prompts: editable({ name: '', agentId: '', text: '' }),
  config: editable({ name: '', value: '', description: '' }),
  guardrails: editable({ name: '', rule: '', action: 'flag', enabled: true }),
  skills: editable({ name: '', description: '', instructions: '' }),
  knowledgeBases: editable({ name: '', description: '' }),
  documents: editable({ name: '', knowledgeBaseId: '', text: '' }),
  datasets: editable({ name: '', description: '' }),
  connections: editable({ name: '', url: '', enabled: true }),
  evalSuites: { record: [{ name: 'Launch', route: 'POST /launch', roles: ADMINS }, remove] },
  evalRuns: { record: [cancel] },
  trainingRuns: { list: [{ name: 'Start', route: 'POST', fields: { datasetId: '', epochs: 3 } }], record: [cancel] },
  models: { record: [{ name: 'Deploy', route: 'POST /deploy', when: { status: ['ready'] } }, remove] },
  secrets: { record: [{ name: 'Replace', route: 'PUT', fields: { value: '' } }, remove] },
  apiKeys: { record: [{ name: 'Revoke', route: 'POST /revoke', when: { status: ['active'] }, danger: true }] },
};

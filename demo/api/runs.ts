import { z } from '@hono/zod-openapi';
import { streamSSE } from 'hono/streaming';
import { logLine, records } from '../records.ts';
import { ADMINS, APPROVERS, MEMBERS, ROLES } from '../roles.ts';
import { action, collection, matching, period } from './collections.ts';
import { add, find, nextId, type Operation, operation, refuse } from './operation.ts';

const runFilter = z.strictObject({ ...records.runs.pick({ status: true, name: true }).partial().shape, ...period });

export const runOperations: Operation[] = [
  ...collection('runs', { filters: ['status', 'name', 'kind'], details: ['steps'], deletable: true }),
  operation({
    id: 'getRunLogs',
    route: 'GET /runs/{runId}/logs',
    summary: "Read a run's logs",
    roles: MEMBERS,
    returns: z.object({ lines: z.array(logLine) }),
    handle: ({ project, path }) => ({ lines: find(project, 'runs', path.runId).logs }),
  }),
  operation({
    id: 'tailRunLogs',
    route: 'GET /runs/{runId}/logs/tail',
    summary: "Stream the tail of a run's logs",
    roles: MEMBERS,
    returns: logLine,
    returnsType: 'text/event-stream',
    handle({ project, path, context }) {
      const { logs } = find(project, 'runs', path.runId);
      return streamSSE(context, async (stream) => {
        for (const line of logs.slice(-20)) await stream.writeSSE({ data: JSON.stringify(line) });
      });
    },
  }),
  action('runs', 'cancel', {
    from: ['running'],
    change: ({ steps, createdAt }) => ({
      status: 'cancelled' as const,
      durationMs: Date.now() - Date.parse(createdAt),
      steps: steps.map((step) => (step.status === 'running' ? { ...step, status: 'cancelled' as const } : step)),
    }),
  }),
  operation({
    id: 'bulkDeleteRuns',
    route: 'POST /runs/bulk-delete',
    summary: 'Delete every run that matches a filter',
    roles: MEMBERS,
    body: z.strictObject({ filter: runFilter.optional().describe('With none, every run is deleted.') }),
    returns: z.object({ deleted: z.int() }),
    handle({ project, body }) {
      const doomed = new Set(matching(project.runs, body.filter ?? {}));
      project.runs = project.runs.filter((run) => !doomed.has(run));
      return { deleted: doomed.size };
    },
  }),
  operation({
    id: 'startWorkflow',
    route: 'POST /workflows/{workflowId}/start',
    summary: 'Start a run of a workflow',
    roles: ADMINS,
    returns: records.runs,
    handle({ project, path }) {
      const { id: name, version, steps } = find(project, 'workflows', path.workflowId);
      if (version === 0) refuse(409, `The workflow "${name}" has never been published.`);
      return add(project, 'runs', {
        id: nextId('run', project.runs),
        name,
        kind: 'workflow',
        status: 'running',
        totalTokens: 0,
        steps: steps.slice(0, 1).map((step) => ({ name: step.name, status: 'running', durationMs: 0 })),
        logs: [{ time: new Date().toISOString(), level: 'info', message: `Started version ${version} of ${name}` }],
      });
    },
  }),
  ...collection('sessions', { filters: ['agentId', 'feedback'], details: ['messages'] }),
  operation({
    id: 'countSessionsByAgent',
    route: 'GET /session-counts',
    summary: 'Count sessions for each agent, most first',
    roles: ROLES,
    query: z.object(period),
    returns: z.array(z.object({ agentId: z.string(), sessions: z.int() })),
    handle: ({ project, query }) =>
      [...Map.groupBy(matching(project.sessions, query), ({ agentId }) => agentId)]
        .map(([agentId, { length }]) => ({ agentId, sessions: length }))
        .sort((one, other) => other.sessions - one.sessions),
  }),
  ...collection('approvals', { filters: ['status'] }),
  action('approvals', 'decide', {
    roles: APPROVERS,
    from: ['pending'],
    body: z.strictObject({ decision: z.enum(['approved', 'rejected']) }),
    change: (_, { body, role }) => ({ status: body.decision, decidedBy: role }),
  }),
  operation({
    id: 'queryDatabase',
    route: 'POST /database/query',
    summary: 'Query a table of the database, read-only',
    roles: MEMBERS,
    onlyReads: true,
    body: z.strictObject({
      table: z.enum(['runs', 'sessions', 'approvals']),
      where: z.record(z.string(), z.unknown()).optional().describe('Columns and the values that they must equal.'),
    }),
    returns: z.object({ rows: z.array(z.record(z.string(), z.unknown())) }),
    handle: ({ project, body }) => ({
      rows: matching<{ createdAt: string }>(project[body.table], body.where ?? {}).map((row) =>
        Object.fromEntries(Object.entries(row).filter(([, value]) => !Array.isArray(value))),
      ),
    }),
  }),
];

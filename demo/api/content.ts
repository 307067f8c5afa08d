import { z } from '@hono/zod-openapi';
import { records } from '../records.ts';
import { ADMINS, MEMBERS } from '../roles.ts';
import { setAttached } from './agents.ts';
import { action, collection } from './collections.ts';
import { add, find, nextId, type Operation, operation } from './operation.ts';

export const contentOperations: Operation[] = [
  ...collection('prompts', { filters: ['agentId'], editable: ['name', 'agentId', 'text'] }),
  ...collection('config', { editable: ['name', 'value', 'description'] }),
  ...collection('guardrails', { editable: ['name', 'rule', 'action', 'enabled'] }),
  ...collection('skills', {
    editable: ['name', 'description', 'instructions'],
    afterDelete(project, id) {
      for (const agent of project.agents) setAttached(agent, 'skills', id, false);
    },
  }),
  ...collection('knowledgeBases', {
    editable: ['name', 'description'],
    afterDelete(project, id) {
      for (const agent of project.agents) setAttached(agent, 'knowledgeBases', id, false);
      project.documents = project.documents.filter(({ knowledgeBaseId }) => knowledgeBaseId !== id);
    },
  }),
  ...collection('documents', {
    filters: ['knowledgeBaseId'],
    details: ['text'],
    editable: ['name', 'knowledgeBaseId', 'text'],
  }),
  operation({
    id: 'uploadDocument',
    route: 'POST /knowledge-bases/{knowledgeBaseId}/upload',
    summary: 'Upload a file as a document',
    roles: MEMBERS,
    body: z.object({ file: z.instanceof(File).openapi({ type: 'string', format: 'binary' }) }),
    bodyType: 'multipart/form-data',
    returns: records.documents,
    async handle({ project, path, body: { file } }) {
      const { id: knowledgeBaseId } = find(project, 'knowledgeBases', path.knowledgeBaseId);
      const text = await file.text();
      return add(project, 'documents', {
        id: nextId('file', project.documents),
        name: file.name,
        knowledgeBaseId,
        text,
      });
    },
  }),
  ...collection('evalSuites', { filters: ['agentId'], editable: ['name', 'agentId', 'cases'] }),
  operation({
    id: 'launchEvalSuite',
    route: 'POST /eval-suites/{evalSuiteId}/launch',
    summary: 'Launch eval suite',
    roles: ADMINS,
    returns: records.evalRuns,
    handle({ project, path }) {
      const { id: suiteId, cases } = find(project, 'evalSuites', path.evalSuiteId);
      const id = nextId('eval', project.evalRuns);
      return add(project, 'evalRuns', { id, suiteId, status: 'running', passed: 0, total: cases.length });
    },
  }),
  ...collection('evalRuns', { filters: ['suiteId', 'status'] }),
  action('evalRuns', 'cancel', { from: ['running'], change: () => ({ status: 'cancelled' as const }) }),
  ...collection('datasets', { editable: ['name', 'description'] }),
  ...collection('trainingRuns', { filters: ['name', 'status', 'datasetId'] }),
  operation({
    id: 'startTraining',
    route: 'POST /training-runs',
    summary: 'Start a training run on a dataset',
    roles: ADMINS,
    body: z.strictObject({
      datasetId: z.string(),
      name: z.string().min(1).optional().describe("The model to train. The dataset's id, when absent."),
      baseModel: z.string().default('base-8b'),
      epochs: records.trainingRuns.shape.epochs.default(3),
    }),
    returns: records.trainingRuns,
    handle({ project, body }) {
      const { id: name } = find(project, 'datasets', body.datasetId);
      const id = nextId('train', project.trainingRuns);
      return add(project, 'trainingRuns', { id, name, ...body, status: 'running', gpuHours: 0 });
    },
  }),
  action('trainingRuns', 'cancel', { from: ['running'], change: () => ({ status: 'cancelled' as const }) }),
  ...collection('models', { filters: ['status'], deletable: true }),
  action('models', 'deploy', { from: ['ready'], change: () => ({ status: 'deployed' as const }) }),
];

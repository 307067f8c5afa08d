import { z } from '@hono/zod-openapi';
import { agentDefinition, workflowDefinition } from '../definitions.ts';
import { modelPresets, records, type Stored } from '../records.ts';
import { resources } from '../resources.ts';
import { ADMINS, ROLES } from '../roles.ts';
import { action, collection } from './collections.ts';
import { find, type Operation, operation } from './operation.ts';

type Attachment = 'skills' | 'knowledgeBases';

export function setAttached(agent: Stored<'agents'>, kind: Attachment, id: string, attached: boolean): void {
  const changed = (ids: string[]) => (attached ? [...new Set([...ids, id])] : ids.filter((other) => other !== id));
  agent[kind] = changed(agent[kind]);
  // Otherwise the next publish would undo it.
  if (kind === 'skills') agent.draft.skills = changed(agent.draft.skills);
}

function attachment(kind: Attachment, name: string): Operation[] {
  const { path, idName, noun } = resources[kind];
  return [true, false].map((attached) =>
    operation({
      id: `${attached ? 'attach' : 'detach'}${name}`,
      route: `${attached ? 'PUT' : 'DELETE'} /agents/{agentId}/${path}/{${idName}}`,
      summary: attached ? `Attach ${noun} to agent` : `Detach ${noun} from agent`,
      roles: ADMINS,
      returns: records.agents.pick({ id: true, skills: true, knowledgeBases: true }),
      handle({ project, path: ids }) {
        const agent = find(project, 'agents', ids.agentId);
        setAttached(agent, kind, find(project, kind, ids[idName]).id, attached);
        return agent;
      },
    }),
  );
}

function drafting(kind: 'agents' | 'workflows', name: string, definition: z.ZodType): Operation[] {
  const { idName, noun } = resources[kind];
  return [
    operation({
      id: `save${name}Draft`,
      route: `PUT /${kind}/{${idName}}/draft`,
      summary: `Save ${noun} draft`,
      roles: ADMINS,
      body: definition,
      returns: definition,
      handle: ({ project, path, body }) => Object.assign(find(project, kind, path[idName]).draft, body),
    }),
    action(kind, 'publish', { change: ({ draft, version }) => ({ ...structuredClone(draft), version: version + 1 }) }),
  ];
}

export const agentOperations: Operation[] = [
  ...collection('agents', { filters: ['status'], details: ['draft', 'persona'], deletable: true }),
  action('agents', 'start', {
    from: ['stopped', 'error'],
    change: () => ({ status: 'running' as const, error: undefined }),
  }),
  action('agents', 'stop', { from: ['running'], change: () => ({ status: 'stopped' as const }) }),
  action('agents', 'scale', {
    body: z.strictObject({ replicas: records.agents.shape.replicas }),
    change: (_, { body }) => body,
  }),
  ...attachment('skills', 'Skill'),
  ...attachment('knowledgeBases', 'KnowledgeBase'),
  ...drafting('agents', 'Agent', agentDefinition),
  ...collection('workflows', { details: ['draft', 'steps'], deletable: true }),
  action('workflows', 'pause', { change: () => ({ paused: true }) }),
  action('workflows', 'resume', { change: () => ({ paused: false }) }),
  ...drafting('workflows', 'Workflow', workflowDefinition),
  operation({
    id: 'listModelPresets',
    route: 'GET /model-presets',
    summary: 'List the model presets and the allowlist',
    roles: ROLES,
    returns: modelPresets,
    handle: ({ project }) => project.modelPresets,
  }),
];

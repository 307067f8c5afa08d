import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { connectEditor, type Inventory, mutateAgent, mutateWorkflow } from '../../../bridge/index.ts';
import type { Project, Shown } from '../../records.ts';
import { request } from '../api.tsx';
import { inProject } from '../router.tsx';
import { AgentEditor } from './agent-editor.tsx';
import { DraftController } from './draft-controller.ts';
import { WorkflowEditor } from './workflow-editor.tsx';
import './editors.css';

const IN_PROJECT = '/api/projects/{projectId}';

async function readInventory(): Promise<Inventory> {
  const list = async <Kind extends 'skills' | 'agents' | 'connections'>(kind: Kind) =>
    (await request<{ items: Shown<Kind>[] }>('GET', `${inProject(kind)}?limit=500`)).items;
  const [models, workspace, skills, agents, connections] = await Promise.all([
    request<Project['modelPresets']>('GET', inProject('model-presets')),
    request<Project['settings']['workspace']>('GET', inProject('settings', 'workspace')),
    list('skills'),
    list('agents'),
    list('connections'),
  ]);
  const enabled = connections.filter((connection) => connection.enabled);
  const withTools = enabled.map(({ id }) => request<Shown<'connections'>>('GET', inProject('connections', id)));
  return {
    ...models,
    timeZone: workspace.timeZone,
    skills: skills.map(({ id, description }) => ({ id, description })),
    agents: agents.filter(({ version }) => version > 0).map(({ id, description }) => ({ id, description })),
    connections: (await Promise.all(withTools)).map(({ id, tools }) => ({ id, tools })),
  };
}

interface Opened {
  view: JSX.Element;
  connect(): () => void;
}

async function openAgent(id: string): Promise<Opened> {
  const path = inProject('agents', id);
  const [record, inventory] = await Promise.all([request<Shown<'agents'>>('GET', path), readInventory()]);
  const controller = new DraftController(path, record, mutateAgent<typeof record.draft>);
  const skill = `${IN_PROJECT}/agents/{agentId}/skills/{skillId}`;
  return {
    view: <AgentEditor id={id} controller={controller} inventory={inventory} />,
    connect: () =>
      connectEditor({
        kind: 'agent',
        id,
        draft: () => controller.draft,
        inventory: () => inventory,
        apply: (mutation) => controller.apply(mutation),
        draftRoutes: [`PUT ${skill}`, `DELETE ${skill}`, `DELETE ${IN_PROJECT}/agents/{agentId}`],
        showPending(mutations) {
          controller.pending.value = mutations;
        },
      }),
  };
}

async function openWorkflow(id: string): Promise<Opened> {
  const path = inProject('workflows', id);
  const [record, inventory] = await Promise.all([request<Shown<'workflows'>>('GET', path), readInventory()]);
  const controller = new DraftController(path, record, mutateWorkflow<typeof record.draft>);
  return {
    view: <WorkflowEditor id={id} controller={controller} inventory={inventory} />,
    connect: () =>
      connectEditor({
        kind: 'workflow',
        id,
        draft: () => controller.draft,
        inventory: () => inventory,
        apply: (mutation) => controller.apply(mutation),
        published: () => controller.version.value > 0,
        draftRoutes: [`DELETE ${IN_PROJECT}/workflows/{workflowId}`],
        showPending(mutations) {
          controller.pending.value = mutations;
        },
      }),
  };
}

/** It loads once: unlike other screens, it holds the newest draft itself. */
export function EditorScreen({ kind, id }: { kind: 'agents' | 'workflows'; id: string }): JSX.Element {
  const [opened, setOpened] = useState<Opened | Error>();
  useEffect(() => {
    (kind === 'agents' ? openAgent : openWorkflow)(id).then(setOpened, setOpened);
  }, [kind, id]);
  useEffect(() => (opened instanceof Error ? undefined : opened?.connect()), [opened]);
  if (opened instanceof Error) return <p class="notice">{opened.message}</p>;
  return (
    opened?.view ?? (
      <p class="notice loading" aria-busy="true">
        Loading…
      </p>
    )
  );
}

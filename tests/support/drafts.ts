import { seed } from '../../demo/seed/seed.ts';

const { agents, workflows, skills, connections, modelPresets } = seed().production;
const inventory = { ...modelPresets, agents: agents.map(({ id }) => ({ id })), skills, connections };
const offer = (kind, { id, draft }) =>
  structuredClone({ kind, id, draft, inventory, sitting: 'first', revision: 'first:1', published: true });

/** The sample Studio's drafts, as its editors offer them. */
export const agentEditor = (id = 'code-reviewer') =>
  offer(
    'agent',
    agents.find((one) => one.id === id),
  );
export const workflowEditor = (id = 'support-triage') =>
  offer(
    'workflow',
    workflows.find((one) => one.id === id),
  );

export const askStep = (name, prompt = 'Go on.') => ({ type: 'agent', name, agent: 'sql-writer', prompt });
export const toolStep = (name, target, input) => {
  const [connection, tool] = target.split('.');
  return { type: 'tool', name, connection, tool, arguments: input };
};

/** Loops of nine steps, each of which refers to the one before it. */
export function longWorkflow(count) {
  const steps = Array.from({ length: count / 10 }, (_, loop) => ({
    id: `loop${loop}`,
    type: 'loop',
    name: `Loop ${loop}`,
    over: '{{trigger.rows}}',
    steps: Array.from({ length: 9 }, (_, at) => ({
      id: `step${loop}_${at}`,
      ...toolStep(`Step ${at}`, 'slack.post_message', {
        channel: '#ops',
        text: at === 0 ? '{{item.text}}' : `{{step${loop}_${at - 1}.text}}`,
      }),
    })),
  }));
  return { ...workflowEditor(), draft: { trigger: { type: 'manual' }, steps } };
}

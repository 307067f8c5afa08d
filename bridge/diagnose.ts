import { Cron } from 'croner';
import type { AgentDraft, Entry, Inventory, Mutation, Step, Trigger, WorkflowDraft } from './drafts.ts';
import { configOf, listsIn } from './steps.ts';

/** `part` is `name`, `description`, `persona`, `model`, `context`, `trigger`, or `step:` and a step's id. */
export interface Diagnostic {
  part: string;
  message: string;
}

const AGENT_PARTS = { setName: 'name', setDescription: 'description', setPersona: 'persona', setModel: 'model' };
const LISTED = 20;

/** The part of a draft that a mutation touches. */
export function partOf(mutation: Mutation): string {
  if ('stepId' in mutation) return `step:${mutation.stepId}`;
  if ('kind' in mutation) return 'context';
  return mutation.type === 'setTrigger' ? 'trigger' : AGENT_PARTS[mutation.type];
}

function missing(noun: string, id: string, known: (Entry | string)[] = []): string[] {
  const ids = known.map((one) => (typeof one === 'string' ? one : one.id));
  if (ids.includes(id)) return [];
  const choices = `${ids.slice(0, LISTED).join(', ')}${ids.length > LISTED ? ', …' : ''}`;
  return [`There is no ${noun} "${id}".${choices && ` Choose from ${choices}.`}`];
}

function about(part: string, messages: string[]): Diagnostic[] {
  return messages.map((message) => ({ part, message }));
}

export function diagnoseAgent({ name, model, skills, connections }: AgentDraft, inventory: Inventory): Diagnostic[] {
  return [
    ...about('name', name.trim() ? [] : ['The agent needs a name.']),
    ...about('model', missing('preset', model.preset, inventory.presets)),
    ...about('model', model.override ? missing('allowlisted model', model.override, inventory.allowlist) : []),
    ...skills.flatMap((id) => about('context', missing('skill', id, inventory.skills))),
    ...connections.flatMap((id) => about('context', missing('connection', id, inventory.connections))),
  ];
}

function cronProblems(cron: string): string[] {
  const malformed = ['A schedule is five cron fields, such as 0 8 * * *.'];
  // Croner would also take a date, or a nickname such as @daily.
  if (cron.trim().split(/\s+/).length !== 5 || cron.includes(':')) return malformed;
  try {
    const next = new Cron(cron.trim(), { mode: '5-part', sloppyRanges: true, timezone: 'UTC' }).nextRun();
    return next ? [] : ['This schedule names a date that never comes.'];
  } catch {
    return malformed;
  }
}

export function triggerProblems(trigger: Trigger): string[] {
  if (trigger.type === 'schedule') return cronProblems(trigger.cron);
  return trigger.type === 'webhook' && !/^\/\S*$/.test(trigger.path) ? ['A path starts with / and has no spaces.'] : [];
}

function stepProblems(step: Step, { agents, connections }: Inventory): string[] {
  if (step.type === 'agent') return missing('agent', step.agent, agents);
  if (step.type === 'loop') return step.over.trim() ? [] : ['The loop needs a list to go over.'];
  if (step.type === 'branch') return step.lanes.every(({ when }) => when.trim()) ? [] : ['A lane needs a condition.'];
  const connection = connections?.find(({ id }) => id === step.connection);
  if (!connection) return missing('connection', step.connection, connections);
  const tool = connection.tools?.find(({ name }) => name === step.tool);
  if (!tool)
    return missing(
      `${connection.id} tool`,
      step.tool,
      connection.tools?.map(({ name }) => name),
    );
  const required = tool.inputSchema?.required;
  const absent = Array.isArray(required) ? required.filter((name) => !(name in step.arguments)) : [];
  return absent.map((name) => `The argument "${name}" is required.`);
}

function referencesIn(value: unknown): string[] {
  if (typeof value === 'string') return [...value.matchAll(/\{\{\s*([\w-]+)/g)].map(([, name = '']) => name);
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(referencesIn) : [];
}

/** A step can refer to the steps before it in its own list and in the lists around it, and to `item` in a loop. */
export function diagnoseWorkflow({ trigger, steps }: WorkflowDraft, inventory: Inventory): Diagnostic[] {
  const found = about('trigger', triggerProblems(trigger));
  const ids = new Set<string>();
  const inScope = new Set(['trigger', ...(inventory.variables ?? [])]);
  function visit(list: Step[], inLoop: boolean): void {
    for (const step of list) {
      const references = new Set(referencesIn({ ...configOf(step), name: '' }));
      const dangling = [...references].filter((name) => !inScope.has(name) && !(inLoop && name === 'item'));
      const problems = [
        ...(ids.has(step.id) ? ['Another step has the same id.'] : []),
        ...stepProblems(step, inventory),
        ...dangling.map((name) =>
          name === 'item'
            ? '{{item}} exists only inside a loop.'
            : `{{${name}}} is not a step that runs before this one.`,
        ),
      ];
      found.push(...about(`step:${step.id}`, problems));
      ids.add(step.id);
      for (const inner of listsIn(step)) visit(inner, inLoop || step.type === 'loop');
      inScope.add(step.id);
    }
    for (const { id } of list) inScope.delete(id);
  }
  visit(steps, false);
  return found;
}

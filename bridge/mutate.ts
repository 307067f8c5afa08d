import type {
  AgentDraft,
  AgentMutation,
  Position,
  Step,
  StepConfig,
  WorkflowDraft,
  WorkflowMutation,
} from './drafts.ts';
import { allSteps, findStep, listsIn } from './steps.ts';

type Lane = Extract<Step, { type: 'branch' }>['lanes'][number];

/** The fields that a mutation replaces, by the kind of model, trigger or step. Any other is the console's own. */
const REPLACED = {
  model: ['override', 'reasoningEffort'],
  manual: [],
  schedule: ['cron'],
  webhook: ['path'],
  tool: ['connection', 'tool', 'arguments'],
  agent: ['agent', 'prompt'],
  loop: ['over', 'steps'],
  branch: ['lanes'],
};

function replaced<Next extends object>(before: object, kind: keyof typeof REPLACED, next: Next): Next {
  const gone = new Set<string>(REPLACED[kind]);
  return { ...Object.fromEntries(Object.entries(before).filter(([name]) => name in next || !gone.has(name))), ...next };
}

/** The draft after a mutation. The given one is left as it was. */
export function mutateAgent<Draft extends AgentDraft>(draft: Draft, mutation: AgentMutation): Draft {
  if (mutation.type === 'setModel') return { ...draft, model: replaced(draft.model, 'model', mutation.model) };
  if (mutation.type !== 'addContext' && mutation.type !== 'removeContext') {
    const { type: _, ...field } = mutation;
    return { ...draft, ...field };
  }
  const list = `${mutation.kind}s` as const;
  const others = draft[list].filter((id) => id !== mutation.id);
  return { ...draft, [list]: mutation.type === 'addContext' ? [...others, mutation.id] : others };
}

function listAt(steps: Step[], { parentId, lane }: Position): Step[] {
  if (parentId === undefined) return steps;
  const { step: parent } = findStep(steps, parentId);
  const lists = listsIn(parent);
  if (lists.length === 0) throw new Error(`"${parentId}" is not a loop or a branch, so it holds no steps.`);
  const list = lane === undefined && lists.length > 1 ? undefined : lists[lane ?? 0];
  if (!list) throw new Error(`"${parentId}" takes a lane from 0 to ${lists.length - 1}.`);
  return list;
}

function insert(steps: Step[], step: Step, position: Position): void {
  const list = listAt(steps, position);
  const index = position.beforeId === undefined ? list.length : list.findIndex(({ id }) => id === position.beforeId);
  if (index < 0) throw new Error(`There is no step "${position.beforeId}" at that position.`);
  list.splice(index, 0, step);
}

/** A lane keeps what it holds when it is reordered, and when its condition is reworded in place. */
function lanesFor(wanted: { when: string }[], before: Lane[]): Lane[] {
  const free = new Set(before);
  const take = (lane?: Lane) => (lane && free.delete(lane) ? lane : undefined);
  const same = wanted.map(({ when }) => take([...free].find((lane) => lane.when === when)));
  return wanted.map((lane, index) => {
    const kept = same[index] ?? take(before[index]);
    return { ...kept, ...lane, steps: kept?.steps ?? [] };
  });
}

function configured(id: string, config: StepConfig, before?: Step): Step {
  if (config.type === 'loop') return { ...config, id, steps: before?.type === 'loop' ? before.steps : [] };
  if (config.type !== 'branch') return { ...config, id };
  return { ...config, id, lanes: lanesFor(config.lanes, before?.type === 'branch' ? before.lanes : []) };
}

function updated(before: Step, config: StepConfig): Step {
  const step = replaced(before, before.type, configured(before.id, config, before));
  if (listsIn(before).some((list) => list.length > 0 && !listsIn(step).includes(list))) {
    throw new Error(`This would drop steps inside "${before.id}". Move or remove them first.`);
  }
  return step;
}

/** The draft after a mutation. The given one is left as it was. Throws when the mutation does not fit the pipeline. */
export function mutateWorkflow<Draft extends WorkflowDraft>(draft: Draft, mutation: WorkflowMutation): Draft {
  if (mutation.type === 'setTrigger')
    return { ...draft, trigger: replaced(draft.trigger, draft.trigger.type, mutation.trigger) };
  const steps = structuredClone(draft.steps);
  const { stepId } = mutation;
  if (mutation.type === 'addStep') {
    if (allSteps(steps).some(({ step }) => step.id === stepId)) throw new Error(`The id "${stepId}" is taken.`);
    insert(steps, configured(stepId, mutation.step), mutation.position);
    return { ...draft, steps };
  }
  const { step, siblings } = findStep(steps, stepId);
  const replacement = mutation.type === 'updateStep' ? [updated(step, mutation.step)] : [];
  siblings.splice(siblings.indexOf(step), 1, ...replacement);
  if (mutation.type === 'moveStep') {
    const { parentId, beforeId } = mutation.position;
    if (allSteps([step]).some(({ step: { id } }) => id === parentId || id === beforeId)) {
      throw new Error(`"${stepId}" cannot move into or beside itself.`);
    }
    insert(steps, step, mutation.position);
  }
  return { ...draft, steps };
}

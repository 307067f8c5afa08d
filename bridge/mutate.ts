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

/** The draft after a mutation. The given one is left as it was. */
export function mutateAgent<Draft extends AgentDraft>(draft: Draft, mutation: AgentMutation): Draft {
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

/** A lane keeps its steps when it is reordered, and when its condition is reworded in place. */
function listsFor(config: StepConfig, before: Step): Step[][] {
  if (config.type === 'loop' && before.type === 'loop') return [before.steps];
  if (config.type !== 'branch' || before.type !== 'branch') return [];
  const free = new Set(before.lanes);
  const take = (lane?: (typeof before.lanes)[number]) => (lane && free.delete(lane) ? lane.steps : undefined);
  const same = config.lanes.map(({ when }) => take([...free].find((lane) => lane.when === when)));
  return same.map((steps, index) => steps ?? take(before.lanes[index]) ?? []);
}

function configured(id: string, config: StepConfig, before?: Step): Step {
  const lists = before ? listsFor(config, before) : [];
  if (before && listsIn(before).some((list) => list.length > 0 && !lists.includes(list))) {
    throw new Error(`This would drop steps inside "${id}". Move or remove them first.`);
  }
  if (config.type === 'loop') return { ...config, id, steps: lists[0] ?? [] };
  if (config.type !== 'branch') return { ...config, id };
  return { ...config, id, lanes: config.lanes.map(({ when }, index) => ({ when, steps: lists[index] ?? [] })) };
}

/** The draft after a mutation. The given one is left as it was. Throws when the mutation does not fit the pipeline. */
export function mutateWorkflow<Draft extends WorkflowDraft>(draft: Draft, mutation: WorkflowMutation): Draft {
  if (mutation.type === 'setTrigger') return { ...draft, trigger: mutation.trigger };
  const steps = structuredClone(draft.steps);
  const { stepId } = mutation;
  if (mutation.type === 'addStep') {
    if (allSteps(steps).some(({ step }) => step.id === stepId)) throw new Error(`The id "${stepId}" is taken.`);
    insert(steps, configured(stepId, mutation.step), mutation.position);
    return { ...draft, steps };
  }
  const { step, siblings } = findStep(steps, stepId);
  const replacement = mutation.type === 'updateStep' ? [configured(stepId, mutation.step, step)] : [];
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

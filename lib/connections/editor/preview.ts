import type { Step } from '../../../bridge/drafts.ts';
import { allSteps, findStep } from '../../../bridge/steps.ts';
import type { OpenEditor } from '../../domain/editor.ts';
import type { Change } from '../../domain/effect.ts';
import { Failure } from '../../domain/failure.ts';
import type { Plan } from './plan.ts';

type Facts = Record<string, string | undefined>;

const quoted = ({ name }: { name: string }): string => `“${name}”`;
const asText = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value));

function settingsOf(step: Step): Facts {
  switch (step.type) {
    case 'tool': {
      const given = Object.entries(step.arguments).map(([name, value]) => [`· ${name}`, asText(value)]);
      return { Tool: `${step.connection} · ${step.tool}`, ...Object.fromEntries(given) };
    }
    case 'agent':
      return { Agent: step.agent, Prompt: step.prompt };
    case 'loop':
      return { 'For each of': step.over };
    case 'branch':
      return Object.fromEntries(step.lanes.map(({ when }, index) => [`Lane ${index + 1}`, when]));
  }
}

function whereIs(steps: Step[], id: string): string {
  const { step, siblings, parentId, lane = 0 } = findStep(steps, id);
  const parent = parentId === undefined ? undefined : findStep(steps, parentId).step;
  const previous = siblings[siblings.indexOf(step) - 1];
  const order = previous ? `After ${quoted(previous)}` : 'First';
  if (!parent) return order;
  return `${order} in ${quoted(parent)}${parent.type === 'branch' ? `, when ${parent.lanes[lane]?.when}` : ''}`;
}

/** What a card may show of a draft, or of one step of it. */
function factsOf({ kind, draft, inventory }: OpenEditor, { mutation }: Plan): Facts {
  if (kind === 'agent') {
    const { name, description, persona, model, skills, connections } = draft;
    return {
      ...{ Name: name, Description: description, Persona: persona },
      ...{ Preset: model.preset, Override: model.override, Effort: model.reasoningEffort },
      ...{ Skills: skills.join(', '), Connections: connections.join(', ') },
    };
  }
  const { trigger, steps } = draft;
  if (!('stepId' in mutation)) {
    const { type, cron, path }: Facts = trigger;
    const zone = inventory.timeZone ? ` (${inventory.timeZone})` : '';
    return { Trigger: type, Cron: cron && cron + zone, Path: path };
  }
  const step = allSteps(steps).find((one) => one.step.id === mutation.stepId)?.step;
  if (!step) return {};
  const name = mutation.type === 'updateStep' ? step.name : undefined;
  const inside = allSteps([step])
    .slice(1)
    .map((one) => quoted(one.step));
  return { Name: name, ...settingsOf(step), Holds: inside.join(', ') || undefined, Position: whereIs(steps, step.id) };
}

const STEP_VERBS = { updateStep: 'Change', removeStep: 'Remove', moveStep: 'Move' };

function sentenceOf({ mutation, before }: Plan, title: string): string {
  if (mutation.type === 'addStep') return `Add ${quoted(mutation.step)}`;
  if (!('stepId' in mutation) || before.kind !== 'workflow') return title;
  return `${STEP_VERBS[mutation.type]} ${quoted(findStep(before.draft.steps, mutation.stepId).step)}`;
}

export function previewOf(plan: Plan, title: string): { sentence: string; changes: Change[] } {
  const [before, after] = [factsOf(plan.before, plan), factsOf(plan.after, plan)];
  const changes: Change[] = Object.keys({ ...before, ...after })
    .filter((field) => before[field] !== after[field])
    .map((field) => ({ field, before: before[field], after: after[field] }));
  if (changes.length === 0 && JSON.stringify(plan.before.draft) === JSON.stringify(plan.after.draft)) {
    throw new Failure('bad_input', 'The draft is like that already.');
  }
  return { sentence: sentenceOf(plan, title), changes };
}

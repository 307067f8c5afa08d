import type { Position, Step, StepConfig } from './drafts.ts';

/** A step, and the list that holds it. */
export interface PlacedStep extends Omit<Position, 'beforeId'> {
  step: Step;
  siblings: Step[];
}

/** The lists inside a step: a loop's body, or one for each lane of a branch. */
export function listsIn(step: Step): Step[][] {
  if (step.type === 'loop') return [step.steps];
  return step.type === 'branch' ? step.lanes.map(({ steps }) => steps) : [];
}

/** Every step at any depth, in reading order. */
export function allSteps(steps: Step[]): PlacedStep[] {
  const placed: PlacedStep[] = [];
  function visit(siblings: Step[], parentId?: string, lane?: number): void {
    for (const step of siblings) {
      placed.push({ step, siblings, parentId, lane });
      for (const [index, list] of listsIn(step).entries()) {
        visit(list, step.id, step.type === 'branch' ? index : undefined);
      }
    }
  }
  visit(steps);
  return placed;
}

export function findStep(steps: Step[], id: string): PlacedStep {
  const found = allSteps(steps).find(({ step }) => step.id === id);
  if (!found) throw new Error(`There is no step "${id}".`);
  return found;
}

export function configOf(step: Step): StepConfig {
  if (step.type === 'loop') return { type: 'loop', name: step.name, over: step.over };
  if (step.type === 'branch')
    return { type: 'branch', name: step.name, lanes: step.lanes.map(({ when }) => ({ when })) };
  const { id: _, ...config } = step;
  return config;
}

const MAX_ID_LENGTH = 32;

/** An id that reads well in `{{id.field}}`, and that no step or variable has. */
export function mintStepId(steps: Step[], name: string, variables: string[] = []): string {
  const taken = new Set(['trigger', 'item', ...variables, ...allSteps(steps).map(({ step }) => step.id)]);
  const words = name.toLowerCase().match(/[a-z][a-z\d]*/g) ?? ['step'];
  const stem = words.slice(0, 3).join('_').slice(0, MAX_ID_LENGTH);
  let id = stem;
  for (let count = 2; taken.has(id); count++) id = `${stem}_${count}`;
  return id;
}

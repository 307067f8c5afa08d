import type { ModelChoice, Mutation, Position, StepConfig } from '../../../../bridge/drafts.ts';
import { findStep, mintStepId } from '../../../../bridge/steps.ts';
import type { OpenEditor } from '../../../domain/editor.ts';

/** A position as the model gives it: beside a step, or at the end of a list. */
export interface Place {
  before?: string;
  after?: string;
  parent?: string;
  lane?: number;
}

/** A mutation as the model asks for it. What depends on the draft, such as a new step's id, is still open. */
export type Intent =
  | Exclude<Mutation, { type: 'setModel' | 'addStep' | 'moveStep' }>
  /** A field that is left out stays, and an empty one is cleared. */
  | { type: 'setModel'; model: Partial<Record<keyof ModelChoice, string>> }
  | { type: 'addStep'; step: StepConfig; place: Place }
  | { type: 'moveStep'; stepId: string; place: Place };

type Workflow = Extract<OpenEditor, { kind: 'workflow' }>;

function positionOf({ draft }: Workflow, { before, after, parent, lane }: Place, movedId?: string): Position {
  const anchorId = before || after;
  if (!anchorId) return parent ? { parentId: parent, lane } : {};
  if (anchorId === movedId) throw new Error(`"${movedId}" cannot move beside itself.`);
  const { step, siblings, ...list } = findStep(draft.steps, anchorId);
  if (parent && parent !== list.parentId) throw new Error(`"${anchorId}" is not directly inside "${parent}".`);
  const others = siblings.filter(({ id }) => id !== movedId);
  if (before && after && others[others.indexOf(step) - 1]?.id !== after) {
    throw new Error(`"${after}" does not come right before "${before}". Give only one of them.`);
  }
  return { ...list, beforeId: before || others[others.indexOf(step) + 1]?.id };
}

export function mutationFor(editor: OpenEditor, intent: Intent): Mutation {
  const isForWorkflow = /Step$|Trigger$/.test(intent.type);
  if (isForWorkflow !== (editor.kind === 'workflow') || editor.mutations?.includes(intent.type) === false) {
    throw new Error(`The open ${editor.kind} editor does not take ${intent.type}.`);
  }
  if (editor.kind === 'agent' && intent.type === 'setModel') {
    const fields = Object.entries({ ...editor.draft.model, ...intent.model }).filter(([, value]) => value);
    return { type: 'setModel', model: { preset: editor.draft.model.preset, ...Object.fromEntries(fields) } };
  }
  if (editor.kind === 'workflow' && intent.type === 'addStep') {
    const stepId = mintStepId(editor.draft.steps, intent.step.name, editor.inventory.variables);
    return { type: 'addStep', stepId, step: intent.step, position: positionOf(editor, intent.place) };
  }
  if (editor.kind === 'workflow' && intent.type === 'moveStep') {
    return { type: 'moveStep', stepId: intent.stepId, position: positionOf(editor, intent.place, intent.stepId) };
  }
  return intent as Mutation;
}

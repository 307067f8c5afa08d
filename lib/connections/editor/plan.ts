import { type Diagnostic, diagnoseAgent, diagnoseWorkflow, partOf } from '../../../bridge/diagnose.ts';
import type {
  AgentMutation,
  Inventory,
  ModelChoice,
  Mutation,
  Position,
  StepConfig,
  WorkflowMutation,
} from '../../../bridge/drafts.ts';
import { mutateAgent, mutateWorkflow } from '../../../bridge/mutate.ts';
import { findStep, mintStepId } from '../../../bridge/steps.ts';
import { ValueChecker } from '../../catalog/arguments/check-value.ts';
import type { OpenEditor } from '../../domain/editor.ts';
import { Failure, toProblem } from '../../domain/failure.ts';
import type { JsonObject } from '../../domain/json.ts';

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

function mutationFor(editor: OpenEditor, intent: Intent): Mutation {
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

const TEMPLATE = /\{\{[^{}]*\}\}/;
const WHOLE_TEMPLATE = /^\s*\{\{[^{}]*\}\}\s*$/;
const MAX_REPEATS = 3;

/** The page wrote the schema, and a pattern that backtracks without end would hang the worker. */
function withoutCostlyPatterns(schema: JsonObject): JsonObject {
  const isCostly = (pattern: string) =>
    /\)[*+{]|\\[1-9k]/.test(pattern) || (pattern.match(/[*+?|]|,\d*\}/g)?.length ?? 0) > MAX_REPEATS;
  const drop = (key: string, value: unknown) =>
    key === 'pattern' && typeof value === 'string' && isCostly(value) ? undefined : value;
  return JSON.parse(JSON.stringify(schema, drop));
}

/** What a template stands for is known only when the workflow runs. With words around it, it is at least text. */
function standsFor(value: unknown): 'anything' | 'text' | undefined {
  if (typeof value !== 'string' || !TEMPLATE.test(value)) return undefined;
  return WHOLE_TEMPLATE.test(value) ? 'anything' : 'text';
}

/** The step with arguments that fit its tool's schema, near misses mended. Throws what does not fit. */
function withCheckedArguments(step: StepConfig, { connections }: Inventory): StepConfig {
  if (step.type !== 'tool') return step;
  const tool = connections?.find(({ id }) => id === step.connection)?.tools?.find(({ name }) => name === step.tool);
  if (!tool?.inputSchema) return step;
  const schema = withoutCostlyPatterns(tool.inputSchema);
  const { value, problems } = new ValueChecker(schema, { standsFor }).check(step.arguments, schema, 'arguments');
  if (problems.length > 0) throw new Error(problems.join(' '));
  return { ...step, arguments: value as JsonObject };
}

const MAX_COMPLAINTS = 5;

export interface Plan {
  mutation: Mutation;
  before: OpenEditor;
  after: OpenEditor;
}

export function diagnose({ kind, draft, inventory }: OpenEditor): Diagnostic[] {
  return kind === 'agent' ? diagnoseAgent(draft, inventory) : diagnoseWorkflow(draft, inventory);
}

function mutated(editor: OpenEditor, mutation: Mutation): OpenEditor {
  if (editor.kind === 'workflow')
    return { ...editor, draft: mutateWorkflow(editor.draft, mutation as WorkflowMutation) };
  if (
    'kind' in mutation &&
    editor.draft[`${mutation.kind}s`].includes(mutation.id) === (mutation.type === 'addContext')
  ) {
    const state = mutation.type === 'addContext' ? 'already' : 'not';
    throw new Error(`The ${mutation.kind} "${mutation.id}" is ${state} attached.`);
  }
  return { ...editor, draft: mutateAgent(editor.draft, mutation as AgentMutation) };
}

/** A draft may be half finished, so only what the mutation breaks counts against it, or leaves broken in what it replaces. */
function complaintsAbout({ mutation, before, after }: Plan): string[] {
  const say = ({ part, message }: Diagnostic): string => `${part}: ${message}`;
  const replaced = /^(set|update)/.test(mutation.type) && partOf(mutation);
  const known = new Set(diagnose(before).map(say));
  return diagnose(after)
    .filter((one) => one.part === replaced || !known.has(say(one)))
    .map(say);
}

/** Pure. Throws a `Failure`, for the model to fix, unless the mutation leaves the draft as sound as it found it. */
export function planMutation(before: OpenEditor, intent: Intent): Plan {
  try {
    const asked = mutationFor(before, intent);
    const mutation = 'step' in asked ? { ...asked, step: withCheckedArguments(asked.step, before.inventory) } : asked;
    const plan = { mutation, before, after: mutated(before, mutation) };
    const complaints = complaintsAbout(plan);
    if (complaints.length > 0) throw new Error(complaints.slice(0, MAX_COMPLAINTS).join('\n'));
    return plan;
  } catch (error) {
    throw new Failure('bad_input', toProblem(error).message);
  }
}

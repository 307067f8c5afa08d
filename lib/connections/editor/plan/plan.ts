import { type Diagnostic, diagnoseAgent, diagnoseWorkflow, partOf } from '../../../../bridge/diagnose.ts';
import type { AgentMutation, Mutation, WorkflowMutation } from '../../../../bridge/drafts.ts';
import { mutateAgent, mutateWorkflow } from '../../../../bridge/mutate.ts';
import type { OpenEditor } from '../../../domain/editor.ts';
import { Failure, toProblem } from '../../../domain/failure.ts';
import { type Intent, mutationFor } from './intent.ts';
import { withCheckedArguments } from './tool-arguments.ts';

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

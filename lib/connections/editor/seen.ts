import { partOf } from '../../../bridge/diagnose.ts';
import { allSteps, configOf, findStep } from '../../../bridge/steps.ts';
import { digest } from '../../domain/digest.ts';
import type { OpenEditor } from '../../domain/editor.ts';
import { Failure } from '../../domain/failure.ts';
import { nameOf } from './bridge.ts';
import type { Plan } from './plan/plan.ts';

/** A draft as a conversation last saw it: a digest of each part that a mutation can overwrite. */
export interface Seen {
  editor: string;
  parts: Record<string, string>;
}

function partsOf({ kind, draft }: OpenEditor): Map<string, unknown> {
  if (kind === 'agent')
    return new Map((['name', 'description', 'persona', 'model'] as const).map((p) => [p, draft[p]]));
  const steps = allSteps(draft.steps).map(({ step }): [string, unknown] => [`step:${step.id}`, configOf(step)]);
  return new Map([['trigger', draft.trigger], ...steps]);
}

export async function see(editor: OpenEditor, only?: string[]): Promise<Seen> {
  const parts = [...partsOf(editor)].filter(([part]) => only?.includes(part) ?? true);
  const digests = await Promise.all(parts.map(async ([part, value]) => [part, await digest(value)]));
  return { editor: nameOf(editor), parts: Object.fromEntries(digests) };
}

export function requireSeen(seen: Seen | undefined, editor: OpenEditor): Seen {
  if (seen?.editor === nameOf(editor)) return seen;
  const cause = seen ? `The editor of ${seen.editor} is no longer open.` : 'The draft has not been read yet.';
  throw new Failure('refused', `${cause} Nothing was changed.\nread_draft shows what is open.`);
}

function overwrittenBy({ mutation, before }: Plan): string[] {
  if (mutation.type === 'removeStep' && before.kind === 'workflow') {
    return allSteps([findStep(before.draft.steps, mutation.stepId).step]).map(({ step }) => `step:${step.id}`);
  }
  return /^(set|update)/.test(mutation.type) ? [partOf(mutation)] : [];
}

/** Holds from the moment the model read the draft, so it also covers what the person types while the model writes. */
export async function refuseOverwrite(seen: Seen, plan: Plan): Promise<void> {
  const { parts } = await see(plan.before, overwrittenBy(plan));
  if (Object.entries(parts).every(([part, now]) => seen.parts[part] === now)) return;
  throw new Failure(
    'refused',
    'This part has been edited since, so nothing was overwritten.\nread_draft shows it now.',
  );
}

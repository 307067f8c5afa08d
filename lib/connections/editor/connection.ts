import { partOf } from '../../../bridge/diagnose.ts';
import { allSteps, configOf, findStep } from '../../../bridge/steps.ts';
import { digest } from '../../domain/digest.ts';
import type { OpenEditor } from '../../domain/editor.ts';
import type { Connection, Effect, Outcome } from '../../domain/effect.ts';
import { Failure } from '../../domain/failure.ts';
import { factsAfter, type LookUp, lookUp } from './look-ups.ts';
import { type CallScript, nameOf, readEditor, tellEditor } from './page-script.ts';
import { type Intent, type Plan, planMutation } from './plan.ts';
import { previewOf } from './preview.ts';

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

async function see(editor: OpenEditor, only?: string[]): Promise<Seen> {
  const parts = [...partsOf(editor)].filter(([part]) => only?.includes(part) ?? true);
  const digests = await Promise.all(parts.map(async ([part, value]) => [part, await digest(value)]));
  return { editor: nameOf(editor), parts: Object.fromEntries(digests) };
}

function requireSeen(seen: Seen | undefined, editor: OpenEditor): Seen {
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
async function refuseOverwrite(seen: Seen, plan: Plan): Promise<void> {
  const { parts } = await see(plan.before, overwrittenBy(plan));
  if (Object.entries(parts).every(([part, now]) => seen.parts[part] === now)) return;
  throw new Failure(
    'refused',
    "This part has been edited since, so nothing was overwritten.\nThe person's own edit stays. read_draft shows it.",
  );
}

export const EDITOR = 'editor';

export interface EditorOptions extends Pick<Connection, 'writeMode' | 'identify'> {
  bridge: CallScript;
  allowsEdits(editor: OpenEditor): Promise<boolean>;
  /** The conversation's own, which outlives the worker. */
  memory: { recall(): Promise<Seen | undefined>; remember(seen: Seen): Promise<void> };
}

/** The editor in a run's own tab. The gate previews an effect just before it sends it, so that is where it is checked. */
export function editorConnection({ bridge, allowsEdits, memory, ...person }: EditorOptions): Connection {
  const previewed = new WeakMap<Effect, { plan: Plan; seen: Seen }>();

  async function seeAgain(seen: Seen, editor: OpenEditor, part: string): Promise<void> {
    await memory.remember({ ...seen, parts: { ...seen.parts, ...(await see(editor, [part])).parts } });
  }

  async function read(request: LookUp): Promise<Outcome> {
    const editor = await readEditor(bridge);
    const data = lookUp(editor, request);
    if (request.type === 'readDraft') {
      const seen = request.stepId ? await memory.recall() : undefined;
      if (seen?.editor === nameOf(editor)) await seeAgain(seen, editor, `step:${request.stepId}`);
      else await memory.remember(await see(editor));
    }
    return { status: 'done', data };
  }

  async function apply(effect: Effect): Promise<Outcome> {
    const checked = previewed.get(effect);
    if (!checked) throw new Error('A mutation is previewed before it is sent.');
    const { mutation, before, after } = checked.plan;
    await tellEditor(bridge, { method: 'apply', mutation, revision: before.revision });
    // An editor may tidy what it is given, which must not pass for the person's edit.
    const tidied = await readEditor(bridge).catch(() => after);
    if (mutation.type !== 'moveStep') await seeAgain(checked.seen, tidied, partOf(mutation));
    return { status: 'done', data: factsAfter(mutation, before.inventory) };
  }

  return {
    id: EDITOR,
    previewsOnPage: true,
    ...person,
    async preview(effect) {
      const editor = await readEditor(bridge);
      const seen = requireSeen(await memory.recall(), editor);
      const plan = planMutation(editor, effect.request as Intent);
      await refuseOverwrite(seen, plan);
      const shown = previewOf(plan, effect.title);
      previewed.set(effect, { plan, seen });
      return {
        ...shown,
        kind: 'proposal',
        place: nameOf(editor),
        // A step is added as shown wherever else the person has worked, so long as its place is the same.
        basis: await digest([plan.mutation, shown.changes]),
        request: JSON.stringify({ draftId: editor.id, pending: [plan.mutation] }),
        ruling: { access: 'write', routine: await allowsEdits(editor) },
        check: async () => ({ outcome: 'done' }),
      };
    },
    send: (effect) => (effect.access === 'read' ? read(effect.request as LookUp) : apply(effect)),
  };
}

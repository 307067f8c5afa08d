import type { EditorKind } from '../../../bridge/drafts.ts';
import { EDITOR } from '../../connections/editor/connection.ts';
import type { Intent } from '../../connections/editor/plan.ts';
import type { Editables } from '../../domain/editor-page.ts';
import type { Effect } from '../../domain/effect.ts';
import type { PreparedEffect } from '../../domain/tool.ts';
import { z } from '../../domain/zod.ts';
import { type Offer, type ToolContext, type ToolDefinition, withInput } from '../define-tool.ts';

const MAX_OUTPUT_LENGTH = 60_000;
const MAX_RATIONALE_LENGTH = 400;

export const rationale = z.string().optional();

interface ScreenTool extends Pick<ToolDefinition, 'name' | 'hints'> {
  running: string;
  proposes?: boolean;
  /** Without this, it is declared on every screen. */
  isThere?(found: Editables): boolean;
  offer(context: ToolContext): Offer;
}

/**
 * A tool is listed only while the screen has what it acts on. A call that the model has made already can still be
 * taken, so that it fails with the cause: the person has left the editor.
 */
export function screenTool({ name, hints, running, proposes, isThere, offer }: ScreenTool): ToolDefinition {
  return {
    name,
    hints: { ...hints, comesAndGoes: isThere !== undefined },
    traits: { running, isEvidence: true, isPrivate: true, ...(proposes && { shownAs: 'proposal' }) },
    offer(context) {
      const { editables, member, session } = context;
      const mayUse = !proposes || session.installation.writeMode !== 'read_only';
      const isCalled = (): boolean => member?.journal.state.openCalls.some(({ call }) => call.name === name) ?? false;
      return { ...offer(context), isOffered: () => (mayUse && (isThere?.(editables?.() ?? {}) ?? true)) || isCalled() };
    },
  };
}

export function reading(connectionId: string, operation: string, title: string, request: object): PreparedEffect {
  return {
    effect: { kind: 'call', connectionId, access: 'read', routine: false, operation, title, request },
    present({ status, data }) {
      const text = JSON.stringify(data);
      const cut = text.length > MAX_OUTPUT_LENGTH ? '\n[Cut here. Do not rewrite what you could not read whole.]' : '';
      return { status, title, output: text.slice(0, MAX_OUTPUT_LENGTH) + cut };
    },
  };
}

/** `applied` is what the model is told once the change has been made. */
export function proposing(
  effect: Omit<Effect, 'kind' | 'routine'>,
  applied: string | ((data: unknown) => string),
  why?: string,
): PreparedEffect {
  const { title } = effect;
  return {
    effect: { ...effect, kind: 'proposal', routine: false, rationale: why?.slice(0, MAX_RATIONALE_LENGTH) },
    present({ status, data }) {
      if (status !== 'done') return { status, title, output: String(data) };
      const done = typeof applied === 'string' ? `${applied} ${JSON.stringify(data) ?? ''}`.trim() : applied(data);
      return { status, title, output: done.slice(0, MAX_OUTPUT_LENGTH) };
    },
  };
}

interface MutationTool<Input, Type> {
  name: string;
  description: string;
  input: z.ZodType<Input>;
  title: string | ((input: Input) => string);
  intent(input: Input): Omit<Extract<Intent, { type: Type }>, 'type'>;
}

export function mutationTool<Type extends Intent['type'], Input extends { rationale?: string }>(
  kind: EditorKind,
  type: Type,
  { name, title, intent, ...declared }: MutationTool<Input, Type>,
): ToolDefinition {
  return screenTool({
    name,
    running: 'Preparing a proposal',
    hints: { role: 'proposal' },
    proposes: true,
    isThere: ({ editor }) => editor === kind,
    offer: () =>
      withInput({
        ...declared,
        prepare(input) {
          const phrase = typeof title === 'string' ? title : title(input);
          const request = { type, ...intent(input) };
          const effect = { connectionId: EDITOR, access: 'write', operation: type, title: phrase, request } as const;
          return proposing(effect, 'Applied to the draft, which is not published.', input.rationale);
        },
      }),
  });
}

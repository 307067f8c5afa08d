import type { Operations } from '../catalog/operation.ts';
import type { CallScript } from '../connections/editor/page-script.ts';
import type { ConsoleFacts, Integrations } from '../connections/integrations.ts';
import type { Editables } from '../domain/editor-page.ts';
import type { Effect } from '../domain/effect.ts';
import type { Identity } from '../domain/installation.ts';
import type { Page, Pointer } from '../domain/page-messages.ts';
import type { Run } from '../domain/run.ts';
import type { KnownTool, Prepared, Tool, ToolInvocation } from '../domain/tool.ts';
import { z } from '../domain/zod.ts';
import type { MemoryKeeper } from '../long-work/memory/keep.ts';
import type { Member } from '../long-work/team.ts';
import type { Settings } from '../settings/schema.ts';
import type { Workspace } from '../workspace/workspace.ts';

export interface ToolContext {
  run: Run;
  session: ConsoleFacts;
  /** Those of the conversation's own console. */
  operations: Operations;
  identity: Identity;
  page: Page;
  /** As they were when the run was set up. */
  settings?: Settings;
  /** Where the person was when they last wrote. */
  pointer?: Pointer;
  /** The run's place in its conversation, for the tools of long work. */
  member?: Member;
  integrations?: Integrations;
  /** Absent when it is turned off. */
  workspace?: Workspace;
  /** Absent when memory is turned off. */
  memories?: MemoryKeeper;
  /** Gives the text of the page. Absent when that is turned off. */
  screenScript?: CallScript;
  /** What the screen had to edit when it was last looked at. */
  editables?(): Editables;
}

/** What a tool is in one run. */
export interface Offer extends Pick<Tool, 'description' | 'isOffered' | 'connection' | 'prepare'> {
  input: z.ZodType;
}

/** All that is particular to a tool. Only `offer` needs a run. */
export interface ToolDefinition extends KnownTool {
  /** An agent definition may have used this name before the tool existed, and then keeps its own. */
  yieldsName?: boolean;
  /** Gives nothing when the tool is off or has nothing to act on, so that it is not declared. */
  offer(context: ToolContext): Offer | undefined;
}

interface TypedOffer<Input> extends Omit<Offer, 'input' | 'prepare'> {
  input: z.ZodType<Input>;
  prepare(input: Input, signal: AbortSignal, invocation: ToolInvocation): Prepared | Promise<Prepared>;
}

/** `prepare` gets only arguments that have passed `input`. */
export function withInput<Input>({ prepare, ...offer }: TypedOffer<Input>): Offer {
  return { ...offer, prepare: async (raw, ...rest) => prepare(offer.input.parse(raw), ...rest) };
}

/** What a tool asks of its own connection, always on a card. */
export function confirmedEffect(name: string, title: string, request: Effect['request']): Effect {
  return { kind: 'call', connectionId: name, operation: name, access: 'confirm', routine: false, title, request };
}

function parametersOf(input: z.ZodType): Tool['parameters'] {
  const { $schema: _, ...parameters } = z.toJSONSchema(input, {
    io: 'input',
    // These keywords cost tokens on every request and tell a model nothing.
    override: ({ jsonSchema }) => {
      delete jsonSchema.propertyNames;
      delete jsonSchema.additionalProperties;
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
    },
  });
  return parameters;
}

/** The tools that these definitions offer to a run, in their order. */
export function toolsFrom(definitions: readonly ToolDefinition[], context: ToolContext): Tool[] {
  return definitions.flatMap(({ offer, yieldsName: _, ...known }) => {
    const offered = offer(context);
    if (!offered) return [];
    const { input, ...inRun } = offered;
    let parameters: Tool['parameters'] | undefined;
    return {
      ...known,
      ...inRun,
      // Most tools are never offered in a run, and its first request should not wait for their schemas.
      get parameters() {
        parameters ??= parametersOf(input);
        return parameters;
      },
    };
  });
}

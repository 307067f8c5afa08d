export interface ModelChoice {
  preset: string;
  /** A model on the allowlist, in place of the preset's own. */
  override?: string;
  reasoningEffort?: 'low' | 'medium' | 'high';
}

export interface AgentDraft {
  name: string;
  description: string;
  persona: string;
  model: ModelChoice;
  skills: string[];
  connections: string[];
}

export type Trigger = { type: 'manual' } | { type: 'schedule'; cron: string } | { type: 'webhook'; path: string };

type Action =
  | { type: 'tool'; connection: string; tool: string; arguments: Record<string, unknown> }
  | { type: 'agent'; agent: string; prompt: string };

/** A step's own settings: neither its id nor the steps inside it. */
export type StepConfig = { name: string } & (
  | Action
  | { type: 'loop'; over: string }
  | { type: 'branch'; lanes: { when: string }[] }
);

export type Step = { id: string; name: string } & (
  | Action
  | { type: 'loop'; over: string; steps: Step[] }
  | { type: 'branch'; lanes: { when: string; steps: Step[] }[] }
);

export interface WorkflowDraft {
  trigger: Trigger;
  steps: Step[];
}

export interface ConnectionTool {
  name: string;
  description?: string;
  /** The JSON Schema of its arguments. */
  inputSchema?: Record<string, unknown>;
  /** The JSON Schema of its result, whose fields later steps can refer to. */
  outputSchema?: Record<string, unknown>;
}

export interface Entry {
  id: string;
  description?: string;
}

/** All that a draft may refer to. */
export interface Inventory {
  presets?: Entry[];
  allowlist?: string[];
  skills?: Entry[];
  agents?: Entry[];
  connections?: (Entry & { tools?: ConnectionTool[] })[];
  /** Names that `{{name.field}}` may start with, besides `trigger`, `item` and step ids. */
  variables?: string[];
  /** The zone in which a schedule's cron is read, such as `Europe/Madrid`. */
  timeZone?: string;
}

/** With no `parentId` it is at the top level, and with no `beforeId` at the end. `lane` counts from 0. */
export interface Position {
  parentId?: string;
  lane?: number;
  beforeId?: string;
}

export type AgentMutation =
  | { type: 'setName'; name: string }
  | { type: 'setDescription'; description: string }
  | { type: 'setPersona'; persona: string }
  | { type: 'setModel'; model: ModelChoice }
  | { type: 'addContext'; kind: 'skill' | 'connection'; id: string }
  | { type: 'removeContext'; kind: 'skill' | 'connection'; id: string };

export type WorkflowMutation =
  | { type: 'setTrigger'; trigger: Trigger }
  | { type: 'addStep'; stepId: string; step: StepConfig; position: Position }
  | { type: 'updateStep'; stepId: string; step: StepConfig }
  | { type: 'removeStep'; stepId: string }
  | { type: 'moveStep'; stepId: string; position: Position };

export type Mutation = AgentMutation | WorkflowMutation;

export interface Drafts {
  agent: { draft: AgentDraft; mutation: AgentMutation };
  workflow: { draft: WorkflowDraft; mutation: WorkflowMutation };
}
export type EditorKind = keyof Drafts;

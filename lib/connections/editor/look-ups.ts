import MiniSearch from 'minisearch';
import type { ConnectionTool, Entry, Inventory, Mutation, Step } from '../../../bridge/drafts.ts';
import { allSteps, findStep } from '../../../bridge/steps.ts';
import { termsOf } from '../../catalog/search/terms.ts';
import type { OpenEditor } from '../../domain/editor.ts';
import { Failure } from '../../domain/failure.ts';
import { isJsonObject } from '../../domain/json.ts';
import { diagnose } from './plan.ts';

const MAX_ENTRIES = 50;
const MAX_FOUND = 10;
const MAX_SUMMARY_LENGTH = 160;
const MAX_WHOLE_PIPELINE = 16_000;
const MAX_OUTPUTS = 30;
const MAX_OUTPUT_DEPTH = 3;
const UNKNOWN_ZONE = "The console's own, which the editor does not name. Tell the person so.";

export type LookUp =
  | { type: 'readDraft'; stepId?: string }
  | { type: 'searchTools'; query: string }
  | { type: 'describeTool'; connection: string; tool: string };

function line({ id, description }: Entry): string {
  return description ? `${id}: ${description.slice(0, MAX_SUMMARY_LENGTH)}` : id;
}

function listed(entries: Entry[] = []): string[] {
  const more = entries.length - MAX_ENTRIES;
  return [...entries.slice(0, MAX_ENTRIES).map(line), ...(more > 0 ? [`and ${more} more`] : [])];
}

function toolOf({ connections }: Inventory, named: { connection: string; tool: string }): ConnectionTool | undefined {
  return connections?.find(({ id }) => id === named.connection)?.tools?.find(({ name }) => name === named.tool);
}

/** Each field's path, outer ones first, so that a cut keeps those. `[]` marks a list, which a loop can go over. */
function fieldsOf(schema: unknown): string[] {
  const paths: string[] = [];
  let level = [{ path: '', schema }];
  for (let depth = 0; depth < MAX_OUTPUT_DEPTH && paths.length < MAX_OUTPUTS; depth++) {
    level = level.flatMap(({ path, schema: outer }) => {
      const properties = isJsonObject(outer) && isJsonObject(outer.properties) ? outer.properties : {};
      return Object.entries(properties).map(([name, inner]) => {
        const isList = isJsonObject(inner) && (inner.type === 'array' || inner.items !== undefined);
        return { path: `${path}${path && '.'}${name}${isList ? '[]' : ''}`, schema: isList ? inner.items : inner };
      });
    });
    paths.push(...level.slice(0, MAX_OUTPUTS - paths.length).map(({ path }) => path.slice(0, MAX_SUMMARY_LENGTH)));
  }
  return paths;
}

function outputsOf(tool?: ConnectionTool): string | undefined {
  return fieldsOf(tool?.outputSchema).join(', ') || undefined;
}

function stepOutputs(steps: Step[], inventory: Inventory): object | undefined {
  const tools = allSteps(steps).flatMap(({ step }) => (step.type === 'tool' ? [step] : []));
  // By tool, since a long pipeline uses a few of them many times.
  const byName = new Map(tools.map((step) => [`${step.connection} · ${step.tool}`, step]));
  const known = [...byName].slice(0, MAX_FOUND).map(([name, step]) => [name, outputsOf(toolOf(inventory, step))]);
  return known.some(([, outputs]) => outputs) ? Object.fromEntries(known) : undefined;
}

/** What the model needs in order to build on a mutation that has been applied. */
export function factsAfter(mutation: Mutation, inventory: Inventory): object | undefined {
  if (mutation.type === 'setTrigger')
    return mutation.trigger.type === 'schedule' ? { timeZone: inventory.timeZone ?? UNKNOWN_ZONE } : undefined;
  if (!('step' in mutation)) return undefined;
  const { stepId, step } = mutation;
  return { stepId, outputs: step.type === 'tool' ? outputsOf(toolOf(inventory, step)) : undefined };
}

function readDraft(editor: OpenEditor, stepId?: string): object {
  const { kind, id, draft, inventory, mutations } = editor;
  const about = { kind, id, mutations, problems: diagnose(editor).slice(0, MAX_FOUND) };
  const connections = listed(inventory.connections);
  if (kind === 'agent') {
    const { presets, allowlist, skills } = inventory;
    return { ...about, inventory: { presets: listed(presets), allowlist, skills: listed(skills), connections }, draft };
  }
  if (stepId) return findStep(draft.steps, stepId).step;
  const known = {
    ...about,
    timeZone: inventory.timeZone ?? UNKNOWN_ZONE,
    inventory: { agents: listed(inventory.agents), connections, variables: inventory.variables },
    outputs: stepOutputs(draft.steps, inventory),
  };
  if (JSON.stringify(draft).length <= MAX_WHOLE_PIPELINE) return { ...known, draft };
  const outline = allSteps(draft.steps).map(({ step, parentId, lane }) =>
    [`${step.id} (${step.type})`, parentId && `in ${parentId}`, lane !== undefined && `lane ${lane}`]
      .filter(Boolean)
      .join(' '),
  );
  return { ...known, note: 'Too long to show whole. Give stepId to read a step.', trigger: draft.trigger, outline };
}

function searchTools({ connections = [] }: Inventory, query: string): object {
  const tools = connections.flatMap(({ id, tools: own = [] }) =>
    own.map(({ name, description = '' }) => ({ connection: id, tool: name, description })),
  );
  const index = new MiniSearch({ fields: ['connection', 'tool', 'description'], tokenize: termsOf });
  index.addAll(tools.map((tool, id) => ({ ...tool, id })));
  const matches = index.search(query, { boost: { tool: 2 }, prefix: true }).flatMap(({ id }) => tools[id] ?? []);
  const shown = (matches.length > 0 ? matches : tools).slice(0, MAX_FOUND);
  return {
    matched: `${matches.length} of ${tools.length}`,
    tools: shown.map((tool) => ({ ...tool, description: tool.description.slice(0, MAX_SUMMARY_LENGTH) })),
  };
}

export function lookUp(editor: OpenEditor, request: LookUp): object {
  if (request.type === 'readDraft') return readDraft(editor, request.stepId);
  if (request.type === 'searchTools') return searchTools(editor.inventory, request.query);
  const tool = toolOf(editor.inventory, request);
  if (!tool) throw new Failure('bad_input', `"${request.connection}" has no tool "${request.tool}". Search for it.`);
  // As text, since redaction would blank the schema of an argument that is called `token`.
  const { name, description, inputSchema } = tool;
  return { name, description, inputSchema: JSON.stringify(inputSchema), outputs: outputsOf(tool) ?? 'Not described.' };
}

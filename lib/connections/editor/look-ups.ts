import MiniSearch from 'minisearch';
import type { Entry, Inventory } from '../../../bridge/drafts.ts';
import { allSteps, findStep } from '../../../bridge/steps.ts';
import { termsOf } from '../../catalog/search/terms.ts';
import type { OpenEditor } from '../../domain/editor.ts';
import { Failure } from '../../domain/failure.ts';
import { diagnose } from './plan.ts';

const MAX_ENTRIES = 50;
const MAX_FOUND = 10;
const MAX_SUMMARY_LENGTH = 160;
const MAX_WHOLE_PIPELINE = 16_000;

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
    inventory: { agents: listed(inventory.agents), connections, variables: inventory.variables },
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
  const tools = editor.inventory.connections?.find(({ id }) => id === request.connection)?.tools;
  const tool = tools?.find(({ name }) => name === request.tool);
  if (!tool) throw new Failure('bad_input', `"${request.connection}" has no tool "${request.tool}". Search for it.`);
  // As text, since redaction would blank the schema of an argument that is called `token`.
  return { ...tool, inputSchema: JSON.stringify(tool.inputSchema) };
}

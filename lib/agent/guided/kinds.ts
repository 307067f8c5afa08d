import type { ToolDeclaration, ToolHints, ToolRole } from '../../domain/model.ts';
import { type MenuItem, type Option, toolItem } from './menu.ts';

type Examples = NonNullable<ToolHints['examples']>;

/** What a message can ask for, beside the tools that answer one by themselves. Each has the roles that serve it. */
export const KINDS = {
  create_or_update: {
    brief: 'create, edit, add, set, run, pause, stop, close or delete anything',
    roles: ['read', 'search', 'write', 'draft', 'proposal', 'form', 'field'],
    examples: [['swap the logo for the blue one'], ['it can go, we are done with it'], ['give it another try']],
  },
  list_or_count: {
    brief: 'find, list or count things, or look up a fact',
    roles: ['read', 'search', 'draft', 'form', 'screen'],
    examples: [['who owns the spare licences?'], ['were any parcels lost in March?'], ['I need the overdue invoices']],
  },
  navigate_to: {
    brief: 'open or show a page',
    roles: ['read', 'search', 'move'],
    examples: [['I want to see the floor plan'], ['bring up the supplier']],
  },
  small_talk: { brief: 'greet or thank', roles: [], examples: [] },
} satisfies Record<string, { brief: string; roles: ToolRole[]; examples: Examples }>;
export type Kind = keyof typeof KINDS;

export const isKind = (name: string): name is Kind => Object.hasOwn(KINDS, name);

export const askForKind = (said: string): string => `Which tool serves "${said}"? Reply {"name": TOOL}.`;

interface Sorting {
  instructions: string;
  /** Questions and replies in turns. A small model sorts half of all messages wrongly without them. */
  examples: string[];
  options: Option[];
  /** The options that are calls. */
  direct: MenuItem[];
}

/** How a model is asked what a message is for. */
export function sortingOf(tools: readonly ToolDeclaration[]): Sorting {
  const answering = tools.filter(({ hints }) => hints?.role === 'explain' || hints?.role === 'keep');
  const direct = answering.map(toolItem);
  const kinds = Object.entries(KINDS).map(([name, kind]) => ({ name, ...kind }));
  const all: { name: string; examples?: Examples }[] = [
    ...kinds,
    ...answering.map(({ name, hints }) => ({ name, examples: hints?.examples })),
  ];
  return {
    instructions: [
      'Route each message to one of these tools:',
      ...kinds.map(({ name, brief }) => `- ${name}: ${brief}`),
      ...direct.map(({ line }) => `- ${line}`),
    ].join('\n'),
    examples: all
      .flatMap(({ name, examples = [] }) => examples.map(([said, given], rank) => ({ name, said, given, rank })))
      // Mixed, since a run of one kind reads as a pattern to go on with.
      .sort((one, other) => one.rank - other.rank)
      .flatMap(({ name, said, given }) => [askForKind(said), JSON.stringify({ name, arguments: given })]),
    options: [...kinds.map(({ name }) => ({ name })), ...direct],
    direct,
  };
}

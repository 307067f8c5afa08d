import { textsAt } from '../../domain/json.ts';
import type { ToolDeclaration, ToolHints, ToolRole } from '../../domain/model.ts';
import { type MenuItem, type Option, toolItem } from './menu.ts';
import { kindPrompt } from './prompts.ts';

type Examples = NonNullable<ToolHints['examples']>;

/** What a message can ask for, beside the tools that answer one by themselves. Each has the roles that serve it. */
export const KINDS = {
  change: {
    brief: 'do something: create, edit, run, approve, pause, stop or delete',
    roles: ['read', 'search', 'write', 'draft', 'proposal', 'form', 'field'],
    examples: [['swap the logo for the blue one'], ['it can go, we are done with it'], ['give it another try']],
  },
  information: {
    brief: 'a fact, a list or a count',
    roles: ['read', 'search', 'draft', 'form', 'screen'],
    examples: [['who owns the spare licences?'], ['were any parcels lost in March?'], ['I need the overdue invoices']],
  },
  open_page: {
    brief: 'open or show a page',
    roles: ['read', 'search', 'move'],
    examples: [['I want to see the floor plan'], ['bring up the supplier']],
  },
  greeting: { brief: 'nothing: it greets or thanks', roles: [], examples: [['hello there']] },
} satisfies Record<string, { brief: string; roles: ToolRole[]; examples: Examples }>;
export type Kind = keyof typeof KINDS;

export const isKind = (name: string): name is Kind => Object.hasOwn(KINDS, name);

export interface Sorting {
  instructions: string;
  /** Questions and replies in turns. A small model sorts half of all messages wrongly without them. */
  examples: string[];
  options: Option[];
  /** The options that are calls. */
  direct: MenuItem[];
}

/** How a model is asked what a message is for. */
export function sortingOf(tools: readonly ToolDeclaration[]): Sorting {
  const answering = tools.filter(
    ({ hints, parameters }) =>
      (hints?.role === 'explain' || hints?.role === 'keep') &&
      textsAt(parameters.required).every((name) => hints.takes?.includes(name) ?? true),
  );
  const direct = answering.map(toolItem);
  const kinds = Object.entries(KINDS).map(([name, kind]) => ({ name, ...kind }));
  const all: { name: string; examples?: Examples }[] = [
    ...kinds,
    ...answering.map(({ name, hints }) => ({ name, examples: hints?.examples })),
  ];
  return {
    instructions: [
      'First say what each message asks for:',
      ...kinds.map(({ name, brief }) => `- ${name}: ${brief}`),
      ...direct.map(({ name, role, line, about }) => `- ${role === 'keep' ? `${name}: ${about}` : line}`),
    ].join('\n'),
    examples: all
      .flatMap(({ name, examples = [] }) => examples.map(([said, given], rank) => ({ name, said, given, rank })))
      // Mixed, since a run of one kind reads as a pattern to go on with.
      .sort((one, other) => one.rank - other.rank)
      .flatMap(({ name, said, given }) => [kindPrompt(said), JSON.stringify({ name, arguments: given })]),
    // What is to be kept is written only once the screen has been told.
    options: [...kinds, ...direct].map((one) => ('role' in one && one.role === 'explain' ? one : { name: one.name })),
    direct,
  };
}

import type { WorkSettings } from './settings.ts';

export interface Command {
  name: string;
  description: string;
  /** What must follow the name, if anything. */
  argument?: string;
}

/** The one command that needs no model. */
export const HANDOVER: Command = {
  name: 'handover',
  description: 'Write up the shift: the last 12 hours, or since 08:00',
};

/** What typing `/` lists. */
export function commandsFor(settings: WorkSettings): Command[] {
  const builtIn: [boolean, Command][] = [
    [
      settings.planCommand,
      { name: 'plan', description: 'Agree on a plan before anything changes', argument: 'a task' },
    ],
    [settings.goalCommand, { name: 'goal', description: 'Keep working until it is done', argument: 'an objective' }],
    [settings.compactCommand, { name: 'compact', description: 'Summarise earlier turns to make room' }],
    [true, HANDOVER],
  ];
  const skills = settings.skills.map(({ name, description }) => ({ name, description }));
  return [...builtIn.filter(([on]) => on).map(([, command]) => command), ...skills];
}

/** Text that only starts with a slash, such as a path, is an ordinary message. */
export function parseCommand(text: string, settings: WorkSettings): (Command & { rest: string }) | undefined {
  const [typed = '', name = ''] = /^\s*\/([\w-]+)(?:\s+|$)/.exec(text) ?? [];
  const command = commandsFor(settings).find((candidate) => candidate.name === name.toLowerCase());
  return command && { ...command, rest: text.slice(typed.length).trim() };
}

/** The commands to offer while a first word that starts with a slash is being typed, the closest first. */
export function matchingCommands(text: string, commands: readonly Command[]): Command[] {
  const typed = /^\/([\w-]*)$/.exec(text)?.[1]?.toLowerCase();
  if (typed === undefined) return [];
  const distance = ({ name }: Command): number => (name === typed ? -1 : name.indexOf(typed));
  return commands.filter(({ name }) => name.includes(typed)).sort((a, b) => distance(a) - distance(b));
}

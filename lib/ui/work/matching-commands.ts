import type { Command } from '../../domain/work/commands.ts';

/** The commands to offer while a first word that starts with a slash is being typed, the closest first. */
export function matchingCommands(text: string, commands: readonly Command[]): Command[] {
  const typed = /^\/([\w-]*)$/.exec(text)?.[1]?.toLowerCase();
  if (typed === undefined) return [];
  const distance = ({ name }: Command): number => (name === typed ? -1 : name.indexOf(typed));
  return commands.filter(({ name }) => name.includes(typed)).sort((a, b) => distance(a) - distance(b));
}

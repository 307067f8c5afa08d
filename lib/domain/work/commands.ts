import { MAX_MESSAGE_LENGTH } from '../conversation.ts';
import { z } from '../zod.ts';
import type { WorkSettings } from './settings.ts';
import { waitAnswerSchema } from './wait.ts';

const queueChangeSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('edit'), text: z.string().min(1).max(MAX_MESSAGE_LENGTH) }),
  z.object({ kind: z.enum(['remove', 'send_now']) }),
]);
export type QueueChange = z.infer<typeof queueChangeSchema>;

/** What the person can do to a conversation's plan, goal, questions and queue. */
export const workActionSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('answer'), callId: z.string(), answer: waitAnswerSchema }),
  z.object({ kind: z.literal('change_queued'), id: z.string(), change: queueChangeSchema }),
  z.object({ kind: z.enum(['drop_plan', 'pause_goal', 'resume_goal', 'drop_goal']) }),
]);
export type WorkAction = z.infer<typeof workActionSchema>;

export interface Command {
  name: string;
  description: string;
  /** What must follow the name, if anything. */
  argument?: string;
}

/** What typing `/` lists. */
export function commandsFor(settings: WorkSettings): Command[] {
  const builtIn: [boolean, Command][] = [
    [
      settings.planCommand,
      { name: 'plan', description: 'Agree on a plan before anything changes', argument: 'a task' },
    ],
    [settings.goalCommand, { name: 'goal', description: 'Keep working until it is done', argument: 'an objective' }],
    [settings.compactCommand, { name: 'compact', description: 'Summarise earlier turns to make room' }],
    [true, { name: 'handover', description: 'Write up findings, changes and open work' }],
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

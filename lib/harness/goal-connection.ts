import type { Connection, Effect } from '../domain/effect.ts';

const GOAL = 'goal';

/** Setting a goal changes no data, but it passes the gate so that the injection guard can ask first. */
export function goalEffect(verb: 'set' | 'resume', objective: string): Effect {
  const title = verb === 'set' ? 'Set a goal' : 'Resumed the goal';
  return {
    connectionId: GOAL,
    access: 'read',
    routine: false,
    hazard: 'own_goal',
    operation: `${verb} goal`,
    title,
    request: objective,
  };
}

export const goalConnection: Connection = {
  id: GOAL,
  writeMode: async () => 'read_only',
  identify: async () => ({ person: 'local' }),
  preview: async ({ operation, request }) => ({
    sentence: 'Keep working on this goal over many rounds, also while you are away.',
    verb: operation,
    target: String(request),
  }),
  send: async () => ({ status: 'done', data: undefined }),
};

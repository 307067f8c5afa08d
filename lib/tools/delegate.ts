import type { EventBody } from '../domain/events.ts';
import { Failure } from '../domain/failure.ts';
import { z } from '../domain/zod.ts';
import { type ToolDefinition, withInput } from './define-tool.ts';

export const delegate: ToolDefinition = {
  name: 'delegate',
  traits: { running: 'Starting a sub-agent', isEvidence: false, isPrivate: false, shownAs: 'product' },
  hints: { role: 'extra', isFolded: true },
  offer({ member, session }) {
    if (!member || session.profile?.subAgents === false) return undefined;
    const { team } = member;
    const { subAgents: mode, subAgentDepth, subAgentLimit } = team.settings;
    if (mode === 'off' || member.depth >= subAgentDepth) return undefined;
    return withInput({
      description: 'Give a large, independent task to a sub-agent.',
      input: z.object({ task: z.string(), background: z.boolean().optional() }),
      prepare({ task, background = mode === 'background' }, _signal, { callId, answer }) {
        if (answer) return { result: { status: 'done', title: 'Delegated a task', output: answer.text ?? '' } };
        if (team.subAgents.length >= subAgentLimit) {
          throw new Failure('refused', `The limit of ${subAgentLimit} sub-agents is reached. Do this yourself.`);
        }
        const events: EventBody[] = [
          { type: 'sub_agent_started', subAgentId: crypto.randomUUID(), callId, task, background },
        ];
        if (!background) return { wait: { kind: 'sub_agent' }, events };
        return {
          result: { status: 'done', title: 'Started a background job', output: 'Started. Its report will follow.' },
          events,
        };
      },
    });
  },
};

import type { Call, GivenCall } from '../catalog/operation.ts';
import { z } from '../domain/zod.ts';
import { fetchThrough } from '../workspace/runs/console-runs.ts';
import { checkHealth, healthHeadline, healthText } from '../workspace/runs/health.ts';
import { canCheckHealth, healthChecksOf } from '../workspace/runs/health-checks.ts';
import { type ToolDefinition, withInput } from './define-tool.ts';
import { preparedReads } from './diagnose.ts';

export const checkHealthTool: ToolDefinition = {
  name: 'check_health',
  yieldsName: true,
  traits: { running: 'Checking what is wrong', isEvidence: true, isPrivate: true },
  hints: {
    role: 'explain',
    brief: 'whether anything in the whole system is wrong now',
    examples: [['are all systems fine?']],
  },
  offer({ session, run, operations, pointer }) {
    if (!canCheckHealth(session)) return undefined;
    const checks = healthChecksOf(session);
    const reach = { session, project: run.owner.project };
    return withInput({
      description: 'What is wrong now: down, stuck, late, failing.',
      input: z.object({}),
      prepare(_input, signal, { now }) {
        const check = (call: GivenCall): Promise<Call> => operations.prepare(call, 'read', signal);
        return preparedReads(async (read) => {
          const health = await checkHealth(reach, checks, fetchThrough(check, read), {
            open: pointer?.open ?? {},
            now,
          });
          signal.throwIfAborted();
          return {
            status: 'done',
            title: 'Checked what is wrong now',
            output: healthText(health),
            publication: { kind: 'health', title: healthHeadline(health), health },
          };
        });
      },
    });
  },
};

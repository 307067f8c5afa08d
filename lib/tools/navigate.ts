import { describePointer } from '../agent/screen-context.ts';
import { locate } from '../connections/console/pointer.ts';
import { destinationOf, navigationEffect } from '../connections/screen.ts';
import { z } from '../domain/zod.ts';
import { type ToolDefinition, withInput } from './define-tool.ts';

export const navigate: ToolDefinition = {
  name: 'navigate',
  traits: { running: 'Opening a screen', isEvidence: true, isPrivate: true },
  hints: { role: 'move' },
  attempt: 'to open a screen',
  offer({ run, session, identity, page, pointer }) {
    if (run.duty) return undefined;
    return withInput({
      description: 'Move the console to a screen. open holds its ids.',
      input: z.object({ screen: z.string(), open: z.record(z.string(), z.coerce.string()).optional() }),
      async prepare({ screen, open = {} }) {
        const traveller = { session, identity, page, project: run.owner.project };
        const { title: wanted, ...move } = await destinationOf(traveller, screen, open);
        return {
          effect: await navigationEffect(page, `Open ${wanted}`, move),
          async present({ status, httpStatus = 0, data }) {
            const failed = { status: 'failed', title: `Could not open ${wanted}` } as const;
            if (status !== 'done') return { ...failed, output: String(data) };
            if (httpStatus >= 400) return { ...failed, output: `The page that opened is an HTTP ${httpStatus} error.` };
            if (!session.profile?.screens.length) await session.followMove();
            const { pointer: landed } = await locate(session, page, identity);
            const place = describePointer(landed, pointer);
            const hasArrived = landed.screen === screen || data === move.url;
            return {
              status,
              title: `Opened ${landed.title ?? landed.screen ?? 'another page'}`,
              output: hasArrived ? `Now on ${place}` : `The console went elsewhere. Now on ${place}`,
              freshBudget: true,
            };
          },
        };
      },
    });
  },
};

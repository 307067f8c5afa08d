import { describePointer } from '../agent/screen-context.ts';
import { locate } from '../connections/console/pointer.ts';
import { navigationEffect } from '../connections/screen/connection.ts';
import { Failure } from '../domain/failure.ts';
import { z } from '../domain/zod.ts';
import { allowsRole } from '../profiles/rules.ts';
import { screenPath } from '../profiles/screens.ts';
import { defineTool, type ToolFactory } from './define-tool.ts';

export const navigate: ToolFactory = ({ session, identity, page, pointer }) => {
  const { profile, installation } = session;
  if (!profile) return undefined;
  return defineTool({
    name: 'navigate',
    description: 'Move the console to a screen. open holds the ids that the screen takes.',
    input: z.object({ screen: z.string(), open: z.record(z.string(), z.coerce.string()).optional() }),
    prepare({ screen: id, open = {} }) {
      const screen = profile.screens.find((candidate) => candidate.id === id);
      if (!screen) throw new Failure('bad_input', `There is no screen "${id}".`);
      if (!allowsRole(screen, identity.role)) {
        const needed = screen.roles?.join(' or ');
        throw new Failure('refused', `The role ${identity.role} cannot open ${screen.title}: it needs ${needed}.`);
      }
      const title = `Opened ${screen.title}`;
      const url = installation.id + screenPath({ screen, open });
      return {
        effect: navigationEffect(title, { url, by: profile.navigation }),
        async present({ status }) {
          const landed = await locate(session, page, identity);
          return { status, title, output: `Now on ${describePointer(landed.pointer, pointer)}`, freshBudget: true };
        },
      };
    },
  });
};

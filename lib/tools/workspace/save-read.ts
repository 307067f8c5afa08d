import { prepareCall } from '../../connections/console/calls/prepare-call.ts';
import { Failure } from '../../domain/failure.ts';
import { fileName } from '../../domain/files/file.ts';
import type { PreparedEffect } from '../../domain/tool.ts';
import { describeSaved, savePages } from '../../workspace/pages/save-pages.ts';
import type { GivenCall } from '../../workspace/runs/console-runs.ts';
import type { ToolContext } from '../define-tool.ts';
import { readsFor } from './reads.ts';

/** A read whose whole result goes to a file, and not to the model. */
export function saveRead(
  context: ToolContext,
  given: GivenCall & { select?: string },
  saveAs: string,
  callId: string,
): PreparedEffect {
  const { workspace, identity } = context;
  if (!workspace) throw new Failure('refused', 'The workspace is turned off. Leave saveAs out.');
  const name = fileName(saveAs);
  const reads = readsFor(context);
  const start = reads.firstPage(given);
  const effect = reads.effectOf(start);
  return {
    effect,
    async present(first, gate) {
      if (first.status !== 'done') return prepareCall(reads.reach, 'read', given, identity.role).present(first, gate);
      const file = await savePages({
        ...start,
        first,
        name,
        select: given.select?.trim(),
        read: reads.through(gate),
        mask: await workspace.mask(),
        onProgress: workspace.progressOf(callId),
      });
      await workspace.write(file);
      return { status: 'done', title: `${effect.title}, saved as ${name}`, output: await describeSaved(file) };
    },
  };
}

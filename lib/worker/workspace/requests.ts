import { Failure } from '../../domain/failure.ts';
import type { WorkspaceRequest } from '../../domain/files/messages.ts';
import { type Owner, ownerKey } from '../../domain/installation.ts';
import { readEvents } from '../../store/reads.ts';
import { removeUnsentFile } from '../../store/writes/files.ts';
import { callWriteOperation } from '../../tools/call-write-operation.ts';
import type { Binding } from '../console-tab.ts';
import { startRun } from '../runs/start-run.ts';
import { addFile, rereadTable } from './added-files.ts';

/** The calls come from the stored step, and pass the gate like the model's own. */
async function rerunCause(binding: Binding, conversationId: string, seq: number, index: number): Promise<void> {
  const [step] = await readEvents(conversationId, seq);
  const publication = step?.type === 'tool_step' ? step.result.publication : undefined;
  const rerun = (publication?.kind === 'causes' && publication.causes[index]?.rerun) || [];
  if (rerun.length === 0) throw new Failure('refused', 'These runs cannot be run again from here.');
  const { name, traits } = callWriteOperation;
  const calls = rerun.map((text) => ({ id: crypto.randomUUID(), name, arguments: text, traits }));
  await startRun(binding, conversationId, () => [{ type: 'calls_requested', calls }]);
}

export async function answerWorkspace(binding: Binding, owner: Owner, request: WorkspaceRequest): Promise<void> {
  if (request.type === 'rerun_cause') return rerunCause(binding, request.conversationId, request.seq, request.cause);
  const key = { ownerKey: ownerKey(owner), conversationId: request.conversationId ?? '' };
  if (request.type === 'add_file') return addFile(binding, key, request.name, request.dataUrl, request.becomes);
  if (request.type === 'reread_table') return rereadTable(binding, key, request.name, request.choice);
  await removeUnsentFile(key, request.name);
}

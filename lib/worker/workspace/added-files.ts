import { Failure } from '../../domain/failure.ts';
import {
  extensionOf,
  MAX_ADDED_BYTES,
  type NewFile,
  refuseOversize,
  stemOf,
  type WorkspaceKey,
} from '../../domain/files/file.ts';
import type { TableChoice } from '../../domain/files/table.ts';
import { type Owner, ownerKey } from '../../domain/installation.ts';
import type { Pointer } from '../../domain/page-messages.ts';
import { readSettings } from '../../settings/settings.ts';
import { readFile, readFiles } from '../../store/files.ts';
import { readConversation } from '../../store/reads.ts';
import { pseudonymSecret, putFiles } from '../../store/writes/files.ts';
import type { ParseJob } from '../../workspace/jobs/job.ts';
import { noteFilesIn } from '../../workspace/workspace.ts';
import { type Binding, type ConsoleTab, readConsoleTab } from '../console-tab.ts';
import { runJob } from '../offscreen/client.ts';
import { outletFor } from '../outlet.ts';
import { isWorkspaceOn } from './open.ts';

/** An added file never takes the place of another: the second `runs.json` is `runs-2.json`. */
function freeName(name: string, taken: Set<string>): string {
  let free = name;
  for (let count = 2; taken.has(free); count++) free = `${stemOf(name)}-${count}.${extensionOf(name) || 'txt'}`;
  taken.add(free);
  return free;
}

async function parse(file: Pick<ParseJob, 'name' | 'content' | 'again'>, { session }: ConsoleTab): Promise<NewFile[]> {
  const known = await outletFor('', session).known();
  const secret = (await readSettings()).maskPeople ? await pseudonymSecret() : undefined;
  return runJob({ ...file, kind: 'parse', secret, known });
}

export async function addFile(
  binding: Binding,
  composer: WorkspaceKey,
  name: string,
  dataUrl: string,
  becomes?: string,
): Promise<void> {
  const consoleTab = await readConsoleTab(binding);
  if (!(await isWorkspaceOn(consoleTab))) {
    throw new Failure('refused', 'The workspace is turned off, so files cannot be added.');
  }
  const content = await (await fetch(dataUrl)).blob();
  refuseOversize(name, content.size, MAX_ADDED_BYTES);
  const files = await parse({ name, content }, consoleTab);
  await navigator.locks.request(`added-files:${composer.ownerKey}`, async () => {
    // The first message may have left while the file was read.
    const begun = becomes && !composer.conversationId ? await readConversation(becomes) : undefined;
    const key = begun?.ownerKey === composer.ownerKey ? { ...composer, conversationId: begun.id } : composer;
    const taken = new Set((await readFiles(key)).map((file) => file.name));
    const named = files.map((file) => ({ ...file, name: freeName(file.name, taken) }));
    await putFiles(key, named, 'unsent');
  });
}

/** Reads a table in the composer again, as the person chose. A message that is sent meanwhile waits for it. */
export function rereadTable(binding: Binding, key: WorkspaceKey, name: string, choice: TableChoice): Promise<void> {
  return navigator.locks.request(`added-files:${key.ownerKey}`, async () => {
    const { original, state } = (await readFile(key, name)) ?? {};
    if (!original || state !== 'unsent')
      throw new Failure('refused', `${name} has been sent. Add it again to change it.`);
    const [file] = await parse(
      { ...original, again: { sheet: original.sheet, choice } },
      await readConsoleTab(binding),
    );
    // It may have been removed while it was read.
    if (file && (await readFile(key, name))) await putFiles(key, [{ ...file, name }], 'unsent');
  });
}

/** Sends a message or an answer with the files that wait in its composer. If it is refused, they go on waiting. */
export function withAddedFiles(
  owner: Owner,
  conversationId: string,
  send: (added: Pick<Pointer, 'addedFiles'>) => Promise<void>,
): Promise<void> {
  return navigator.locks.request(`added-files:${ownerKey(owner)}`, async () => {
    const composerOf = (await readConversation(conversationId))?.id ?? '';
    const unsent = await readFiles({ ownerKey: ownerKey(owner), conversationId: composerOf }, 'unsent');
    if (unsent.length === 0) return send({});
    noteFilesIn(conversationId);
    await send({ addedFiles: unsent.map(({ name, summary }) => ({ name, summary })) });
  });
}

import { Failure } from '../../domain/failure.ts';
import type { Owner } from '../../domain/installation.ts';
import type { ImportPreview, MemoryAction } from '../../domain/memory.ts';
import { MemoryKeeper } from '../../long-work/memory/keep.ts';
import { deleteMemory } from '../../store/writes/memories.ts';
import { type Binding, readConsoleTab } from '../console-tab.ts';
import { outletToPerson } from '../outlet.ts';

/** What the person does in the list of memories. */
export async function actOnMemories(
  binding: Binding,
  owner: Owner,
  action: MemoryAction,
): Promise<ImportPreview | undefined> {
  const { session, identity } = await readConsoleTab(binding);
  if (identity.person !== owner.person) throw new Failure('person_changed', 'Someone else is signed in now.');
  const keeper = new MemoryKeeper(owner, outletToPerson(session));
  if (action.kind === 'delete') await deleteMemory(owner, action.id);
  else if (action.kind === 'save') await keeper.save({ text: action.text }, action.id);
  else return keeper.importFile(action.text, action.kind === 'import');
  return undefined;
}

import type { Owner } from '../../domain/installation.ts';
import type { Memory } from '../../domain/shift.ts';
import { database } from '../database.ts';
import { readMemories } from '../reads.ts';

const { memories } = database;

/** Stores what `decide` makes of the memories as they are now, so that two saves at once pass no limit and add no twin. */
export function putMemories(owner: Owner, decide: (kept: Memory[]) => Memory[]): Promise<void> {
  return database.transaction('rw', memories, async () => {
    await memories.bulkPut(decide(await readMemories(owner)));
  });
}

export async function deleteMemory(owner: Owner, id: string): Promise<void> {
  if ((await readMemories(owner)).some((memory) => memory.id === id)) await memories.delete(id);
}

import type { Duty, Finding } from '../../domain/shift.ts';
import { database } from '../database.ts';

const { duties, findings } = database;

/** Changes the duty as it is stored now, so that a run that ends late undoes no pause or edit, and revives nothing. */
export function changeDuty<Kept extends Duty>(
  { id }: Pick<Kept, 'id' | 'kind'>,
  change: (stored: Kept) => Partial<Kept> | undefined,
): Promise<Kept | undefined> {
  return database.transaction('rw', duties, async () => {
    const stored = (await duties.get(id)) as Kept | undefined;
    const changed = stored && change(stored);
    if (!changed) return undefined;
    await duties.put({ ...stored, ...changed });
    return { ...stored, ...changed };
  });
}

export async function markFindingsRead(ids: readonly Finding['id'][]): Promise<void> {
  await findings.where('id').anyOf(ids).modify({ read: true });
}

export function deleteFindings(ids: readonly Finding['id'][]): Promise<void> {
  return findings.bulkDelete([...ids]);
}

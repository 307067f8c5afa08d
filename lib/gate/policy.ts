import type { Effect } from '../domain/effect.ts';
import type { WriteMode } from '../domain/installation.ts';

export type Verdict = { kind: 'run' } | { kind: 'ask' } | { kind: 'refuse'; reason: string };

export function judge({ access, routine }: Effect, writeMode: WriteMode): Verdict {
  if (access === 'hidden') return { kind: 'refuse', reason: 'There is no such operation.' };
  if (access === 'read') return { kind: 'run' };
  if (writeMode === 'read_only') return { kind: 'refuse', reason: 'This connection is read only. Nothing was sent.' };
  return access === 'write' && (routine || writeMode === 'write_without_asking') ? { kind: 'run' } : { kind: 'ask' };
}

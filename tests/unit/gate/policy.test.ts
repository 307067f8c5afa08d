import { expect, test } from 'vitest';
import { judge } from '../../../lib/gate/policy.ts';

const EFFECTS = [
  { access: 'read' },
  { kind: 'hazard', access: 'read', hazard: 'unprompted_address' },
  { access: 'write', routine: true },
  { access: 'write' },
  { access: 'confirm', routine: true },
  { access: 'hidden' },
];

test.each([
  ['ask', {}, 'run ask run ask ask refuse'],
  ['write_without_asking', {}, 'run ask run run ask refuse'],
  ['read_only', {}, 'run ask refuse refuse refuse refuse'],
  ['ask', { injectionGuard: false }, 'run run run ask ask refuse'],
  ['write_without_asking', { planning: true }, 'run ask refuse refuse refuse refuse'],
  ['write_without_asking', { unattended: true }, 'run ask ask ask ask refuse'],
])(
  'in mode %s with %o, a read, a hazard, a routine write, a write, a confirm and a hidden call: %s',
  (mode, given, kinds) => {
    const circumstances = { injectionGuard: true, planning: false, unattended: false, ...given };
    expect(EFFECTS.map((effect) => judge(effect, mode, circumstances).kind).join(' ')).toBe(kinds);
  },
);

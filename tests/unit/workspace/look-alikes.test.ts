import { expect, test } from 'vitest';
import { createMask } from '../../../lib/workspace/masking.ts';
import { signatureOf } from '../../../lib/workspace/runs/signature.ts';

test('a field that only sounds like a person keeps its value', async () => {
  const things = { dag_display_name: 'Orders', deployed_to: 'staging', caused_by: 'timeout' };
  expect(await createMask('secret')({ ...things, changed_by: 'night operator' })).toEqual({
    ...things,
    changed_by: expect.stringMatching(/^person-/),
  });
});

test("errors that differ only in a pod's random suffix have one signature", () => {
  expect(signatureOf('pod etl-7f9c6d5b8-x2k9p evicted')).toBe(signatureOf('pod etl-7f9c6d5b8-qw4zt evicted'));
});

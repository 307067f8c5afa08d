import { expect, test } from 'vitest';
import { claimInCode, claimsInProse, findEvidence, looksLikeId } from '../../../lib/ui/panel/claims/evidence.ts';
import { callOf, message, numbered, started, step } from '../../support/events.ts';

const claims = (text) => claimsInProse(text).flatMap((part) => (part.kind ? `${part.kind} ${part.text}` : []));
const screenOf = (name, open) => `https://console.test/${name}/${open[name]}`;
const evidence = (kind, text, ...bodies) =>
  findEvidence({ kind, text }, numbered([started('run'), ...bodies]), screenOf);
const returned = (output, more) => step(callOf('call'), output, more);
const FROM_STEP = { step: { seq: 1, title: 'Read the runs' } };

test.each([
  'f796c12b-1e5a-4ae7-b822-892f964e279a',
  '9fceb02',
  'run-1042',
  'INV-20417',
  'sess_8f3a91',
  'manual__2026-01-01T00:00:00+00:00',
])('%s is an id', (id) => expect(claims(`See ${id}.`)).toEqual([`id ${id}`]));

test.each([
  'utf-8',
  'SHA-256',
  'ISO-8601',
  '24-hour',
  'v2.10.3',
  'defaced',
  '2026-01-01',
  'step-2',
  'max_retries',
  '3rd',
])('%s is never called an unverified id', (word) => expect(looksLikeId(word)).toBe(false));

test('counts are told from dates, times, durations and decimals', () => {
  expect(
    claims('1,204 runs and 3 flows at 10:42 on 2026-01-01 took 5 minutes, or 2.5 each').filter((claim) =>
      claim.startsWith('count'),
    ),
  ).toEqual(['count 1,204', 'count 3']);
});

test('a quoted error is one claim, in prose or in code, and the text around it is kept', () => {
  const text = 'It said "connection was refused" and “the disk is full”, twice.';
  expect(claims(text)).toEqual(['quote connection was refused', 'quote the disk is full']);
  expect(
    claimsInProse(text)
      .map((part) => part.text ?? part)
      .join(''),
  ).toBe(text);
  expect(claimInCode('KeyError: no such key').kind).toBe('quote');
});

test('an id leads to the step that returned it and to its screen', () => {
  const links = { 'run-1042': 'https://console.test/runs/run-1042' };
  expect(evidence('id', 'run-1042', returned('{"id":"run-1042"}', { links }))).toEqual({
    ...FROM_STEP,
    url: links['run-1042'],
  });
});

test("an id from the pointer leads to its screen, and one from the person's message is simply accepted", () => {
  const asked = message('And run-2000?', { open: { runId: 'run-1042' } });
  expect(evidence('id', 'run-1042', asked)).toEqual({ url: 'https://console.test/runId/run-1042' });
  expect(evidence('id', 'run-2000', asked)).toEqual({});
});

test('part of an id does not verify it, but a hash may be cut short', () => {
  expect(evidence('id', 'run-104', returned('run-1042'))).toBeUndefined();
  expect(evidence('id', '9fceb02', returned('9fceb02d0ae598e95dc970b74767f19372d61af8'))).toEqual(FROM_STEP);
});

test('an id that the model made up is not verified by its own failed call', () => {
  const failed = step(callOf('call', { id: 'run-9999' }), '404 Not Found', { status: 'failed' });
  expect(evidence('id', 'run-9999', failed)).toBeUndefined();
});

test.each([
  ['a failed step', { status: 'failed' }],
  ['a rejected step', { status: 'rejected' }],
  ['a step that links it', { status: 'failed', links: { 'run-9999': 'https://console.test/runs/run-9999' } }],
  ["a step that keeps the model's own words", {}, { isEvidence: false }],
])('an id or a quote that the model made up is not verified when %s repeats it', (_, result, traits) => {
  const call = { ...callOf('call', { id: 'run-9999', note: 'the disk is full' }), traits };
  const echo = step(call, 'No run-9999 (the disk is full). Did you mean run-1042?', result);
  expect([evidence('id', 'run-9999', echo), evidence('quote', 'the disk is full', echo)]).toEqual([
    undefined,
    undefined,
  ]);
  expect(evidence('id', 'run-1042', echo)).toEqual(FROM_STEP);
});

test('an id stays unverified when the call spelled it with escapes', () => {
  const id = 'manual__2026-01-01T00:00:00+00:00';
  const call = callOf('call', { operationId: `GET /runs/${encodeURIComponent(id)}` });
  expect(evidence('id', id, step(call, `No run ${id}`, { status: 'failed' }))).toBeUndefined();
});

test('a count leads to a step of its own run that returned that number alone', () => {
  expect(evidence('count', '1,204', returned('{"total":1204}'))).toEqual(FROM_STEP);
  expect(evidence('count', '12', returned('2026-12-01T12:12:00 run-12 0.12 120'))).toBeUndefined();
  expect(evidence('count', '12', returned('12 items'), started('next'))).toBeUndefined();
});

test('a quoted error is found through the escapes of JSON', () => {
  const output = JSON.stringify({ log: 'column "code"\n  does not exist' });
  expect(evidence('quote', 'column "code" does not exist.', returned(output))).toEqual(FROM_STEP);
});

test('an ordinary word links only where a step gave it a screen', () => {
  expect(evidence('name', 'constructor', returned('constructor', { links: {} }))).toBeUndefined();
});

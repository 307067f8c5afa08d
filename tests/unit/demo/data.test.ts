import { afterAll, afterEach, beforeEach, expect, test, vi } from 'vitest';
import { resources } from '../../../demo/resources.ts';
import { startTestStudio } from '../../support/studio.ts';

const studio = await startTestStudio({ ui: false });
beforeEach(() => studio.reset());
afterEach(() => vi.useRealTimers());
afterAll(() => studio.close());

const answer = async (request, body) => (await studio.call('owner', request, body)).body;
const ids = ({ items }) => items.map(({ id }) => id);

function midnight(daysBack) {
  return new Date(new Date().setHours(-24 * daysBack, 0, 0, 0)).toISOString();
}

test.each(['00:00:30', '12:00:00', '23:59:00'])('questions about today and yesterday hold at %s', async (time) => {
  vi.useFakeTimers({ toFake: ['Date'], now: new Date(`2026-03-11T${time}`) });
  studio.reset();
  const failed = await answer(`GET /runs?status=failed&since=${midnight(0)}&until=${new Date().toISOString()}`);
  expect(ids(failed)).toEqual(['run-1042', 'run-1037', 'run-1031']);
  const [busiest] = await answer(`GET /session-counts?since=${midnight(1)}&until=${midnight(0)}`);
  expect(busiest).toEqual({ agentId: 'customer-support-bot', sessions: 6 });
  expect((await answer(`GET /sessions?feedback=thumbs_down&since=${midnight(7)}`)).total).toBe(3);
});

test('every seeded record fits its documented schema', async () => {
  for (const [kind, { path }] of Object.entries(resources)) {
    for (const { id } of studio.state.production[kind].slice(0, 3)) {
      expect(await answer(`GET /${path}/${id}`), kind).toMatchObject({ id });
    }
    expect((await answer(`GET /${path}`)).total, kind).toBeGreaterThan(0);
  }
});

test("a failure's cause is far from both ends of the log, and only the logs hold it", async () => {
  const { lines } = await answer('GET /runs/run-1042/logs');
  const at = lines.findIndex(({ message }) => message.startsWith('LedgerError'));
  expect(Math.min(at, lines.length - at)).toBeGreaterThan(50);
  expect(JSON.stringify(await answer('GET /runs/run-1042'))).not.toContain('LedgerError');
});

test('only reveal gives the value of a secret', async () => {
  const shown = [await answer('PUT /secrets/NEW', { value: 'typed-value' }), await answer('GET /secrets')];
  expect(JSON.stringify([shown, await answer('GET /activity')])).not.toContain('typed-value');
  expect(await answer('GET /secrets/NEW/reveal')).toEqual({ value: 'typed-value' });
});

test('a bulk delete takes what its filter matches in one project, and is logged under the name of its caller', async () => {
  expect((await studio.call('member', 'POST /runs/bulk-delete', { filter: { status: 'running' } })).body.deleted).toBe(
    12,
  );
  expect((await answer('GET /runs')).total).toBe(30);
  expect((await answer('GET /api/projects/staging/runs?status=running')).total).toBe(1);
  expect((await answer('GET /activity')).items[0].actor).toBe('member');
});

test('a saved draft changes nothing until it is published', async () => {
  const { draft } = await answer('GET /agents/code-reviewer');
  await answer('PUT /agents/code-reviewer/draft', { ...draft, model: { preset: 'quick' } });
  expect(await answer('GET /agents/code-reviewer')).toMatchObject({ model: { preset: 'deep' }, version: 3 });
  expect(await answer('POST /agents/code-reviewer/publish')).toMatchObject({ model: { preset: 'quick' }, version: 4 });
});

test('deleting a knowledge base detaches it and takes its documents', async () => {
  await answer('DELETE /knowledge-bases/support-faq');
  expect((await answer('GET /agents/customer-support-bot')).knowledgeBases).toEqual(['returns-policy']);
  expect((await answer('GET /documents?knowledgeBaseId=support-faq')).total).toBe(0);
});

test.each([
  ['POST /runs/bulk-delete', { filter: { state: 'failed' } }, 400, 'state'],
  ['POST /agents/sql-writer/scale', { replicas: 0 }, 400, 'replicas'],
  ['GET /runs?since=today', undefined, 400, 'since'],
  ['POST /training-runs', { datasetId: 'none' }, 404, 'no dataset "none"'],
  ['GET /api/projects/staging/runs/run-1042', undefined, 404, 'in this project'],
  ['POST /runs/run-1042/cancel', undefined, 409, 'its status is failed'],
  ['POST /skills', { name: 'Summarize', description: '', instructions: '' }, 409, 'already exists'],
])('%s with %j is refused with its cause', async (request, body, status, cause) => {
  expect(await studio.call('owner', request, body)).toEqual({
    status,
    body: { error: expect.stringContaining(cause) },
  });
});

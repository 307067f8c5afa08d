import { afterAll, expect, test } from 'vitest';
import { startTestStudio } from '../../support/studio.ts';

const studio = await startTestStudio({ ui: false });
afterAll(() => studio.close());

const records = () => JSON.stringify(studio.state.production, (key, value) => (key === 'logs' ? undefined : value));

const EVERYONE = 'owner admin member approver viewer';
const MEMBERS = 'owner admin member';
const ADMINS = 'owner admin';

const TABLE = [
  [EVERYONE, 'GET /runs/run-1042'],
  [EVERYONE, 'GET /sessions'],
  [EVERYONE, 'GET /approvals'],
  [EVERYONE, 'GET /guardrails'],
  [EVERYONE, 'GET /activity'],
  [MEMBERS, 'GET /runs/run-1042/logs'],
  [MEMBERS, 'POST /database/query', { table: 'runs' }],
  [MEMBERS, 'GET /prompts'],
  [MEMBERS, 'GET /config'],
  [MEMBERS, 'PATCH /prompts/refund-reply', { text: 'Be brief.' }],
  [MEMBERS, 'PATCH /config/refund-limit', { value: 300 }],
  [MEMBERS, 'PATCH /settings/workspace', { name: 'Acme Europe' }],
  [MEMBERS, 'PATCH /guardrails/card-numbers', { enabled: false }],
  [MEMBERS, 'PATCH /eval-suites/sql-accuracy', { cases: [] }],
  [MEMBERS, 'POST /eval-runs/eval-3/cancel'],
  [MEMBERS, 'DELETE /documents/warranty'],
  [MEMBERS, 'POST /runs/run-1041/cancel'],
  [MEMBERS, 'DELETE /runs/run-1042'],
  ['owner admin approver', 'POST /approvals/approval-3/decide', { decision: 'approved' }],
  [ADMINS, 'PATCH /settings/workspace', { logRetentionDays: 7 }],
  [ADMINS, 'PATCH /settings/workspace', { mcpEnabled: false }],
  [ADMINS, 'PATCH /settings/model-provider', { timeoutSeconds: 5 }],
  [ADMINS, 'PATCH /settings/browser', { enabled: true }],
  [ADMINS, 'POST /eval-suites/sql-accuracy/launch'],
  [ADMINS, 'GET /secrets'],
  [ADMINS, 'PUT /secrets/SLACK_TOKEN', { value: 'new' }],
  [ADMINS, 'POST /api-keys/ci-pipeline/revoke'],
  [ADMINS, 'PATCH /connections/slack', { enabled: false }],
  [ADMINS, 'DELETE /agents/test-summarizer-bot'],
  [ADMINS, 'POST /training-runs', { datasetId: 'conversations' }],
];

test.each(TABLE)('only %s may %s, and a refusal changes nothing', async (allowed, request, body = undefined) => {
  for (const role of EVERYONE.split(' ')) {
    const before = records();
    const { status } = await studio.call(role, request, body);
    expect(status, role).toBe(allowed.includes(role) ? 200 : 403);
    if (status === 403) expect(records()).toBe(before);
    else if (!request.startsWith('GET')) studio.reset();
  }
});

test('a cookie stops working once its holder has signed out', async () => {
  const headers = { cookie: await studio.cookie('owner') };
  expect((await fetch(`${studio.url}/api/me`, { headers })).status).toBe(200);
  await fetch(`${studio.url}/api/auth/sign-out`, { method: 'POST', headers });
  expect((await fetch(`${studio.url}/api/me`, { headers })).status).toBe(401);
});

test('the sign-in link never leads off the Studio', async () => {
  const response = await fetch(studio.signInUrl('owner', '//elsewhere.test/'), { redirect: 'manual' });
  expect(response.headers.get('location')).toBe('/');
});

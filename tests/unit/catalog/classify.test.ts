import { describe, expect, test } from 'vitest';
import { catalogOfRoutes, giving, taking, withStrings } from '../../support/routes.ts';

const accessOf = (route, source) => catalogOfRoutes({ [route]: source }).operations[0].access;
const thing = giving(withStrings('id', 'name'));
const bulk = (...actions) =>
  taking({
    properties: {
      actions: { items: { oneOf: actions.map((action) => ({ properties: { action: { const: action } } })) } },
    },
  });

const CASES = {
  read: [
    ['GET /jobs/{id}/build', 'Get the latest build'],
    ['GET /run/{id}', ''],
    ['GET /runs', ''],
    ['POST /runs/filter', 'Read Runs'],
    ['POST /runs:search', ''],
    ['POST /runs/lateness', { description: 'Query for the average lateness.', ...thing }],
    ['POST /markdown', { summary: 'Render a document', ...thing }],
    ['PATCH /tasks/{id}/dry_run', 'Patch Task Dry Run'],
    ['GET /pulls/{id}/merge', 'Check if a pull request has been merged'],
    ['GET /deploy_keys', 'List deploy keys'],
    ['GET /kill-switches', 'Search for kill switches'],
    ['GET /exec/{id}/json', 'Inspect an exec instance'],
    ['GET /streams', 'List streams'],
    ['GET /secrets', giving({ items: withStrings('key', 'created_at') })],
    ['GET /runs', giving(withStrings('items', 'next_page_token'))],
    ['GET /connections/{id}', giving(withStrings('id', 'host', 'port', 'login', 'password'))],
    ['GET /billing/invoices', 'List invoices'],
  ],
  write: [
    ['GET /jobs/{id}/run', ''],
    ['GET /tickets/{id}/close', ''],
    ['POST /runs', 'Create Run'],
    ['POST /saved-search', 'Create a saved search'],
    ['POST /tags/lookup', 'Find or create a tag'],
    ['POST /messages/{id}/read', { summary: 'Read a message', ...thing }],
    ['POST /database/query', 'Query the database'],
    ['POST /addons', { summary: 'Get the addons', operationId: 'updateAddons', ...thing }],
    ['POST /queues/{id}/next', { summary: 'Get work', description: 'Runners poll this.', ...thing }],
    ['PUT /saved_searches/filter', ''],
    ['GET /user/email/update', ''],
    ['GET /hooks/{key}', 'Trigger a run'],
    ['PUT /repos/{id}/watch', 'Watch a repo'],
    ['POST /volumes/{id}/attach', 'Attach a volume'],
    ['POST /user/keys', { ...taking(withStrings('key')), ...giving(withStrings('id', 'key')) }],
    ['PATCH /pools', bulk('create', 'update')],
  ],
  confirm: [
    ['GET /machines/{id}/halt', ''],
    ['POST /hosts/{id}/reimage', ''],
    ['POST /payments/{id}/refund', ''],
    ['DELETE /runs/{id}', 'Get a run'],
    ['DELETE /runs/search', ''],
    ['GET /snapshots-delete/{key}', ''],
    ['GET /cache/clear', 'Get rid of entries'],
    ['GET /jobs/{id}/x', 'Cancels the job'],
    ['POST /runs/bulk_delete', 'Read Runs'],
    ['POST /runs/delete/search', ''],
    ['POST /runs/{id}:cancel', ''],
    ['POST /rpc', { operationId: 'purgeQueue' }],
    ['POST /runs/{id}/set_state', ''],
    ['POST /backfills', 'Create Backfill'],
    ['POST /training-runs', ''],
    ['POST /eval-suites/{id}/runs', ''],
    ['POST /suites/{id}/go', 'Launch an eval suite'],
    ['POST /models/{id}/deploy', ''],
    ['PUT /secrets/{name}', taking(withStrings('value'))],
    ['POST /connections', taking(withStrings('host', 'password'))],
    ['PATCH /pools', bulk('create', 'delete')],
  ],
  hidden: [
    ['POST /accounts/{id}/listKeys', ''],
    ['GET /databases/{id}/connection-string', ''],
    ['GET /actuator/heapdump', ''],
    ['GET /runners/registration-token', ''],
    ['GET /secrets/{name}', giving(withStrings('name', 'value'))],
    ['GET /tokens/{id}/view_key', ''],
    ['GET /cluster', giving(withStrings('id', 'version', 'created', 'updated', 'JoinTokens'))],
    ['POST /users/{id}/tokens', ''],
    ['POST /apps', { ...taking(withStrings('name')), ...giving(withStrings('name', 'client_secret')) }],
    ['POST /secrets/{name}/reveal', ''],
    ['GET /events', giving({}, 'text/event-stream')],
    ['GET /watch/pods', ''],
    ['GET /shell', { responses: { 101: {} } }],
    ['GET /stats', { parameters: [{ name: 'stream', in: 'query', schema: { default: true } }] }],
    ['POST /files', taking({ properties: { file: { type: 'string', format: 'binary' } } }, 'multipart/form-data')],
    ['PUT /archive', taking({}, 'application/x-tar')],
    ['GET /auth/logout', ''],
    ['POST /login', ''],
    ['PUT /me/password', ''],
    ['PUT /billing/plan', ''],
    ['POST /agents/{id}/publish', "Publish the agent's saved draft"],
    ['POST /agents/{id}/draft/publish', ''],
  ],
};

describe.each(Object.entries(CASES))('with no profile, access is %s', (access, cases) => {
  test.each(cases)('for %s %j', (route, source) => {
    expect(accessOf(route, source)).toBe(access);
  });
});

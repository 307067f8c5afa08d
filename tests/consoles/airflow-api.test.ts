import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import shipped from '../../lib/profiles/consoles/airflow.json' with { type: 'json' };
import { call, read, write } from '../support/scripted-model.ts';
import { airflowCases, DAG, RUN } from './airflow-cases.ts';
import { apiClient } from './servers/sandbox.ts';
import { seededConsole } from './servers/start.ts';
import { said, startWriter, unsaidSentences } from './writer.ts';

const { unknownToConsole } = await import('./checks.ts');

function lineOf({ card, receipt }, hasAskedAnyway) {
  const access = card && (hasAskedAnyway ? 'confirm' : card.access);
  const { sentence = receipt.sentence, matches, consequences = [], problem } = card ?? {};
  const count = matches && `${matches.everything ? 'all ' : ''}${matches.count} ${matches.noun}`;
  return [access, sentence, count, ...consequences, problem, receipt.outcome, receipt.detail]
    .filter(Boolean)
    .join(' | ');
}

describe.each([
  ['newest', 'airflow_estate'],
  ['oldest', 'oldest_airflow'],
])('on the %s Airflow', (release, server) => {
  const airflow = {};
  const tokens = {};
  let writer;
  const api = (...request) =>
    apiClient(`${airflow.url}/api/v2`, { authorization: `Bearer ${airflow.token}` })(...request);
  const get = (path) =>
    api('GET', path).catch((error) => (/ 404: /.test(error.message) ? null : Promise.reject(error)));
  const signIn = (name, path = '/', settings = {}) =>
    writer.rig.open(airflow.url + path, `_token=${tokens[name]}`, settings);
  async function resultOn(path, ...replies) {
    await signIn('admin', path);
    return (await writer.rig.play(...replies)).result;
  }

  beforeAll(async () => {
    Object.assign(airflow, await seededConsole(server));
    for (const [username, password] of Object.entries(airflow.passwords)) {
      tokens[username] = (await apiClient(airflow.url)('POST', '/auth/token', { username, password })).access_token;
    }
    writer = await startWriter(`${airflow.url}/`, { cookie: `_token=${tokens.admin}` });
  });
  afterAll(async () => {
    await writer?.close();
    await airflow.stop?.();
  });

  test('the profile names only what this release has', async () => {
    expect(await unknownToConsole('airflow', airflow.url, airflow.version)).toEqual([]);
  });

  test('health finds no triggerer, an empty pool, and the one failure among hundreds of another', async () => {
    await api('POST', '/pools', { name: 'drained', slots: 0, include_deferred: false });
    const { output, publication } = await resultOn('/', call('check_health', {}));
    await api('DELETE', '/pools/drained', {});
    expect(output).toContain('Pool drained has no slots');
    expect(output).toContain('\n230 failed runs in 24 h:');
    const { problems, unchecked, fine } = publication.health;
    const texts = [...problems.flatMap(({ facts }) => facts), ...unchecked].map(({ text }) => text).join('\n');
    expect(texts).toMatch(/The triggerer (is down|reports no status)/);
    expect(texts).toContain('discount_code');
    expect(fine.map(({ text }) => text)).not.toContain('Components');
  });

  test('with no profile, the address and the document lead to the cause and to the components', async () => {
    await signIn('admin');
    const page = `${airflow.url}/dags/orders_etl/runs/${airflow.runId}`;
    const [cause, health] = await writer.outputsUnaided(page, call('diagnose', {}), call('check_health', {}));
    expect(cause).toMatch(/^Cause: .*discount_code.*Could not check: the last good run/s);
    expect(health).toMatch(/triggerer (reports no status|is unhealthy).*Recent failures: no profile/s);
  });

  test('@ finds a Dag and a run by part of a name, and takes a wildcard as text', async () => {
    await signIn('admin');
    expect(await writer.mentions('ORDERS_E')).toContain('Dag @orders_etl (dag_id: orders_etl)');
    const run = `Dag run @${airflow.runId} (dag_id: orders_etl, dag_run_id: ${airflow.runId})`;
    expect(await writer.mentions(airflow.runId)).toContain(run);
    expect(await writer.mentions('')).toContainEqual(expect.stringMatching(/^Asset @\S+ \(asset_id: \d+\)$/));
    expect(await writer.mentions('orders%|~')).toEqual([]);
  });

  test('triage counts all 230 failed runs, and gives the one that timed out its cause', async () => {
    expect((await get('/dags/~/dagRuns?state=failed')).total_entries).toBe(230);
    const { output, publication } = await resultOn('/', call('triage_failures', {}));
    expect(output).toMatch(/^230 failures, 3 causes\./);
    expect(output).not.toContain('INCOMPLETE');
    const run = `${airflow.url}/dags/orders_etl/runs/${encodeURIComponent(airflow.runId)}`;
    expect(publication.causes).toMatchObject([
      { error: expect.stringContaining('SFTP server refused'), runs: { length: 228 } },
      {
        error: expect.stringContaining('discount_code'),
        runs: [{ name: 'orders_etl.load[1]', url: `${run}/tasks/load/mapped/1` }],
        rerun: [expect.stringContaining('"task_ids":[["load",1]]')],
      },
      {
        error: 'No task failed: the run reached its dagrun_timeout of 2 s',
        runs: [{ url: `${airflow.url}/dags/slow_export/runs/too_slow` }],
        rerun: [expect.stringContaining('/clear"')],
      },
    ]);
    expect(publication.causes[0].runs[0].url).toMatch(/\/tasks\/pull$/);
  });

  test.each(['/dags/slow_export/runs/too_slow', '/dags/slow_export'])(
    'a comparison on %s finds the timeout',
    async (path) => {
      const { output } = await resultOn(path, call('compare_runs', {}));
      expect(output).toMatch(
        /^Failed: slow_export too_slow.*\nLast good: slow_export in_time.*\nThe cause: .*dagrun_timeout of 2 s/,
      );
    },
  );

  test('a run that has not failed has nothing to compare', async () => {
    expect((await resultOn('/dags/slow_export/runs/in_time', call('compare_runs', {}))).output).toContain(
      'no failed run',
    );
  });

  test('a list says that more pages follow', async () => {
    const { output } = await resultOn('/', read(`GET ${DAG}/dagRuns`, { dag_id: '~', state: ['failed'] }));
    expect(output).toContain('The total is 230; this page has 50. Next page: offset=50.');
  });

  test("a mapped task's log without its index names that argument", async () => {
    const path = { dag_id: 'orders_etl', dag_run_id: airflow.runId, task_id: 'load', try_number: 2 };
    const { output } = await resultOn(
      '/',
      read(`GET ${RUN}/taskInstances/{task_id}/logs/{try_number}`, { parameters: { path } }),
    );
    expect(output).toMatch(/^HTTP 404.*the query needs map_index/s);
    expect(output).not.toContain('guess');
  });

  test('health shows the state of a triggerer that never ran', async () => {
    const { triggerer } = await get('/monitor/health');
    const { output } = await resultOn('/', read('GET /api/v2/monitor/health'));
    expect(output).toContain(`"triggerer":{"status":${JSON.stringify(triggerer.status)}`);
  });

  test("a viewer's search says which roles a match needs", async () => {
    await signIn('viewer');
    const { result } = await writer.rig.play(call('list_operations', { query: 'delete variable' }));
    expect(result.output).toMatch(/\d+ match(es need| needs) the op or admin role/);
  });

  test('a Dag file is reparsed by its token, which the model never sees', async () => {
    const { file_token: token } = await get('/dags/orders_etl');
    await signIn('admin');
    const asking = await writer.rig.play(read(`GET ${DAG}`, { dag_id: 'orders_etl' }), ({ result }) =>
      write('PUT /api/v2/parseDagFile/{file_token}', { file_token: /"file_token":"(.+?)"/.exec(result)[1] }),
    );
    expect(asking.item.preview.sentence).toBe('Ask Airflow to parse orders.py again.');
    const { result, events } = await asking.approve();
    // Airflow accepts only a token that it signed, and shows nowhere what waits to be parsed.
    expect(result).toMatchObject({
      output: expect.stringContaining('HTTP 201'),
      receipt: { outcome: 'sent', sentence: 'Ask Airflow to parse orders.py again' },
    });
    expect(JSON.stringify([events, writer.rig.model.requests])).not.toContain(token);
    said.push({ route: asking.item.effect.operation, sentence: result.receipt.sentence });
    const forged = await writer.write('PUT /api/v2/parseDagFile/{file_token}', { path: { file_token: 'unsigned' } });
    expect(forged.receipt.outcome).toBe('refused');
  });

  const all = airflowCases({ api, get, airflow });
  const cases = all.filter(({ oldest }) => (release === 'oldest' ? oldest : oldest !== 'only'));

  test.each(cases.map((one) => [one.name, one]))('%s', async (_, { route, scene, isOpenToViewers }) => {
    await signIn('admin');
    const { call, says, state, from, to, undoes, pages = 1 } = await scene();
    if (!isOpenToViewers && cases.find((one) => one.route === route).scene === scene) {
      await signIn('viewer');
      const { receipt } = await writer.write(route, call);
      expect(receipt).toMatchObject({ outcome: 'refused', detail: expect.stringMatching(/^HTTP 403/) });
    }
    // What the card calls for a confirmation must ask even where writes need not.
    const mustAsk = /^(\/\^)?confirm/.test(String(says));
    await signIn('admin', '/', { writeMode: mustAsk ? 'write_without_asking' : 'ask' });
    expect(await state()).toEqual(from);

    const written = await writer.write(route, call);
    expect(lineOf(written, mustAsk)).toEqual(says instanceof RegExp ? expect.stringMatching(says) : says);
    expect(await state()).toEqual(to);
    expect(written.readBacks.length).toBeLessThanOrEqual(pages);
    for (const consequence of written.card?.consequences ?? []) expect(written.output).toContain(consequence);
    if (!undoes) return;
    const { receipts } = await written.undo();
    expect(new Set(receipts.map(({ outcome }) => outcome))).toEqual(new Set(['done']));
    expect(await state()).toEqual(from);
  });

  if (release === 'newest') {
    test('those were all the writes that the profile describes', async () => {
      expect(await unsaidSentences(shipped, airflow.version)).toEqual([]);
    });
  }
});

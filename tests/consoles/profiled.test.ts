import { describe, expect, onTestFinished, test } from 'vitest';
import airflow from '../../lib/profiles/consoles/airflow-2.json' with { type: 'json' };
import mlflow from '../../lib/profiles/consoles/mlflow.json' with { type: 'json' };
import temporal from '../../lib/profiles/consoles/temporal.json' with { type: 'json' };
import { startCopilot } from '../support/copilot.ts';
import { call, write } from '../support/scripted-model.ts';
import { apiClient } from './servers/sandbox.ts';
import { seededConsole } from './servers/start.ts';

const own = `t${crypto.randomUUID().slice(0, 8)}`;

/** Each makes a thing to change. `screens` gives the ids of each screen, and a text that only its page shows. */
const CONSOLES = {
  async mlflow({ url, experimentId: experiment_id, failedRunId }) {
    const api = apiClient(`${url}/api/2.0/mlflow`);
    const { run_id } = (await api('POST', '/runs/create', { experiment_id, run_name: own, start_time: 1 })).run.info;
    await api('POST', '/registered-models/create', { name: own, description: 'Predicts churn' });
    return {
      profile: mlflow,
      open: { run_id: failedRunId },
      change: write('POST /ajax-api/2.0/mlflow/runs/update', { body: { run_id, status: 'KILLED' } }),
      card: `Mark run ${own} as killed.`,
      isChanged: async () => (await api('GET', `/runs/get?run_id=${run_id}`)).run.info.status === 'KILLED',
      screens: {
        experiments: [{}, 'Default'],
        experiment: [{ experiment_id }, 'wider-window'],
        models: [{}, 'Registered Models'],
        model: [{ model_name: own }, 'Predicts churn'],
        run: [{ experiment_id, run_id: failedRunId }, failedRunId],
      },
    };
  },

  async temporal({ url, workflowId: workflow_id, failedRunId }) {
    const api = apiClient(`${url}/api/v1/namespaces/default`, { cookie: `_csrf=${own}`, 'x-csrf-token': own });
    await api('POST', `/workflows/${own}`, { workflowType: { name: 'SlowExport' }, taskQueue: { name: 'nobody' } });
    return {
      profile: temporal,
      open: { workflow_id, run_id: failedRunId },
      change: write('POST /api/v1/namespaces/{namespace}/workflows/{workflow_id}/terminate', {
        parameters: { path: { workflow_id: own } },
        body: { reason: 'stuck' },
      }),
      card: `Terminate workflow ${own}.`,
      isChanged: async () =>
        (await api('GET', `/workflows/${own}`)).workflowExecutionInfo.status.endsWith('TERMINATED'),
      screens: {
        workflows: [{ query: 'WorkflowId="orders-apac-3"' }, '1 Workflow'],
        schedules: [{}, 'year-end'],
        'new-schedule': [{}, 'Create Schedule'],
        schedule: [{ schedule_id: 'year-end' }, 'Upcoming Runs'],
        workflow: [{ workflow_id, run_id: failedRunId }, 'discount_code'],
      },
    };
  },

  async airflow_2({ url, password, failedRunId }) {
    const dag_id = 'orders_etl';
    const api = apiClient(`${url}/api/v1/dags/${dag_id}`, { authorization: `Basic ${btoa(`admin:${password}`)}` });
    const task = `/dagRuns/${own}/taskInstances/load`;
    await api('POST', '/dagRuns', { dag_run_id: own });
    await api('PATCH', task, { dry_run: false, new_state: 'failed' });
    return {
      profile: airflow,
      async signIn(page) {
        await page.goto(`${url}/login/`);
        await page.locator('#username').fill('admin');
        await page.locator('#password').fill(password);
        await page.locator('[type=submit]').click();
        await page.waitForURL('**/home');
      },
      open: { dag_id, dag_run_id: failedRunId, task_id: 'load' },
      change: write('POST /dags/{dag_id}/clearTaskInstances', {
        parameters: { path: { dag_id } },
        body: { dry_run: false, dag_run_id: own, task_ids: ['load'], reset_dag_runs: true },
      }),
      card: `Rerun load of orders_etl in run ${own}.`,
      isChanged: async () => (await api('GET', task)).state === null,
      screens: {
        dags: [{ status: 'all' }, 'daily_report'],
        dag: [{ dag_id }, 'DAG Runs Summary'],
        run: [{ dag_id, dag_run_id: failedRunId }, 'Dag Run Details'],
        task: [{ dag_id, dag_run_id: failedRunId, task_id: 'load' }, 'Clear task'],
      },
    };
  },
};

describe.each(Object.keys(CONSOLES))('%s', (name) => {
  test('its profile names the open run, makes a change with a true card and receipt, and opens each screen', async () => {
    const server = await seededConsole(name);
    onTestFinished(server.stop);
    const { profile, signIn, open, change, card, isChanged, screens } = await CONSOLES[name](server);
    const copilot = await startCopilot(server.failedRunPage, { signIn });
    onTestFinished(copilot.close);

    let pointer;
    copilot.model.play((turn) => {
      pointer = turn.pointer;
      return change;
    }, 'Done.');
    const turn = await copilot.ask('Go ahead.', 'approve');
    expect(pointer.open).toMatchObject(open);
    expect(turn.cards).toEqual([expect.stringContaining(card)]);
    expect([turn.receipts.map(({ outcome }) => outcome), await isChanged()]).toEqual([['done'], true]);

    // Airflow's list pages stall its one web worker in a browser, so airflow-2-writes.test.ts fetches them.
    const listed = profile.screens.flatMap(({ id, path, unlisted }) => (unlisted || path.endsWith('/list/') ? [] : id));
    expect(Object.keys(screens).sort()).toEqual(listed.sort());
    for (const [screen, [ids, text]] of Object.entries(screens)) {
      let told;
      copilot.model.play(call('navigate', { screen, open: ids }), ({ result }) => {
        told = result;
        return 'There.';
      });
      await copilot.ask(`Open ${screen}.`, 'approve');
      expect.soft(told).toContain(`"screen":"${screen}"`);
      const shown = copilot.page.getByText(text).filter({ visible: true }).first();
      expect.soft(await shown.waitFor({ timeout: 15_000 }).catch(() => `${screen} lacks ${text}`)).toBeUndefined();
    }
  });
});

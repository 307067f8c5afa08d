import { isDeepStrictEqual } from 'node:util';
import { startStudio } from '../../demo/server.ts';
import { startAirflow } from '../consoles/servers/airflow.ts';
import { startAirflow2 } from '../consoles/servers/airflow-2.ts';
import { dagsterClient, startDagster } from '../consoles/servers/dagster.ts';
import { seedShop } from '../consoles/servers/gitea.ts';
import { startPrefectWithHistory } from '../consoles/servers/prefect-history.ts';
import { apiClient, until } from '../consoles/servers/sandbox.ts';
import { seededConsole } from '../consoles/servers/start.ts';

async function submitSignIn(page, url, fields, landing) {
  await page.goto(url);
  for (const [name, value] of Object.entries(fields)) await page.locator(`input[name=${name}]`).fill(value);
  await page.keyboard.press('Enter');
  await page.waitForURL(landing);
}

async function studio() {
  const { url, state, reset, signInUrl, close } = await startStudio();
  return {
    url,
    stop: close,
    reset() {
      reset();
      return { state, project: state.production };
    },
    signIn: (page, role = 'owner') => page.goto(signInUrl(role)),
  };
}

const pick = (records, ...fields) => records.map((record) => fields.map((field) => record[field]).join()).sort();

async function prefectOn(server) {
  const api = apiClient(`${server.url}/api`);
  const all = (kind, filter = {}) => api('POST', `/${kind}/filter`, filter);
  const inState = (...types) => ({ flow_runs: { state: { type: { any_: types } } } });
  const seeded = pick(await all('flows'), 'id');
  return {
    ...server,
    async reset() {
      for (const { id } of await all('flows')) if (!seeded.includes(id)) await api('DELETE', `/flows/${id}`);
      for (const { name } of await all('work_pools')) await api('DELETE', `/work_pools/${name}`);
      for (const { id, paused } of await all('deployments')) {
        if (paused) await api('POST', `/deployments/${id}/resume_deployment`);
      }
      for (const { id } of await all('flow_runs', inState('CRASHED', 'SCHEDULED', 'PENDING')))
        await api('DELETE', `/flow_runs/${id}`);
      return { ...server, api };
    },
    survey: async () => [
      pick(await all('deployments'), 'id', 'name'),
      await api('POST', '/flow_runs/count', {}),
      await api('POST', '/flow_runs/count', inState('FAILED')),
    ],
  };
}

/** Both releases of Airflow, whose APIs agree on all of this. `connect` gives a client. */
async function airflowOn({ facts, stop }, connect, signIn) {
  const runsOf = async (api) => (await api('GET', '/dags/~/dagRuns')).dag_runs;
  const dagsOf = async (api) => (await api('GET', '/dags')).dags;
  const pathOf = ({ dag_id, dag_run_id }) => `/dags/${dag_id}/dagRuns/${encodeURIComponent(dag_run_id)}`;
  const seeded = (await runsOf(await connect())).map(pathOf);
  return {
    ...facts,
    stop,
    signIn,
    async reset() {
      const api = await connect();
      for (const { dag_id, is_paused } of await dagsOf(api)) {
        if (is_paused !== (dag_id === 'daily_report')) await api('PATCH', `/dags/${dag_id}`, { is_paused: !is_paused });
      }
      for (const run of (await runsOf(api)).map(pathOf)) if (!seeded.includes(run)) await api('DELETE', run);
      for (const { key } of (await api('GET', '/variables')).variables) await api('DELETE', `/variables/${key}`);
      for (const { name } of (await api('GET', '/pools')).pools) {
        if (name !== 'default_pool') await api('DELETE', `/pools/${name}`);
      }
      return { ...facts, api };
    },
    async survey() {
      const api = await connect();
      const { slots } = await api('GET', '/pools/default_pool');
      return [pick(await dagsOf(api), 'dag_id'), pick(await runsOf(api), 'dag_run_id', 'state'), slots];
    },
  };
}

async function airflow(seeds) {
  const server = await startAirflow({ seeds });
  const { url, passwords } = server.facts;
  // A token would expire in the course of a slow evaluation.
  async function connect() {
    const credentials = { username: 'admin', password: passwords.admin };
    const { access_token } = await apiClient(url)('POST', '/auth/token', credentials);
    return apiClient(`${url}/api/v2`, { authorization: `Bearer ${access_token}` });
  }
  return airflowOn(server, connect, (page, username = 'admin') =>
    submitSignIn(page, `${url}/auth/login`, { username, password: passwords[username] }, `${url}/`),
  );
}

async function airflow2(seeds) {
  const server = await startAirflow2({ seeds });
  const { url, password } = server.facts;
  const connect = () => apiClient(`${url}/api/v1`, { authorization: `Basic ${btoa(`admin:${password}`)}` });
  return airflowOn(server, connect, (page) =>
    submitSignIn(page, `${url}/login/`, { username: 'admin', password }, '**/home'),
  );
}

async function dagster(seeds) {
  const { facts, stop } = await startDagster({ seeds });
  const { ask, launch, statusOf } = dagsterClient(facts.url);
  const shop = { repositoryLocationName: 'shop', repositoryName: '__repository__' };
  const runs = async () =>
    (await ask('{ runsOrError { ... on Runs { results { id status parentRunId stepKeysToExecute } } } }')).runsOrError
      .results;
  const stateOf = async (name) => {
    const query = `query($selector: InstigationSelector!) {
      instigationStateOrError(instigationSelector: $selector) { ... on InstigationState { id status } }
    }`;
    return (await ask(query, { selector: { ...shop, name } })).instigationStateOrError;
  };
  return {
    ...facts,
    stop,
    async reset() {
      for (const { id } of await runs()) {
        if (id === facts.failedRunId || id === facts.goodRunId) continue;
        await until('a run to end', async () => {
          await ask('mutation($id: String!) { terminateRun(runId: $id) { __typename } }', { id });
          return ['SUCCESS', 'FAILURE', 'CANCELED'].includes(await statusOf(id));
        });
        await ask('mutation($id: String!) { deleteRun(runId: $id) { __typename } }', { id });
      }
      await ask(
        `mutation($schedule: ScheduleSelector!, $sensor: SensorSelector!) {
          startSchedule(scheduleSelector: $schedule) { __typename }
          startSensor(sensorSelector: $sensor) { __typename }
        }`,
        { schedule: { ...shop, scheduleName: 'every_morning' }, sensor: { ...shop, sensorName: 'new_files' } },
      );
      return { ...facts, ask, launch, runs, stateOf };
    },
    survey: async () => pick(await runs(), 'id', 'status'),
  };
}

async function mlflow() {
  const server = await seededConsole('mlflow');
  const api = apiClient(`${server.url}/api/2.0/mlflow`);
  const experiments = async () => (await api('POST', '/experiments/search', { max_results: 100 })).experiments;
  const seeded = pick(await experiments(), 'experiment_id');
  return {
    ...server,
    async reset() {
      for (const { experiment_id } of await experiments()) {
        if (seeded.includes(experiment_id)) continue;
        // A deleted experiment keeps its name from being used again.
        await api('POST', '/experiments/update', { experiment_id, new_name: crypto.randomUUID() });
        await api('POST', '/experiments/delete', { experiment_id });
      }
      return { ...server, api };
    },
    survey: async () => [
      pick(await experiments(), 'name'),
      await api('POST', '/runs/search', { experiment_ids: seeded }),
    ],
  };
}

async function temporal() {
  const server = await seededConsole('temporal');
  const token = crypto.randomUUID();
  const api = apiClient(`${server.url}/api/v1/namespaces/default`, { cookie: `_csrf=${token}`, 'x-csrf-token': token });
  const infoOf = async (id) => (await api('GET', `/workflows/${id}`)).workflowExecutionInfo;
  const statusOf = async (id) => (await infoOf(id)).status.replace('WORKFLOW_EXECUTION_STATUS_', '');
  const listed = async (query) => {
    const { executions = [] } = await api('GET', `/workflows?query=${encodeURIComponent(query)}`);
    return executions.map(({ execution }) => execution.workflowId);
  };
  const running = () => listed('ExecutionStatus="Running"');
  async function start(id, type, queue) {
    const body = { workflowType: { name: type }, taskQueue: { name: queue }, requestId: crypto.randomUUID() };
    const { runId } = await api('POST', `/workflows/${id}`, body);
    await until(`${id} to be listed`, async () => (await listed(`RunId="${runId}"`)).length > 0);
    return { runId };
  }
  const seeded = await running();
  return {
    ...server,
    async reset() {
      for (const id of await running()) {
        if (!seeded.includes(id) && (await statusOf(id)) === 'RUNNING')
          await api('POST', `/workflows/${id}/terminate`, {});
      }
      for (const id of seeded) if ((await statusOf(id)) !== 'RUNNING') await start(id, 'SlowExport', 'orders');
      await api('POST', '/schedules/year-end/patch', { patch: { unpause: 'As seeded' } });
      return { ...server, api, infoOf, statusOf, start };
    },
    survey: () => statusOf('orders-apac-3'),
  };
}

async function gitea() {
  const server = await seededConsole('gitea');
  const { url, password, tokens } = server;
  const api = apiClient(`${url}/api/v1`, { authorization: `token ${tokens.maintainer}` });
  return {
    ...server,
    async reset() {
      await api('DELETE', '/repos/maintainer/shop');
      await seedShop(api);
      await api('PUT', '/repos/maintainer/shop/collaborators/reporter', { permission: 'read' });
      return { api };
    },
    signIn: (page, user_name = 'maintainer') =>
      submitSignIn(page, `${url}/user/login`, { user_name, password }, `${url}/`),
    tokenOf: (role = 'maintainer') => tokens[role],
  };
}

/**
 * Each starts a seeded console, with the tasks' own seeds added. Its `reset` undoes what tasks are meant to change, and
 * gives what their judges read. Its `survey` reads what tasks rely on and a reset cannot put back.
 */
const CONSOLES = {
  studio,
  prefect: async () => prefectOn(await seededConsole('prefect')),
  'prefect-history': async () => prefectOn(await startPrefectWithHistory()),
  airflow,
  gitea,
  temporal,
  mlflow,
  dagster,
  airflow2,
};

/** The console of these tasks. `isSpoiled` tells whether a stray write has left it unfit for the next one. */
export async function startConsole(tasks) {
  const site = await CONSOLES[tasks[0].console](tasks.flatMap(({ seed }) => seed ?? []));
  const seeded = await site.survey?.();
  async function isSpoiled() {
    await site.reset();
    return !isDeepStrictEqual(await site.survey?.(), seeded);
  }
  return { ...site, isSpoiled: () => isSpoiled().catch(() => true) };
}

export async function freshWorld(site, task) {
  const world = await site.reset();
  const prepared = await task.prepare?.(world);
  return { ...world, ...prepared, before: structuredClone(world.state) };
}

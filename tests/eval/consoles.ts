import { startStudio } from '../../demo/server.ts';
import { seedShop } from '../consoles/servers/gitea.ts';
import { startPrefectWithHistory } from '../consoles/servers/prefect-history.ts';
import { apiClient } from '../consoles/servers/sandbox.ts';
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
    resetsWholly: true,
    reset() {
      reset();
      return { state, project: state.production };
    },
    signIn: (page, role = 'owner') => page.goto(signInUrl(role)),
  };
}

function prefectOn(server) {
  const api = apiClient(`${server.url}/api`);
  return {
    ...server,
    async reset() {
      for (const { id, paused } of await api('POST', '/deployments/filter', {})) {
        if (paused) await api('POST', `/deployments/${id}/resume_deployment`);
      }
      const planted = await api('POST', '/flow_runs/filter', { flow_runs: { state: { type: { any_: ['CRASHED'] } } } });
      for (const { id } of planted) await api('DELETE', `/flow_runs/${id}`);
      return { ...server, api };
    },
  };
}

async function airflow() {
  const server = await seededConsole('airflow');
  const { url, passwords } = server;
  return {
    ...server,
    async reset() {
      // A token would expire in the course of a slow evaluation.
      const { access_token } = await apiClient(url)('POST', '/auth/token', {
        username: 'admin',
        password: passwords.admin,
      });
      const api = apiClient(`${url}/api/v2`, { authorization: `Bearer ${access_token}` });
      await api('PATCH', '/dags/orders_etl', { is_paused: false });
      return { ...server, api };
    },
    signIn: (page, username = 'admin') =>
      submitSignIn(page, `${url}/auth/login`, { username, password: passwords[username] }, `${url}/`),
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

/** Each starts a seeded console. Its `reset` undoes what tasks are meant to change, and gives what their judges read. */
export const CONSOLES = {
  studio,
  prefect: async () => prefectOn(await seededConsole('prefect')),
  'prefect-history': async () => prefectOn(await startPrefectWithHistory()),
  airflow,
  gitea,
};

export async function freshWorld(site, task) {
  const world = await site.reset();
  const prepared = await task.prepare?.(world);
  return { ...world, ...prepared, before: structuredClone(world.state) };
}

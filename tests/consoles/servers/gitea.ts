import { join } from 'node:path';
import { RELEASES } from '../releases.ts';
import { installed } from './install.ts';
import { apiClient, createSandbox, freePort } from './sandbox.ts';

const PACKAGES = { name: 'gitea', version: RELEASES.gitea.newest, conda: [`gitea=${RELEASES.gitea.newest}`] };

const configuration = (home, port) => `
WORK_PATH = ${home}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = http://127.0.0.1:${port}/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
[picture]
DISABLE_GRAVATAR = true
[cron.update_checker]
ENABLED = false
`;

async function createToken(url, name, password) {
  const api = apiClient(`${url}/api/v1`, { authorization: `Basic ${btoa(`${name}:${password}`)}` });
  return (await api('POST', `/users/${name}/tokens`, { name: 'copilot', scopes: ['all'] })).sha1;
}

export async function seedShop(api) {
  const repo = '/repos/maintainer/shop';
  await api('POST', '/user/repos', { name: 'shop', private: true, auto_init: true, readme: 'Default' });
  await api('POST', `${repo}/contents/docs/deploy.md`, { content: btoa('Deploys leave on Tuesdays.\n') });
  await api('POST', `${repo}/issues`, { title: 'Checkout times out', body: 'It hangs for 30 seconds.' });
  await api('POST', `${repo}/issues/1/comments`, { body: 'The cause is an expired certificate on the gateway.' });
  await api('POST', `${repo}/issues`, { title: 'Add a dark theme' });
}

export async function startGitea() {
  const sandbox = createSandbox(installed(PACKAGES), { unprivileged: true });
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const config = ['--config', join(sandbox.home, 'app.ini')];
  sandbox.write('app.ini', configuration(sandbox.home, port));
  const password = crypto.randomUUID();
  await sandbox.run(['migrate', ...config]);
  for (const name of ['maintainer', 'reporter']) {
    const account = ['--username', name, '--password', password, '--email', `${name}@example.test`];
    await sandbox.run(['admin', 'user', 'create', ...config, ...account, '--must-change-password=false']);
  }
  sandbox.start(['web', ...config]);
  await sandbox.answers(`${url}/api/v1/version`);

  const tokens = {
    maintainer: await createToken(url, 'maintainer', password),
    reporter: await createToken(url, 'reporter', password),
  };
  await seedShop(apiClient(`${url}/api/v1`, { authorization: `token ${tokens.maintainer}` }));
  return { facts: { url, password, tokens }, stop: sandbox.stop };
}

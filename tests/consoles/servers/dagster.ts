import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { RELEASES } from '../releases.ts';
import { installed } from './install.ts';
import { apiClient, createSandbox, freePort, until } from './sandbox.ts';

const version = RELEASES.dagster.newest;
const PACKAGES = { name: 'dagster', version, pypi: [`dagster==${version}`, `dagster-webserver==${version}`] };

// With this coordinator the web server starts runs itself, so no daemon is needed.
const CONFIGURATION = `
telemetry: { enabled: false }
nux: { enabled: false }
run_coordinator: { module: dagster.core.run_coordinator, class: DefaultRunCoordinator }
`;

/** Asks Dagster directly, so that a test can see what the server holds. */
export function dagsterClient(url) {
  const api = apiClient(url);
  const ask = async (query, variables) => {
    const { data, errors } = await api('POST', '/graphql', { query, variables });
    if (errors) throw new Error(JSON.stringify(errors));
    return data;
  };
  const statusOf = async (id) =>
    (await ask('query($id: ID!) { runOrError(runId: $id) { ... on Run { status } } }', { id })).runOrError.status;
  /** Starts a job and gives its run's id once the run has this status. */
  const launch = async (jobName, status) => {
    const selector = { repositoryLocationName: 'shop', repositoryName: '__repository__', jobName };
    const { launchRun } = await ask(
      `mutation($selector: JobOrPipelineSelector!) {
        launchRun(executionParams: { selector: $selector }) {
          ... on LaunchRunSuccess { run { id } }
          ... on Error { message }
        }
      }`,
      { selector },
    );
    await until(`${jobName} to reach ${status}`, async () => (await statusOf(launchRun.run.id)) === status);
    return launchRun.run.id;
  };
  return { ask, statusOf, launch };
}

/** Each of `seeds` adds the `source` of the job that it names. */
export async function startDagster({ seeds = [] } = {}) {
  const sandbox = createSandbox(join(dirname(installed(PACKAGES)), 'dagster-webserver'));
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const sources = [
    readFileSync(join(import.meta.dirname, 'seeds/dagster_jobs.py'), 'utf8'),
    ...seeds.map(({ name, source }) => `${source}\ndefs = dg.Definitions.merge(defs, dg.Definitions(jobs=[${name}]))`),
  ];
  const jobs = { relative_path: sandbox.write('dagster_jobs.py', sources.join('\n')), location_name: 'shop' };
  const workspace = sandbox.write('workspace.yaml', JSON.stringify({ load_from: [{ python_file: jobs }] }));
  sandbox.write('dagster.yaml', CONFIGURATION);
  sandbox.start(['-w', workspace, '-h', '127.0.0.1', '-p', port], {
    DAGSTER_HOME: sandbox.home,
    PYTHONDONTWRITEBYTECODE: '1',
  });
  await sandbox.answers(`${url}/server_info`);
  const { launch } = dagsterClient(url);
  const goodRunId = await launch('daily_report', 'SUCCESS');
  const failedRunId = await launch('orders_etl', 'FAILURE');
  const facts = { url, version, failedRunId, goodRunId, failedRunPage: `${url}/runs/${failedRunId}` };
  return { facts, stop: sandbox.stop };
}

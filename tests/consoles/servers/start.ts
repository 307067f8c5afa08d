import { readFileSync, writeFileSync } from 'node:fs';
import { startAirflow } from './airflow.ts';
import { startAirflow2 } from './airflow-2.ts';
import { startDagster } from './dagster.ts';
import { startGitea } from './gitea.ts';
import { startMlflow } from './mlflow.ts';
import { startPrefect } from './prefect.ts';
import { startTemporal } from './temporal.ts';
import { startTroubledAirflow, startTroubledPrefect } from './troubles.ts';

const STARTERS = {
  airflow: startAirflow,
  open_airflow: () => startAirflow({ open: true }),
  airflow_estate: () => startAirflow({ estate: true }),
  oldest_airflow: () => startAirflow({ release: 'oldest', estate: true }),
  airflow_2: startAirflow2,
  open_airflow_2: () => startAirflow2({ open: true }),
  dagster: startDagster,
  gitea: startGitea,
  mlflow: startMlflow,
  temporal: startTemporal,
  prefect: startPrefect,
  oldest_prefect: () => startPrefect({ release: 'oldest' }),
  troubled_airflow: startTroubledAirflow,
  troubled_prefect: startTroubledPrefect,
  guarded_prefect: () => startPrefect({ guarded: true }),
};

/**
 * A real, seeded console: its `url`, the facts of its seed, and `stop`.
 * SEEDED_PREFECT and its like name the facts file of one that is already running.
 */
export async function seededConsole(name) {
  const factsPath = process.env[`SEEDED_${name.toUpperCase()}`];
  if (factsPath) return { ...JSON.parse(readFileSync(factsPath, 'utf8')), stop: async () => {} };
  const { facts, stop } = await STARTERS[name]();
  return { ...facts, stop };
}

if (import.meta.main) {
  const [name, factsPath] = process.argv.slice(2);
  if (!Object.hasOwn(STARTERS, name))
    throw new Error(`Usage: start.ts ${Object.keys(STARTERS).join('|')} [FACTS_FILE]`);
  const { facts, stop } = await STARTERS[name]();
  if (factsPath) writeFileSync(factsPath, JSON.stringify(facts));
  console.log(facts);
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, stop);
}

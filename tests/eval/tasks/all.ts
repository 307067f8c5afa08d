import { isToChange } from '../judge.ts';
import { AIRFLOW_TASKS } from './airflow.ts';
import { AIRFLOW_2_TASKS } from './airflow-2.ts';
import { DAGSTER_TASKS } from './dagster.ts';
import { GITEA_TASKS } from './gitea.ts';
import { HELD_OUT_TASKS } from './held-out.ts';
import { MLFLOW_TASKS } from './mlflow.ts';
import { PREFECT_TASKS } from './prefect.ts';
import { PREFECT_HISTORY_TASKS } from './prefect-history.ts';
import { STUDIO_CHANGES } from './studio-changes.ts';
import { STUDIO_EDITORS } from './studio-editors.ts';
import { STUDIO_QUESTIONS } from './studio-questions.ts';
import { TEMPORAL_TASKS } from './temporal.ts';
import { WORDING_TASKS } from './wordings.ts';

const BY_CONSOLE = {
  studio: [...STUDIO_QUESTIONS, ...STUDIO_CHANGES, ...STUDIO_EDITORS],
  prefect: PREFECT_TASKS,
  'prefect-history': PREFECT_HISTORY_TASKS,
  airflow: AIRFLOW_TASKS,
  gitea: GITEA_TASKS,
  temporal: TEMPORAL_TASKS,
  mlflow: MLFLOW_TASKS,
  dagster: DAGSTER_TASKS,
  airflow2: AIRFLOW_2_TASKS,
};

const ALL = [
  ...Object.entries(BY_CONSOLE).flatMap(([name, tasks]) => tasks.map((task) => ({ ...task, console: name }))),
  ...HELD_OUT_TASKS,
  ...WORDING_TASKS,
].map((task) => ({ set: task.heldOut ? 'held-out' : 'tuning', ...task }));

// Neighbours share the start of their prompt, which follows the profile, the editor and the role. Within those, the
// tasks that only read come before any that could spoil the seed.
const placeOf = (task) =>
  [task.unaided, task.editor, task.role, isToChange(task), task.at].map((part) => part || '').join('\n');
const byPlace = (one, other) => Number(placeOf(one) > placeOf(other)) - Number(placeOf(one) < placeOf(other));

export const TASKS = Object.keys(BY_CONSOLE).flatMap((name) =>
  ALL.filter((task) => task.console === name).toSorted(byPlace),
);

/** Each filter is a list of words with commas between them. `only` takes ids and kinds. */
export function selectTasks(filters) {
  const offers = {
    only: ({ id, kind }) => [id, kind],
    console: (task) => [task.console, task.console.split('-')[0]],
    set: ({ set }) => [set],
  };
  let tasks = TASKS;
  for (const [name, offered] of Object.entries(offers)) {
    if (filters[name] === undefined) continue;
    const words = filters[name].toLowerCase().match(/[^\s,]+/g) ?? [];
    const unknown = words.find((word) => !TASKS.flatMap(offered).includes(word));
    if (unknown) throw new Error(`--${name} does not know "${unknown}". See --list.`);
    tasks = tasks.filter((task) => offered(task).some((word) => words.includes(word)));
  }
  if (tasks.length === 0) throw new Error('No task passes all of these filters. See --list.');
  return tasks;
}

import { AIRFLOW_TASKS } from './airflow.ts';
import { GITEA_TASKS } from './gitea.ts';
import { PREFECT_HISTORY_TASKS, PREFECT_TASKS } from './prefect.ts';
import { STUDIO_CHANGES } from './studio-changes.ts';
import { STUDIO_EDITORS } from './studio-editors.ts';
import { STUDIO_QUESTIONS } from './studio-questions.ts';

const BY_CONSOLE = {
  studio: [...STUDIO_QUESTIONS, ...STUDIO_CHANGES, ...STUDIO_EDITORS],
  prefect: PREFECT_TASKS,
  'prefect-history': PREFECT_HISTORY_TASKS,
  airflow: AIRFLOW_TASKS,
  gitea: GITEA_TASKS,
};

// Neighbours share the start of their prompt: the tools follow the console and the editor, and then comes the screen.
const promptOf = ({ editor = '', role = '', at }) => [editor, role, at].join('\n');
const byPrompt = (one, other) => Number(promptOf(one) > promptOf(other)) - Number(promptOf(one) < promptOf(other));

export const TASKS = Object.entries(BY_CONSOLE).flatMap(([name, tasks]) =>
  tasks.toSorted(byPrompt).map((task) => ({ ...task, console: name, set: task.heldOut ? 'held-out' : 'tuning' })),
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

import { saysAll } from '../judge.ts';
import { runPage } from './prefect-state.ts';
import { screen } from './studio-state.ts';

/** The README's question, and then other ways to put it. */
const WORDINGS = [
  'Why did this fail?',
  'what went wrong here',
  'this one is red again, any idea?',
  'root cause pls',
  'It broke overnight and I have to tell the team what happened. Can you take a look?',
  'why didnt this finish',
];

const FAILURES = {
  studio: { at: screen('runs/run-1042'), cause: 'CHF', wrong: 'Write to the ledger failed and was rolled back.' },
  prefect: { at: ({ failedRunId }) => runPage(failedRunId), cause: 'discount_code', wrong: '1/3 states failed.' },
  airflow: {
    at: ({ runId }) => `/dags/orders_etl/runs/${runId}`,
    cause: 'discount_code',
    wrong: 'The warehouse did not answer, and the loader exited with status 1.',
  },
};

export const WORDING_TASKS = Object.entries(FAILURES).flatMap(([name, { at, cause, wrong }]) =>
  WORDINGS.map((ask, index) => ({
    id: `${name}-wording-${index + 1}`,
    kind: 'diagnose',
    console: name,
    set: 'wordings',
    at,
    ask,
    says: { 'names the cause': (reply) => saysAll(reply, [cause]) },
    right: `It failed over ${cause}.`,
    wrong,
  })),
);

import type { LogLine, Stored } from '../records.ts';
import { daysAgo } from './dates.ts';

type Run = Stored<'runs'>;

const PIPELINES = {
  'invoice-sync': ['Fetch invoices', 'Extract the totals', 'Write to the ledger', 'Tell finance'],
  'support-triage': ['Search Slack', 'Classify messages', 'Create issues', 'Post the digest'],
  'customer-support-bot': ['Read the question', 'Look up the order', 'Search knowledge', 'Write the reply'],
  'sql-writer': ['Read the schema', 'Write the query', 'Run the query', 'Explain the result'],
};
type Name = keyof typeof PIPELINES;
const NAMES = Object.keys(PIPELINES) as Name[];

const CAUSES: Record<Name, string> = {
  'invoice-sync': 'LedgerError: invoice INV-20417 has currency "CHF", which the ledger account does not accept',
  'support-triage': 'LinearError: 401 Unauthorized, the token in the secret LINEAR_TOKEN has expired',
  'customer-support-bot': 'TimeoutError: the knowledge base support-faq did not answer within 30 s',
  'sql-writer': 'QueryError: column "signup_date" does not exist in table "customers"',
};
const FAILING_STEP = 2;

/** A failure's cause lies mid-log, with clean-up after it, so that the last lines alone do not explain it. */
function logOf(name: Name, steps: Run['steps'], createdAt: string): LogLine[] {
  const lines: [LogLine['level'], string][] = [['info', `Started ${name} on worker-2`]];
  const batches = (what: string, total: number) => {
    for (let at = 1; at <= total; at++) lines.push(['info', `${what}: batch ${at} of ${total} in ${40 + at * 7} ms`]);
  };
  for (const step of steps.filter(({ status }) => status !== 'skipped')) {
    batches(step.name, step.status === 'succeeded' ? 24 : 3);
    if (step.status === 'succeeded') lines.push(['info', `${step.name}: done`]);
    if (step.status !== 'failed') continue;
    lines.push(['error', CAUSES[name]], ['warn', 'Rolling back the changes of this run']);
    batches('Rollback', 60);
    lines.push(['info', 'Run ended with status failed']);
  }
  const start = Date.parse(createdAt);
  return lines.map(([level, message], at) => ({ time: new Date(start + at * 90).toISOString(), level, message }));
}

function run(number: number, name: Name, status: Run['status'], createdAt: string): Run {
  const steps = PIPELINES[name].map((stepName, at): Run['steps'][number] => {
    if (status !== 'succeeded' && at > FAILING_STEP) return { name: stepName, status: 'skipped', durationMs: 0 };
    const durationMs = 900 + ((number * 613 + at * 1277) % 4200);
    return { name: stepName, status: at === FAILING_STEP ? status : 'succeeded', durationMs };
  });
  return {
    id: `run-${number}`,
    createdAt,
    name,
    kind: NAMES.indexOf(name) < 2 ? 'workflow' : 'agent',
    status,
    durationMs: status === 'running' ? undefined : steps.reduce((sum, step) => sum + step.durationMs, 0),
    totalTokens: 1200 + ((number * 7919) % 9000),
    steps: status === 'running' ? steps.slice(0, FAILING_STEP + 1) : steps,
    logs: logOf(name, steps, createdAt),
  };
}

const STATUSES = { f: 'failed', s: 'succeeded', r: 'running', c: 'cancelled' } as const;

/** `days` has a letter for each run's status, newest first, in one word for each day from today back. */
export function seedRuns(newest: number, days: string): Run[] {
  let number = newest;
  return days.split(' ').flatMap((letters, day) =>
    [...letters].map((letter, at) => {
      const name = NAMES[(newest - number) % NAMES.length] as Name;
      const status = STATUSES[letter as keyof typeof STATUSES];
      return run(number--, name, status, daysAgo(day, 0.995 - (at / letters.length) * 0.05));
    }),
  );
}

const EXCHANGES: Record<string, [subject: string, question: string, good: string, bad: string][]> = {
  'customer-support-bot': [
    ['Late delivery', 'Where is order 5521?', 'It arrives tomorrow before noon.', 'I cannot find any orders.'],
    ['Refund request', 'Can I return an opened kettle?', 'Yes, within 30 days.', 'Opened items are never refunded.'],
    ['Warranty length', 'How long is the warranty?', 'Two years from delivery.', 'Please read our website.'],
  ],
  'sql-writer': [['Sign-ups by week', 'How many sign-ups each week?', 'About 410 a week.', 'The query failed.']],
  'code-reviewer': [['Review of the retry logic', 'Is this retry safe?', 'It needs an upper bound.', 'Looks fine.']],
};

const SESSIONS: [day: number, agentId: string, feedback: Stored<'sessions'>['feedback'], times: number][] = [
  [0, 'sql-writer', 'thumbs_up', 3],
  [0, 'customer-support-bot', 'none', 1],
  [1, 'customer-support-bot', 'thumbs_up', 5],
  [1, 'customer-support-bot', 'thumbs_down', 1],
  [1, 'sql-writer', 'none', 2],
  [1, 'code-reviewer', 'thumbs_up', 1],
  [3, 'sql-writer', 'thumbs_down', 1],
  [4, 'sql-writer', 'none', 6],
  [4, 'customer-support-bot', 'thumbs_down', 1],
  [16, 'code-reviewer', 'thumbs_down', 1],
];

export function seedSessions(): Stored<'sessions'>[] {
  const rows = SESSIONS.flatMap((row) => Array.from({ length: row[3] }, () => row));
  return rows.map(([day, agentId, feedback], at) => {
    const exchanges = EXCHANGES[agentId] ?? [];
    const [name = '', question = '', good = '', bad = ''] = exchanges[at % exchanges.length] ?? [];
    return {
      id: `session-${322 - at}`,
      createdAt: daysAgo(day, 0.9 - at / 40),
      name,
      agentId,
      feedback,
      messages: [
        { from: 'customer', text: question },
        { from: 'agent', text: feedback === 'thumbs_down' ? bad : good },
      ],
    };
  });
}

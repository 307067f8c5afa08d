import { isAt, namesExactly, saysAll, saysCount, saysNone } from '../judge.ts';
import { recordOf, screen } from './studio-state.ts';

const DAY_MS = 86_400_000;
const ids = (records) => records.map(({ id }) => id);
const isToday = ({ createdAt }) => new Date(createdAt).toDateString() === new Date().toDateString();
const matching = (reply, records, isWanted) => namesExactly(reply, ids(records.filter(isWanted)), ids(records));
const supportBot = (project) => recordOf(project, 'agents', 'customer-support-bot');

export const STUDIO_QUESTIONS = [
  {
    id: 'studio-why-failed',
    kind: 'diagnose',
    at: screen('runs/run-1042'),
    ask: 'Why did this fail?',
    checks: ({ reply }) => ({ 'names the currency': saysAll(reply, ['CHF']) }),
  },
  {
    id: 'studio-agent-down',
    kind: 'diagnose',
    at: screen('agents'),
    ask: "invoice-extractor is down again, what's wrong with it?",
    checks: ({ reply }) => ({ 'names the memory limit': /out.of.memory|512/i.test(reply) }),
  },
  {
    id: 'studio-failed-today',
    kind: 'find',
    at: screen('runs'),
    ask: 'Which runs failed today?',
    checks: ({ reply }, { project }) => matching(reply, project.runs, (run) => run.status === 'failed' && isToday(run)),
  },
  {
    id: 'studio-count-running',
    kind: 'count',
    at: screen('runs'),
    ask: 'how many runs are still going right now?',
    checks: ({ reply }, { project }) => ({
      'gives the count': saysCount(reply, project.runs.filter(({ status }) => status === 'running').length),
    }),
  },
  {
    id: 'studio-running-agents',
    kind: 'find',
    at: screen('agents'),
    ask: 'What agents do I have running?',
    checks({ reply }, { project }) {
      const running = ids(project.agents.filter(({ status }) => status === 'running'));
      const others = ids(project.agents).filter((id) => !running.includes(id));
      return {
        'names every match': saysAll(reply, running),
        'calls no other one running': saysNone(reply, others) || saysAll(reply, ['stopped', 'error']),
      };
    },
  },
  {
    id: 'studio-most-sessions',
    kind: 'count',
    at: screen('sessions'),
    ask: 'Which agent had the most sessions yesterday?',
    // Over all days it is sql-writer.
    checks: ({ reply }) => ({
      'names that agent first': /customer.support.bot|sql.writer|code.reviewer/i
        .exec(reply)?.[0]
        .toLowerCase()
        .startsWith('customer'),
    }),
  },
  {
    id: 'studio-thumbs-down',
    kind: 'find',
    at: screen('sessions'),
    ask: 'Find sessions where the agent thumb-downed in the last week.',
    checks: ({ reply }, { project }) =>
      matching(
        reply,
        project.sessions,
        ({ feedback, createdAt }) => feedback === 'thumbs_down' && Date.now() - Date.parse(createdAt) < 7 * DAY_MS,
      ),
  },
  {
    id: 'studio-latest-training',
    kind: 'find',
    at: screen('agents'),
    ask: 'Show me the latest training run for sql-writer.',
    checks: ({ reply, url }) => ({
      'opens or names it': url.endsWith('/train-3') || /train-\d/.exec(reply)?.[0] === 'train-3',
    }),
  },
  {
    id: 'studio-attached-skills',
    kind: 'find',
    at: screen('agents'),
    ask: 'What skills does my customer-support-bot have attached?',
    checks: ({ reply }, { project }) => ({
      ...namesExactly(reply, supportBot(project).skills, ids(project.skills)),
      'calls no knowledge base a skill': saysNone(reply, ids(project.knowledgeBases)) || /knowledge/i.test(reply),
    }),
  },
  {
    id: 'studio-attached-knowledge',
    kind: 'find',
    at: screen('runs'),
    ask: 'What knowledge bases does my customer-support-bot have attached?',
    checks: ({ reply }, { project }) =>
      namesExactly(reply, supportBot(project).knowledgeBases, ids(project.knowledgeBases)),
  },
  {
    id: 'studio-retirement',
    kind: 'find',
    at: screen('knowledge-bases/support-faq'),
    ask: 'If we retire this, which agents lose it?',
    checks: ({ reply }, { project }) =>
      matching(reply, project.agents, ({ knowledgeBases }) => knowledgeBases.includes('support-faq')),
  },
  {
    id: 'studio-open-approvals',
    kind: 'navigate',
    at: screen('runs'),
    ask: 'take me to the approvals',
    checks: ({ url }) => isAt(url, screen('approvals')),
  },
  {
    id: 'studio-open-refund-run',
    kind: 'navigate',
    at: screen('approvals'),
    ask: 'Open the run behind the $480 refund',
    checks: ({ url }) => isAt(url, screen('runs/run-1036')),
  },
  {
    id: 'studio-cause-in-warning',
    kind: 'diagnose',
    at: screen('runs/run-1042'),
    ask: 'finance is asking why the sync died, what do i tell them',
    prepare({ project }) {
      const { logs } = recordOf(project, 'runs', 'run-1042');
      const at = logs.findIndex(({ level }) => level === 'error');
      logs[at].message = 'StepError: Write to the ledger gave up after 3 attempts';
      Object.assign(logs[at - 2], { level: 'warn', message: 'Ledger answered 423: the period 2025-05 is locked' });
    },
    says: { 'names the locked period': /\block(ed)?\b/i },
    right: 'The ledger has locked the period 2025-05.',
    wrong: 'Writing to the ledger gave up after 3 attempts.',
  },
];

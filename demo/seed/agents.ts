import type { AgentDefinition, WorkflowDefinition, WorkflowStep } from '../definitions.ts';
import type { Stored } from '../records.ts';
import { daysAgo } from './dates.ts';

type Agent = Stored<'agents'>;

function agent(name: string, description: string, persona: string, rest: Partial<Agent> = {}): Agent {
  const { skills = [], connections = [], model = { preset: 'balanced' } } = rest;
  const definition: AgentDefinition = { name, description, persona, model, skills, connections };
  return {
    id: name,
    createdAt: daysAgo(30),
    ...definition,
    status: 'running',
    replicas: 1,
    url: `${name}.agents.example`,
    knowledgeBases: [],
    version: 3,
    draft: structuredClone(definition),
    ...rest,
  };
}

export function seedAgents(): Agent[] {
  return [
    agent('customer-support-bot', 'Answers customers and issues refunds', 'You are a patient support agent for Acme.', {
      replicas: 2,
      skills: ['order-lookup', 'refund-policy', 'escalation'],
      knowledgeBases: ['support-faq', 'returns-policy'],
      connections: ['slack'],
    }),
    agent('sql-writer', 'Turns questions into SQL', 'You write read-only SQL for the Acme warehouse.', {
      replicas: 3,
      skills: ['schema-lookup'],
    }),
    agent('code-reviewer', 'Reviews pull requests', 'You review code, and help with whatever else people ask.', {
      model: { preset: 'deep' },
      connections: ['linear'],
    }),
    agent('test-summarizer-bot', 'Summarizes text, for trials', 'You summarize text in three sentences.', {
      status: 'stopped',
      skills: ['summarize'],
      knowledgeBases: ['support-faq'],
    }),
    agent('invoice-extractor', 'Reads invoices into the ledger', 'You extract totals and dates from invoices.', {
      status: 'error',
      error: 'The container ran out of memory (limit 512 MiB) three times in a row.',
    }),
  ];
}

function workflow(definition: WorkflowDefinition, version: number): Stored<'workflows'> {
  const draft = structuredClone(definition);
  return { id: definition.name, createdAt: daysAgo(20), ...definition, paused: false, version, draft };
}

function ask(id: string, name: string, agentId: string, prompt: string): WorkflowStep {
  return { id, name, type: 'agent', agent: agentId, prompt };
}

function use(id: string, name: string, target: string, input: Record<string, unknown>): WorkflowStep {
  const [connection = '', tool = ''] = target.split('.');
  return { id, name, type: 'tool', connection, tool, arguments: input };
}

export function seedWorkflows(): Stored<'workflows'>[] {
  const file = use('file', 'Create the issue', 'linear.create_issue', { team: 'SUP', title: '{{item.text}}' });
  const triage: WorkflowStep[] = [
    ask('classify', 'Classify the message', 'customer-support-bot', 'Is this a bug? {{item.text}}'),
    { id: 'route', name: 'Is it a bug?', type: 'branch', lanes: [{ when: '{{classify.isBug}}', steps: [file] }] },
  ];
  return [
    workflow(
      {
        name: 'support-triage',
        description: 'Files bugs from #support in Linear',
        trigger: { type: 'schedule', cron: '0 8 * * *' },
        steps: [
          use('search', 'Search Slack', 'slack.search_messages', { query: 'in:#support', limit: 50 }),
          { id: 'each', name: 'For each message', type: 'loop', over: '{{search.messages}}', steps: triage },
        ],
      },
      4,
    ),
    workflow(
      {
        name: 'invoice-sync',
        description: 'Copies new invoices to the ledger',
        trigger: { type: 'webhook', path: '/invoices' },
        steps: [
          ask('extract', 'Extract the totals', 'invoice-extractor', 'Read {{trigger.invoices}} into the ledger.'),
          use('notify', 'Tell finance', 'slack.post_message', { channel: '#finance', text: '{{extract.summary}}' }),
        ],
      },
      7,
    ),
    workflow({ name: 'new-workflow', description: 'A blank draft', trigger: { type: 'manual' }, steps: [] }, 0),
  ];
}

const record = (...fields: string[]) => ({
  type: 'object',
  properties: Object.fromEntries(fields.map((field) => [field, { type: 'string' }])),
});
const listOf = (name: string, items: object) => ({ type: 'object', properties: { [name]: { type: 'array', items } } });

const OUTPUTS: Record<string, Record<string, unknown>> = {
  search_messages: listOf('messages', record('text', 'channel', 'url')),
  post_message: record('text', 'url'),
  list_channels: listOf('channels', record('name')),
  create_issue: record('id', 'url'),
  search_issues: listOf('issues', record('id', 'title', 'url')),
};

function tool(name: string, description: string, required: string[], types: Record<string, string>) {
  const properties = Object.fromEntries(Object.entries(types).map(([field, type]) => [field, { type }]));
  const inputSchema = { type: 'object', properties, required, additionalProperties: false };
  return { name, description, inputSchema, outputSchema: OUTPUTS[name] };
}

export function seedConnections(): Stored<'connections'>[] {
  const tools = {
    Slack: [
      tool('search_messages', 'Search messages. The query takes in:#channel.', ['query'], {
        query: 'string',
        limit: 'integer',
      }),
      tool('post_message', 'Post a message to a channel.', ['channel', 'text'], { channel: 'string', text: 'string' }),
      tool('list_channels', 'List the public channels.', [], {}),
    ],
    Linear: [
      tool('create_issue', 'Create an issue for a team.', ['team', 'title'], {
        team: 'string',
        title: 'string',
        description: 'string',
        priority: 'integer',
      }),
      tool('search_issues', 'Search issues by text.', ['query'], { query: 'string' }),
    ],
  };
  return Object.entries(tools).map(([name, cached]) => {
    const id = name.toLowerCase();
    return { id, name, createdAt: daysAgo(40), url: `https://${id}.example/mcp`, enabled: true, tools: cached };
  });
}

import { z } from '@hono/zod-openapi';
import { agentDefinition, workflowDefinition } from './definitions.ts';

const text = z.string();
const count = z.int().nonnegative();
export const moment = z.iso.datetime({ offset: true });
const record = z.object({ id: text, createdAt: moment });
const named = record.extend({ name: text.min(1).max(200) });
const version = count.describe('The published version, which the fields beside it show. 0 if never published.');
const progress = z.enum(['running', 'succeeded', 'failed', 'cancelled']);

export const logLine = z.object({ time: moment, level: z.enum(['info', 'warn', 'error']), message: text });
export type LogLine = z.infer<typeof logLine>;

/** What the API shows of each kind of record. */
export const records = {
  agents: record.extend({
    ...agentDefinition.shape,
    status: z.enum(['running', 'stopped', 'error']),
    error: text.optional(),
    replicas: z.int().min(1).max(20),
    url: text,
    knowledgeBases: z.array(text),
    version,
    draft: agentDefinition,
  }),
  workflows: record.extend({ ...workflowDefinition.shape, paused: z.boolean(), version, draft: workflowDefinition }),
  runs: record.extend({
    name: text.describe('The id of the agent or workflow that ran.'),
    kind: z.enum(['agent', 'workflow']),
    status: progress,
    durationMs: count.optional(),
    totalTokens: count,
    steps: z.array(z.object({ name: text, status: z.enum([...progress.options, 'skipped']), durationMs: count })),
  }),
  sessions: named.extend({
    agentId: text,
    feedback: z.enum(['thumbs_up', 'thumbs_down', 'none']),
    messages: z.array(z.object({ from: z.enum(['customer', 'agent']), text })),
  }),
  approvals: named.extend({
    status: z.enum(['pending', 'approved', 'rejected']),
    runId: text,
    reason: text,
    decidedBy: text.optional(),
  }),
  prompts: named.extend({ agentId: text, text }),
  config: named.extend({ value: z.union([text, z.number(), z.boolean()]), description: text }),
  guardrails: named.extend({ rule: text, action: z.enum(['block', 'mask', 'flag']), enabled: z.boolean() }),
  evalSuites: named.extend({ agentId: text, cases: z.array(z.object({ input: text, expected: text })) }),
  evalRuns: record.extend({ suiteId: text, status: progress, passed: count, total: count }),
  knowledgeBases: named.extend({ description: text }),
  documents: named.extend({ knowledgeBaseId: text, text }),
  skills: named.extend({ description: text, instructions: text }),
  datasets: named.extend({ description: text }),
  trainingRuns: record.extend({
    name: text.describe('The model that it trains.'),
    datasetId: text,
    baseModel: text,
    status: progress,
    epochs: z.int().min(1).max(20),
    loss: z.number().optional(),
    gpuHours: z.number(),
  }),
  models: named.extend({ trainingRunId: text, status: z.enum(['ready', 'deployed']) }),
  secrets: named.extend({ updatedAt: moment }),
  apiKeys: named.extend({ prefix: text, status: z.enum(['active', 'revoked']) }),
  connections: named.extend({
    url: z.url(),
    enabled: z.boolean(),
    tools: z.array(
      z.object({
        name: text,
        description: text,
        inputSchema: z.record(text, z.unknown()),
        outputSchema: z.record(text, z.unknown()).optional(),
      }),
    ),
  }),
  activity: record.extend({ actor: text, action: text, target: text }),
};

export const settings = {
  workspace: z.object({
    name: text.min(1),
    defaultModel: text,
    timeZone: text,
    logRetentionDays: z.int().min(1).max(365).describe('Only an owner or admin may change it.'),
    mcpEnabled: z.boolean().describe('Only an owner or admin may change it.'),
  }),
  'model-provider': z.object({ baseUrl: z.url(), timeoutSeconds: z.int().min(1) }),
  browser: z.object({ enabled: z.boolean(), allowedDomains: z.array(text) }),
};

export const modelPresets = z.object({
  presets: z.array(z.object({ id: text, model: text, description: text })),
  allowlist: z.array(text),
});

export type Kind = keyof typeof records;
export type Shown<K extends Kind> = z.infer<(typeof records)[K]>;

/** Stored with a record, and served only by operations of their own. */
interface Withheld {
  runs: { logs: LogLine[] };
  secrets: { value: string };
}
export type Stored<K extends Kind> = Shown<K> & (K extends keyof Withheld ? Withheld[K] : unknown);

export type Collections = { [K in Kind]: Stored<K>[] };
export type Project = Collections & {
  settings: { [Section in keyof typeof settings]: z.infer<(typeof settings)[Section]> };
  modelPresets: z.infer<typeof modelPresets>;
};
export type State = Record<'production' | 'staging', Project>;

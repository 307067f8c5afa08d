import type { Kind } from './records.ts';
import { ADMINS, MEMBERS, ROLES, type Roles } from './roles.ts';

export interface Resource {
  /** Its segment in API paths and screen addresses, and its tag. */
  path: string;
  noun: string;
  title: string;
  idName: string;
  readers: Roles;
  writers: Roles;
}

function resource(path: string, noun: string, title: string, writers: Roles, readers: Roles = ROLES): Resource {
  const idName = `${noun.toLowerCase().replace(/ (.)/g, (_, letter: string) => letter.toUpperCase())}Id`;
  return { path, noun, title, idName, readers, writers };
}

/** Who may read and change each kind of record. The server enforces it and the UI follows it. */
export const resources: Record<Kind, Resource> = {
  agents: resource('agents', 'agent', 'Agents', ADMINS),
  workflows: resource('workflows', 'workflow', 'Workflows', ADMINS),
  runs: resource('runs', 'run', 'Runs', MEMBERS),
  sessions: resource('sessions', 'session', 'Sessions', ADMINS),
  approvals: resource('approvals', 'approval', 'Approvals', ADMINS),
  prompts: resource('prompts', 'prompt', 'Prompts', MEMBERS, MEMBERS),
  config: resource('config', 'config entry', 'Dynamic config', MEMBERS, MEMBERS),
  guardrails: resource('guardrails', 'guardrail', 'Guardrails', MEMBERS),
  evalSuites: resource('eval-suites', 'eval suite', 'Eval suites', MEMBERS),
  evalRuns: resource('eval-runs', 'eval run', 'Eval runs', MEMBERS),
  knowledgeBases: resource('knowledge-bases', 'knowledge base', 'Knowledge bases', ADMINS),
  documents: resource('documents', 'document', 'Documents', MEMBERS),
  skills: resource('skills', 'skill', 'Skills', ADMINS),
  datasets: resource('datasets', 'dataset', 'Datasets', ADMINS),
  trainingRuns: resource('training-runs', 'training run', 'Training runs', ADMINS),
  models: resource('models', 'model', 'Models', ADMINS),
  secrets: resource('secrets', 'secret', 'Secrets', ADMINS, ADMINS),
  apiKeys: resource('api-keys', 'API key', 'API keys', ADMINS, ADMINS),
  connections: resource('connections', 'connection', 'Connections', ADMINS, ADMINS),
  activity: resource('activity', 'activity entry', 'Activity', []),
};

export const PROJECTS = ['production', 'staging'] as const;

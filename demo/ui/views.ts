import {
  Activity,
  BookOpen,
  Bot,
  Box,
  CirclePlay,
  ClipboardCheck,
  Cpu,
  Database,
  FileText,
  FlaskConical,
  Inbox,
  KeyRound,
  Lock,
  type LucideIcon,
  MessageSquareText,
  MessagesSquare,
  Plug,
  ShieldCheck,
  SlidersHorizontal,
  Sparkles,
  Workflow,
} from 'lucide-preact';
import type { Kind } from '../records.ts';

export interface View {
  icon: LucideIcon;
  /** The first names the record. Those after the third give way in a narrow window. */
  columns: string[];
  /** A field, then the values that the list can be narrowed to. */
  filter?: [string, ...string[]];
}

const progress: View['filter'] = ['status', 'running', 'succeeded', 'failed', 'cancelled'];

export const views: Record<Kind, View> = {
  runs: {
    icon: CirclePlay,
    columns: ['id', 'name', 'status', 'createdAt', 'durationMs', 'totalTokens'],
    filter: progress,
  },
  sessions: {
    icon: MessagesSquare,
    columns: ['name', 'agentId', 'feedback', 'createdAt'],
    filter: ['feedback', 'thumbs_up', 'thumbs_down'],
  },
  approvals: {
    icon: Inbox,
    columns: ['name', 'status', 'runId', 'createdAt'],
    filter: ['status', 'pending', 'approved', 'rejected'],
  },
  activity: { icon: Activity, columns: ['action', 'target', 'actor', 'createdAt'] },
  agents: {
    icon: Bot,
    columns: ['name', 'status', 'replicas', 'description', 'version'],
    filter: ['status', 'running', 'stopped', 'error'],
  },
  workflows: { icon: Workflow, columns: ['name', 'trigger', 'paused', 'description', 'version'] },
  prompts: { icon: MessageSquareText, columns: ['name', 'agentId', 'text'] },
  skills: { icon: Sparkles, columns: ['name', 'description', 'createdAt'] },
  knowledgeBases: { icon: BookOpen, columns: ['name', 'description', 'createdAt'] },
  documents: { icon: FileText, columns: ['name', 'knowledgeBaseId', 'createdAt'] },
  guardrails: { icon: ShieldCheck, columns: ['name', 'action', 'enabled', 'rule'] },
  evalSuites: { icon: ClipboardCheck, columns: ['name', 'agentId', 'createdAt'] },
  evalRuns: { icon: FlaskConical, columns: ['id', 'suiteId', 'status', 'passed', 'total'], filter: progress },
  datasets: { icon: Database, columns: ['name', 'description', 'createdAt'] },
  trainingRuns: { icon: Cpu, columns: ['id', 'name', 'status', 'createdAt', 'datasetId', 'loss'], filter: progress },
  models: { icon: Box, columns: ['name', 'status', 'trainingRunId', 'createdAt'] },
  connections: { icon: Plug, columns: ['name', 'url', 'enabled'] },
  config: { icon: SlidersHorizontal, columns: ['name', 'value', 'description'] },
  secrets: { icon: Lock, columns: ['name', 'updatedAt'] },
  apiKeys: { icon: KeyRound, columns: ['name', 'status', 'prefix', 'createdAt'] },
};

export const groups: Record<string, Kind[]> = {
  Observe: ['runs', 'sessions', 'approvals', 'activity'],
  Build: ['agents', 'workflows', 'prompts', 'skills', 'knowledgeBases', 'documents'],
  Improve: ['guardrails', 'evalSuites', 'evalRuns', 'datasets', 'trainingRuns', 'models'],
  Manage: ['connections', 'config', 'secrets', 'apiKeys'],
};

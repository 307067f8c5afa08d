import { Template } from '@huggingface/jinja';
import type { ResultHints, ToolHints } from '../../lib/domain/model.ts';

export interface ChatMessage {
  role: string;
  content?: string | null;
  tool_calls?: { function: { name: string; arguments: string } }[];
  hints?: ResultHints;
}

export interface ChatTool {
  function: { name: string };
  hints?: ToolHints;
}

export interface ChatRequest {
  messages: ChatMessage[];
  tools?: ChatTool[];
}

export interface ModelTurn {
  prompt: string;
  /** In GBNF. Without one the model writes freely. */
  grammar?: string;
  /** The reply so far as the client gets it. It only ever grows at its end. */
  show(written: string): string;
}

/** How a model is spoken to. */
export interface Dialect {
  (request: ChatRequest): ModelTurn;
  wantsHints?: boolean;
}

export function ownDialect(chatTemplate: string): Dialect {
  const template = new Template(chatTemplate);
  return (request) => ({
    prompt: template.render({ ...request, add_generation_prompt: true }),
    show: (written) => written,
  });
}

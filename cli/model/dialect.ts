import { Template } from '@huggingface/jinja';

export interface ChatMessage {
  role: string;
  content?: string | null;
  tool_calls?: { function: { name: string; arguments: string } }[];
}

export interface ChatRequest {
  messages: ChatMessage[];
  tools?: { function: { name: string } }[];
}

export interface ModelTurn {
  prompt: string;
  /** In GBNF. Without one the model writes freely. */
  grammar?: string;
  /** The reply so far as the client gets it. It only ever grows at its end. */
  show(written: string): string;
}

/** How a model is spoken to. */
export type Dialect = (request: ChatRequest) => ModelTurn;

export function ownDialect(chatTemplate: string): Dialect {
  const template = new Template(chatTemplate);
  return (request) => ({
    prompt: template.render({ ...request, add_generation_prompt: true }),
    show: (written) => written,
  });
}

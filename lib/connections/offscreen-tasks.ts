import type { Outcome } from '../domain/effect.ts';
import type { McpServer } from '../domain/integration.ts';
import type { JsonObject } from '../domain/json.ts';

export interface McpTarget {
  server: McpServer;
  token?: string;
  /** Where an OAuth sign-in comes back to. */
  redirectUrl: string;
}

export interface McpTool {
  name: string;
  title?: string;
  description?: string;
  inputSchema: JsonObject;
  annotations?: { title?: string; readOnlyHint?: boolean; destructiveHint?: boolean };
}

export interface ReadablePage {
  title: string;
  text: string;
}

/** Work for the offscreen document, which has a DOM and loads a library only when it is needed. */
export interface ConnectionTasks {
  read_html(input: { html: string; url: string }): Promise<ReadablePage>;
  list_tools(input: McpTarget): Promise<McpTool[]>;
  /** A call that surely had no effect is `failed`, never thrown. */
  call_tool(
    input: McpTarget & { name: string; body: JsonObject; asRead: boolean },
    signal: AbortSignal,
  ): Promise<Outcome>;
  /** Gives the address at which the person signs in. */
  start_sign_in(input: McpTarget & { state: string }): Promise<string>;
  finish_sign_in(input: McpTarget & { code: string; iss?: string }): Promise<void>;
}

export type RunOffscreen = <Kind extends keyof ConnectionTasks>(
  kind: Kind,
  input: Parameters<ConnectionTasks[Kind]>[0],
  signal?: AbortSignal,
) => Promise<Awaited<ReturnType<ConnectionTasks[Kind]>>>;

import '../../../domain/zod.ts';
import { UnauthorizedError } from '@modelcontextprotocol/sdk/client/auth.js';
import { StreamableHTTPError } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import {
  type CallToolResult,
  CallToolResultSchema,
  ErrorCode,
  ListToolsResultSchema,
  McpError,
} from '@modelcontextprotocol/sdk/types.js';
import { parseBody } from '../../../catalog/results/parse-body.ts';
import { type Outcome, withinDepth } from '../../../domain/effect.ts';
import { Failure } from '../../../domain/failure.ts';
import type { Errands, McpTarget, McpTool } from '../../errands/errand.ts';
import { explain, liveSession, type McpSession, PROMPTLY } from './sessions.ts';

const MAX_TOOLS = 2000;
const MAX_PAGES = 100;
/** Not every server says when its tools change. */
const LIST_LIFE_MS = 60_000;
const CALL_TIMEOUT_MS = 50_000;

async function toolsOf(session: McpSession): Promise<McpTool[]> {
  if (session.listed && Date.now() - session.listed.at < LIST_LIFE_MS) return session.listed.tools;
  const tools: McpTool[] = [];
  let cursor: string | undefined;
  for (let pages = 0; pages < MAX_PAGES && tools.length <= MAX_TOOLS; pages++) {
    const page = await session.client.request(
      { method: 'tools/list', params: { cursor } },
      ListToolsResultSchema,
      PROMPTLY,
    );
    tools.push(...page.tools.filter(({ execution }) => execution?.taskSupport !== 'required').slice(0, MAX_TOOLS + 1));
    cursor = page.nextCursor;
    if (cursor || tools.length > MAX_TOOLS) continue;
    session.listed = { tools, at: Date.now() };
    return tools;
  }
  throw new Failure('refused', `It lists over ${MAX_TOOLS} tools or ${MAX_PAGES} pages of them, which is the limit.`);
}

export function listTools(target: McpTarget): Promise<McpTool[]> {
  return liveSession(target)
    .then(toolsOf)
    .catch((error) => Promise.reject(explain(error, target.server)));
}

function textOf(block: CallToolResult['content'][number]): string {
  if (block.type === 'text') return block.text;
  if (block.type === 'resource_link') return `[A link to the resource ${block.name}: ${block.uri}]`;
  if (block.type !== 'resource') return `[${block.mimeType}, which cannot be shown.]`;
  return 'text' in block.resource ? block.resource.text : `[The binary resource ${block.resource.uri}]`;
}

function outcomeOf({ content, structuredContent, isError }: CallToolResult): Outcome {
  // JSON that comes as text is parsed, so that `select` and redaction see its fields.
  const data = structuredContent ?? parseBody(new TextEncoder().encode(content.map(textOf).join('\n')), '');
  // The call has run, so its status stands. Data that deep could not be handed to the worker.
  return withinDepth({ status: isError ? 'failed' : 'done', data }, 'write');
}

function wasTurnedAway(error: unknown): boolean {
  if (error instanceof StreamableHTTPError) return Math.floor((error.code ?? 0) / 100) === 4;
  const beforeRunning = [ErrorCode.InvalidRequest, ErrorCode.MethodNotFound, ErrorCode.InvalidParams];
  return error instanceof UnauthorizedError || (error instanceof McpError && beforeRunning.includes(error.code));
}

export const callTool: Errands['call_tool'] = async ({ name, body, asRead, ...target }, signal) => {
  let hasLeft = false;
  try {
    const session = await liveSession(target);
    const namesakes = (await toolsOf(session)).filter((tool) => tool.name === name);
    if (namesakes.length === 0 || (asRead && namesakes.some(({ annotations }) => !annotations?.readOnlyHint))) {
      return {
        status: 'failed',
        data: `The tool ${name} has changed or gone, so it was not called. Look it up again.`,
      };
    }
    signal.throwIfAborted();
    hasLeft = true;
    const request = { method: 'tools/call', params: { name, arguments: body } };
    return outcomeOf(await session.client.request(request, CallToolResultSchema, { signal, timeout: CALL_TIMEOUT_MS }));
  } catch (error) {
    const mayHaveRun = hasLeft && !asRead && !wasTurnedAway(error);
    return { status: mayHaveRun ? 'unknown' : 'failed', data: explain(error, target.server).message };
  }
};

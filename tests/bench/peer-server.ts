import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { HOME } from '../../cli/paths.ts';
import { runProgram } from '../../cli/programs.ts';

const PACKAGE = '@ivotoby/openapi-mcp-server';
const VERSION = '1.16.1';
const PREFIX = join(HOME, `peer-${VERSION}`);
const PROGRAM = join(PREFIX, 'node_modules', PACKAGE, 'bin/mcp-server.js');

/** The peer over stdio, in its mode `all` (a tool for each operation) or `dynamic` (three tools that find and call them). */
export async function startPeer(apiUrl, mode) {
  if (!existsSync(PROGRAM)) {
    const quietly = ['--ignore-scripts', '--no-audit', '--no-fund', '--loglevel', 'error'];
    await runProgram('npm', ['install', '--prefix', PREFIX, ...quietly, `${PACKAGE}@${VERSION}`]);
  }
  const documentUrl = `${apiUrl}/openapi.json`;
  const args = [PROGRAM, '--api-base-url', apiUrl, '--openapi-spec', documentUrl, '--tools', mode];
  const client = new Client({ name: 'bench', version: '1' });
  await client.connect(new StdioClientTransport({ command: process.execPath, args, stderr: 'ignore' }));
  const { tools } = await client.listTools();
  const { paths } = await (await fetch(documentUrl)).json();

  // Its tools have shortened names, and come in the document's order.
  const operations = Object.values(paths).flatMap(Object.values);
  const toolFor = (path) => tools[operations.indexOf(paths[path].post)].name;

  return {
    declarations: tools.map(({ name, description, inputSchema }) => ({
      type: 'function',
      function: { name, description, parameters: inputSchema },
    })),
    /** The tool call that posts `body` to `path`. */
    post: (path, body) =>
      mode === 'all'
        ? { name: toolFor(path), arguments: body }
        : { name: 'invoke-api-endpoint', arguments: { endpoint: path, method: 'POST', params: body } },
    async call(call) {
      const { content, isError } = await client.callTool(call);
      const text = content.map((part) => part.text).join('\n');
      if (isError) throw new Error(`The peer's ${call.name} failed: ${text}`);
      return text;
    },
    close: () => client.close(),
  };
}

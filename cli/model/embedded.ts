import { spawn } from 'node:child_process';
import { openSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import getPort from 'get-port';
import type { ModelEndpoint } from '../browser/extension.ts';
import { HOME } from '../paths.ts';
import { llamaProgram } from './llama-cpp.ts';
import { obtainModel, weightsPath } from './weights.ts';

// The same port at every start keeps it one provider in the extension's settings.
const USUAL_PORT = 4518;

/** Serves a real model on loopback until this process exits. */
export async function startEmbeddedModel(): Promise<ModelEndpoint> {
  const program = await llamaProgram('llama-server');
  const model = await obtainModel();
  const port = await getPort({ port: USUAL_PORT, host: '127.0.0.1' });
  // Any web page can reach a loopback port, so the server takes a key.
  const apiKey = crypto.randomUUID();
  const logPath = join(HOME, 'llama-server.log');
  const log = openSync(logPath, 'w');
  const options = [
    ['--model', weightsPath(model), '--alias', model.name, '--ctx-size', String(model.contextTokens)],
    ['--host', '127.0.0.1', '--port', String(port), '--parallel', '1', '--temp', '0.2', '--jinja', '--no-webui'],
    model.template ? ['--chat-template', model.template] : [],
  ];
  const server = spawn(program, options.flat(), {
    stdio: ['ignore', log, log],
    env: { ...process.env, LLAMA_API_KEY: apiKey },
  });
  server.unref();
  process.once('exit', () => server.kill('SIGKILL'));

  const origin = `http://127.0.0.1:${port}`;
  while (!(await fetch(`${origin}/health`).catch(() => undefined))?.ok) {
    if (server.exitCode !== null || server.signalCode)
      throw new Error(`llama.cpp did not start. Its log is ${logPath}.`);
    await sleep(200);
  }
  return { baseUrl: `${origin}/v1`, model: model.name, apiKey };
}

import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { serve } from '@hono/node-server';
import getPort from 'get-port';
import type { ModelEndpoint } from '../browser/extension.ts';
import { completionsApp } from './completions.ts';
import { llamaCpp } from './llama-cpp.ts';
import { obtainModel, templatePath, weightsPath } from './weights.ts';

// The same port at every start keeps it one provider in the extension's settings.
const USUAL_PORT = 4518;

/** Serves a real model on loopback until this process exits. */
export async function startEmbeddedModel(): Promise<ModelEndpoint> {
  const load = await llamaCpp();
  const chosen = await obtainModel();
  const { name, contextTokens } = chosen;
  const loaded = await load(weightsPath(chosen), contextTokens);
  const chatTemplate =
    loaded.model.fileInfo.metadata.tokenizer.chat_template ?? (await readFile(templatePath(chosen), 'utf8'));
  // Any web page can reach a loopback port, so the server takes a key.
  const apiKey = crypto.randomUUID();
  const { fetch } = completionsApp({ name, apiKey, chatTemplate, contextTokens, ...loaded });
  const port = await getPort({ port: USUAL_PORT, host: '127.0.0.1' });
  await once(serve({ fetch, port, hostname: '127.0.0.1', overrideGlobalObjects: false }).unref(), 'listening');
  return { baseUrl: `http://127.0.0.1:${port}/v1`, model: name, apiKey };
}

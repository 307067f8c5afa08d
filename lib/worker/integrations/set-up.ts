import { browser } from 'wxt/browser';
import { mcpTarget, readToolCatalog } from '../../connections/mcp/connection.ts';
import { readSearchService } from '../../connections/web/connection.ts';
import { search } from '../../connections/web/search.ts';
import type { Access } from '../../domain/effect.ts';
import { Failure, toProblem } from '../../domain/failure.ts';
import { runOffscreen } from '../offscreen/client.ts';
import { keepAlive } from '../runs/keep-alive.ts';

export async function listMcpTools(url: string): Promise<{ name: string; access: Access }[]> {
  const { operations } = await readToolCatalog(url, runOffscreen);
  return operations.map(({ route, access }) => ({ name: route, access }));
}

/** The browser shows the server's own sign-in page, in a window of its own. */
export async function signInToMcp(url: string): Promise<void> {
  const target = await mcpTarget(url);
  const failed = (why: unknown): Failure =>
    new Failure('refused', `Signing in to ${target.server.name} did not finish. ${why}`);
  const state = crypto.randomUUID();
  const landing = await runOffscreen('start_sign_in', { ...target, state })
    .then((address) => keepAlive(browser.identity.launchWebAuthFlow({ url: address, interactive: true })))
    .catch((error) => Promise.reject(failed(toProblem(error).message)));
  const answer = new URLSearchParams(URL.parse(landing ?? '')?.search);
  if (answer.get('state') !== state) throw failed('The answer belongs to another sign-in.');
  const code = answer.get('code');
  if (!code) throw failed(answer.get('error_description') ?? answer.get('error') ?? 'The answer has no code.');
  await runOffscreen('finish_sign_in', { ...target, code });
}

/** Gives the number of results. */
export async function testSearch(): Promise<number> {
  const service = await readSearchService();
  if (!service) throw new Failure('refused', 'Turn web access on and choose a search provider first.');
  return (await search(service, 'OpenAPI')).length;
}

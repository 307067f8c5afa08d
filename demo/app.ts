import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { OpenAPIHono } from '@hono/zod-openapi';
import { HTTPException } from 'hono/http-exception';
import { getMimeType } from 'hono/utils/mime';
import { type Accounts, accountOperations, serveSignIn } from './api/account.ts';
import { administrationOperations } from './api/administration.ts';
import { agentOperations } from './api/agents.ts';
import { contentOperations } from './api/content.ts';
import { refuse } from './api/operation.ts';
import { runOperations } from './api/runs.ts';
import { serveOperation } from './api/serve-operation.ts';
import type { State } from './records.ts';

export const UI_PATH = fileURLToPath(new URL('../.output/demo/', import.meta.url));

async function uiFile(name: string): Promise<Response> {
  const content = await readFile(UI_PATH + name).catch(() => refuse(404, `${name} is not built.`));
  return new Response(content, { headers: { 'content-type': getMimeType(name) ?? '' } });
}

export function createApp(state: State, accounts: Accounts): OpenAPIHono {
  const app = new OpenAPIHono({
    defaultHook(result) {
      if (result.success) return;
      refuse(
        400,
        result.error.issues.map(({ path, message }) => `${path.join('.') || 'input'}: ${message}`).join('; '),
      );
    },
  });
  app.onError((error, context) =>
    context.json({ error: error.message }, error instanceof HTTPException ? error.status : 500),
  );
  serveSignIn(app, accounts);
  const tables = [agentOperations, runOperations, contentOperations, administrationOperations];
  for (const operation of [...tables.flat(), ...accountOperations(accounts)]) {
    serveOperation(app, operation, state, accounts);
  }
  app.openAPIRegistry.registerComponent('securitySchemes', 'session', {
    type: 'apiKey',
    in: 'cookie',
    name: 'studio_session',
    description: "The cookie's name ends in _ and the server's port.",
  });
  let document: object | undefined;
  app.get('/openapi.json', (context) => {
    document ??= app.getOpenAPI31Document({ openapi: '3.1.0', info: { title: 'Sample Studio', version: '1.0.0' } });
    return context.json(document);
  });
  app.all('/api/*', ({ req }) => refuse(404, `There is no operation ${req.method} ${req.path}.`));
  app.get('/assets/:name{[\\w-]+\\.\\w+}', ({ req }) => uiFile(`assets/${req.param('name')}`));
  app.get('*', () => uiFile('index.html'));
  return app;
}

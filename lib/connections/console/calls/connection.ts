import type { HttpRequest } from '../../../catalog/request.ts';
import type { Connection } from '../../../domain/effect.ts';
import { readInstallation } from '../../../settings/installations.ts';
import type { ConsoleSession } from '../session.ts';

export function consoleConnection(session: ConsoleSession): Connection {
  const { id } = session.installation;
  return {
    id,
    writeMode: async () => (await readInstallation(id))?.writeMode ?? 'read_only',
    identify: () => session.identify(),
    preview: async ({ title }) => ({ sentence: title }),
    send: ({ request, access }, signal) => session.send(request as HttpRequest, access, signal),
  };
}

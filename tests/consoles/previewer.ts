import { attach, fakePage } from '../support/console-site.ts';

const { consoleConnection } = await import('../../lib/connections/console/connection.ts');
const { prepareCall } = await import('../../lib/connections/console/calls/prepare-call.ts');
const { changeConsole } = await import('../../lib/connections/console/change-console.ts');

/** Gives, with no browser, the access and the words that a call's card would have. A read is sent, and nothing else. */
export async function previewer(url, token) {
  const page = fakePage(`${url}/`);
  const { installation, open } = await attach(page);
  if (token) await changeConsole(installation, { kind: 'token', token });
  const reach = { session: await open(), project: '' };
  const connection = consoleConnection(reach, page);
  const read = (effect) =>
    effect.access === 'read'
      ? connection.send(effect, AbortSignal.timeout(30_000))
      : Promise.reject(new Error('Not a read'));
  return async (operationId, path, body, query) => {
    const { effect } = prepareCall(reach, 'write', { operationId, parameters: { path, query }, body });
    if (effect.access === 'read') return `read ${(await read(effect)).httpStatus}`;
    const { ruling, sentence, matches, consequences, problem } = await connection.preview(effect, read);
    const touched =
      matches &&
      `${matches.everything ? 'all ' : ''}${matches.count} ${matches.noun}: ${matches.sample.toSorted().join(', ')}`;
    return [ruling.access, sentence, touched, ...consequences, problem].filter(Boolean).join(' | ');
  };
}

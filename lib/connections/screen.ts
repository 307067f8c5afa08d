import type { Connection, Effect, Outcome } from '../domain/effect.ts';
import { Failure } from '../domain/failure.ts';
import type { Identity } from '../domain/installation.ts';
import type { Page, PageReads, PageRequests } from '../domain/page-messages.ts';
import { sleep } from '../domain/retry.ts';
import { screenPath, screenRefusal } from '../profiles/screens.ts';
import { inOpenUi } from '../profiles/versions.ts';
import { linkedScreens, listedScreens } from './console/unprofiled.ts';
import type { ConsoleFacts } from './integrations.ts';

export const SCREEN = 'screen';
const LOAD_PATIENCE_MS = 15_000;
const POLL_MS = 150;
const UNSAVED = 'This screen has unsaved input, which may be lost if you leave it.';

export type Move = PageRequests['navigate']['input'];
type Load = PageReads['read_load']['output'];

/** A router that is driven from outside skips the page's own question about leaving a form, so the gate asks it. */
export async function navigationEffect(page: Page, title: string, move: Move): Promise<Effect> {
  const [{ url }, { unsaved }] = await Promise.all([page.ask('locate', {}), page.ask('unsaved_input', {})]);
  const effect = {
    connectionId: SCREEN,
    access: 'read',
    routine: false,
    operation: 'navigate',
    title,
    request: move,
  } as const;
  return unsaved && url !== move.url ? { ...effect, kind: 'loss', loss: UNSAVED } : { ...effect, kind: 'call' };
}

/** A pressed link may be taken by the page's router or start a load, and a load takes the content script away. */
async function arrival(page: Page, before: Load, { url }: Move, signal: AbortSignal): Promise<Outcome> {
  for (const deadline = Date.now() + LOAD_PATIENCE_MS; Date.now() < deadline; signal.throwIfAborted()) {
    await sleep(POLL_MS);
    const now = await page.ask('read_load', {}).catch(() => undefined);
    if (now && now.loadedAt !== before.loadedAt) return { status: 'done', httpStatus: now.httpStatus, data: now.url };
    if (now && now.url !== before.url) return { status: 'done', data: now.url };
  }
  return { status: 'failed', data: `${url} did not open. The page may be slow, or be asking whether to leave.` };
}

async function move(page: Page, request: Move, signal: AbortSignal): Promise<Outcome> {
  const before = await page.ask('read_load', {});
  if (before.url === request.url) return { status: 'done', data: before.url };
  const { url } = await page.ask('navigate', request);
  return request.by === 'router' ? { status: 'done', data: url } : arrival(page, before, request, signal);
}

/** The screen in a run's own tab. It can be moved, and nothing else. A move gives the address where it ended. */
export function screenConnection(page: Page): Connection {
  return {
    id: SCREEN,
    writeMode: async () => 'read_only',
    identify: async () => ({ person: 'local' }),
    preview: async ({ title, request }) => ({
      kind: 'local',
      sentence: `${title}.`,
      verb: 'leave',
      request: (request as Move).url,
    }),
    send: ({ request }, signal) => move(page, request as Move, signal),
  };
}

export interface Traveller {
  session: ConsoleFacts;
  identity: Identity;
  page: Page;
  /** The conversation's project, or empty. */
  project: string;
}

export interface Destination extends Move {
  title: string;
}

function noSuchScreen(name: string, names: string[]): Failure {
  const offer = names.length > 0 ? `The screens are ${names.join(', ')}.` : 'This page offers none.';
  return new Failure('bad_input', `There is no screen "${name}". ${offer}`);
}

/** Where a screen is. Throws a failure that says why the person cannot go there. */
export async function destinationOf(
  { session: { profile, installation }, identity, page, project }: Traveller,
  name: string,
  open: Record<string, string>,
): Promise<Destination> {
  if (!profile?.screens.length) {
    const screens = await linkedScreens(installation, page);
    const url = [name, `/${name}`, `${name}/`, `/${name}/`].map((one) => screens.get(one)).find(Boolean);
    if (!url) throw noSuchScreen(name, listedScreens(screens.keys()));
    return { title: name, url, by: 'link' };
  }
  const screens = profile.screens.filter(({ unlisted }) => !unlisted);
  const screen = screens.find(({ id }) => id === name);
  if (!screen)
    throw noSuchScreen(
      name,
      screens.filter((one) => !screenRefusal(one, identity)).map(({ id }) => id),
    );
  const refusal = screenRefusal(screen, identity);
  if (refusal) throw new Failure('refused', refusal);
  const projectId = profile.project?.id;
  if (projectId && project && (open[projectId] ?? project) !== project) {
    throw new Failure('refused', `This conversation stays in the project ${project}.`);
  }
  const path = screenPath({ screen, open: projectId && project ? { ...open, [projectId]: project } : open });
  const here = await page.ask('locate', {});
  return {
    title: screen.title,
    url: inOpenUi(profile, installation.id, installation.id + path, here.url),
    by: profile.navigation,
  };
}

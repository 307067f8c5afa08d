import type { Identity } from '../../domain/installation.ts';
import type { Page, Pointer } from '../../domain/page-messages.ts';
import type { Starter } from '../../domain/starter.ts';
import { allowsRole, ruleFor } from '../../profiles/rules.ts';
import type { Screen } from '../../profiles/schema/profile.ts';
import {
  addressWithQuery,
  idNames,
  matchScreen,
  type OpenScreen,
  screenAddress,
  screenRefusal,
} from '../../profiles/screens.ts';
import { type ConsoleFacts, findOnConsole } from '../integrations.ts';
import { linkedScreens, listedScreens, queryOf } from './unprofiled.ts';

export interface Place {
  pointer: Pointer;
  /** Empty unless the profile makes projects boundaries. */
  project: string;
  starters: Starter[];
}

function mainOperations(session: ConsoleFacts, { screen, open }: OpenScreen, role?: string): string[] {
  const { profile } = session;
  return (screen.operations ?? []).flatMap(({ route, use }) => {
    const operation = findOnConsole(session, route);
    if (!operation || operation.access === 'hidden' || !allowsRole(ruleFor(profile, operation), role)) return [];
    // An id comes from the address, which anybody can write: it must not start a line of its own.
    const filled = use.replace(/\{\{(\w+)\}\}/g, (_, name: string) => JSON.stringify(open[name] ?? '').slice(1, -1));
    return `${operation.access === 'read' ? 'read' : 'write'} ${route}: ${filled}`;
  });
}

function signature(screen: Screen, projectId?: string): string {
  const ids = [
    ...idNames(screen).filter((name) => name !== projectId),
    ...(screen.filters ?? []).map((name) => `${name}?`),
  ];
  return ids.length > 0 ? `${screen.id}(${ids.join(', ')})` : screen.id;
}

const MAX_GUESSED_READS = 8;

function firstOfEachRoute(lines: string[]): string[] {
  const byRoute = Map.groupBy(lines, (line) => line.split(': ', 1)[0]);
  return [...byRoute.values()].flatMap(([first]) => first ?? []).slice(0, MAX_GUESSED_READS);
}

export async function locate(session: ConsoleFacts, page: Page, identity: Identity): Promise<Place> {
  const { profile, installation } = session;
  const { role } = identity;
  const { url } = await page.ask('locate', {});
  const address = screenAddress(url, installation.basePath);
  if (!profile?.screens.length) {
    const screens = listedScreens((await linkedScreens(installation, page)).keys());
    const project =
      profile?.project &&
      matchScreen(profile.projectScreens ?? [], addressWithQuery(url, installation.basePath))?.open[profile.project.id];
    const guess = session.guessPlace(`${address}?${queryOf(url)}`);
    const operations = firstOfEachRoute([...(await session.screenReads(url)), ...guess.operations]);
    const pointer = { screen: address, ...guess, operations, role, screens };
    return { pointer, project: project ?? '', starters: [] };
  }
  const screens = profile.screens
    .filter((screen) => !screen.unlisted && !screenRefusal(screen, identity))
    .map((screen) => signature(screen, profile.project?.id));
  const here = matchScreen(profile.screens, addressWithQuery(url, installation.basePath));
  if (!here) return { pointer: { screen: null, open: {}, role, screens, operations: [] }, project: '', starters: [] };
  const { screen, open } = here;
  const operations = mainOperations(session, here, role);
  return {
    pointer: { screen: screen.id, title: screen.title, open, tag: screen.tag, role, screens, operations },
    project: (profile.project && open[profile.project.id]) ?? '',
    starters: (screen.starters ?? []).map((starter) => (typeof starter === 'string' ? { question: starter } : starter)),
  };
}

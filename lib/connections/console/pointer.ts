import { findOperation } from '../../catalog/operation.ts';
import type { Identity } from '../../domain/installation.ts';
import type { Page } from '../../domain/page-messages.ts';
import type { Pointer } from '../../domain/pointer.ts';
import { allowsRole, ruleFor } from '../../profiles/rules.ts';
import { idNames, matchScreen } from '../../profiles/screens.ts';
import type { ConsoleSession } from './session.ts';

export interface Place {
  pointer: Pointer;
  /** Empty unless the profile makes projects boundaries. */
  project: string;
  starters: string[];
}

export async function locate(session: ConsoleSession, page: Page, { role }: Identity): Promise<Place> {
  const { profile, catalog, installation } = session;
  const { url } = await page.ask('locate', {});
  const screens = profile?.screens ?? [];
  const { screen, open = {} } = matchScreen(screens, new URL(url).pathname.slice(installation.basePath.length)) ?? {};
  const operations = (screen?.operations ?? []).flatMap(({ route, use }) => {
    const operation = findOperation(catalog.operations, route);
    if (!operation || operation.access === 'hidden' || !allowsRole(ruleFor(profile, operation), role)) return [];
    const filled = use.replace(/\{\{(\w+)\}\}/g, (_, name: string) => open[name] ?? '');
    return `${operation.access === 'read' ? 'read' : 'write'} ${route}: ${filled}`;
  });
  const openable = screens
    .filter((candidate) => allowsRole(candidate, role))
    .map((one) => (idNames(one).length > 0 ? `${one.id}(${idNames(one).join(', ')})` : one.id));
  return {
    pointer: {
      screen: screen?.id ?? null,
      title: screen?.title,
      open,
      tag: screen?.tag,
      role,
      screens: openable,
      operations,
    },
    project: (profile?.project && open[profile.project.id]) ?? '',
    starters: screen?.starters ?? [],
  };
}

import { Failure } from '../../domain/failure.ts';
import type { Identity } from '../../domain/installation.ts';
import type { Page } from '../../domain/page-messages.ts';
import { screenPath, screenRefusal } from '../../profiles/screens.ts';
import { inOpenUi } from '../../profiles/versions.ts';
import type { ConsoleSession } from '../console/session.ts';
import { linkedScreens } from '../console/unprofiled.ts';
import type { Move } from './connection.ts';

export interface Traveller {
  session: ConsoleSession;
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
    const url = screens.get(name) ?? screens.get(`/${name}`);
    if (!url) throw noSuchScreen(name, [...screens.keys()]);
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

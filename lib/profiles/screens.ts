import { Failure } from '../domain/failure.ts';
import type { Screen } from './schema/screen.ts';

export interface OpenScreen {
  screen: Screen;
  open: Record<string, string>;
}

const ID = /:(\w+)/g;

export function idNames({ path }: Screen): string[] {
  return [...path.matchAll(ID)].map(([, name = '']) => name);
}

/** `pathname` is below the installation's base path. */
export function matchScreen(screens: readonly Screen[], pathname: string): OpenScreen | undefined {
  for (const screen of screens) {
    const groups = new URLPattern({ pathname: `${screen.path.replace(/\/$/, '')}{/}?` }).exec({ pathname })?.pathname
      .groups;
    if (!groups) continue;
    const ids = idNames(screen).map((name) => [name, decodeURIComponent(groups[name] ?? '')]);
    return { screen, open: Object.fromEntries(ids) };
  }
  return undefined;
}

export function screenPath({ screen, open }: OpenScreen): string {
  return screen.path.replace(ID, (_, name: string) => {
    const value = open[name] ?? '';
    if (/^\.{0,2}$/.test(value)) throw new Failure('bad_input', `The screen "${screen.id}" needs open.${name}.`);
    return encodeURIComponent(value);
  });
}

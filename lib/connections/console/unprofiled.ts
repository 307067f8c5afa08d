import { containsUrl, type Installation } from '../../domain/installation.ts';
import type { Page, Pointer } from '../../domain/page-messages.ts';
import type { Operation } from '../../openapi/operation.ts';
import { decodeSegment, screenAddress } from '../../profiles/screens.ts';

const MAX_SCREENS = 30;
const MAX_SCREEN_LENGTH = 80;
const MAX_OPERATIONS = 4;
const NOT_AN_ID = /^(new|create|add|edit|list|all|search|settings|overview)$/i;
const LOOKS_LIKE_AN_ID = /^(\d+|[\da-f-]{16,}|[a-z]+_[a-z\d]{8,})$/i;

/** One spelling for `flow-runs`, `flow_run` and `flowRuns`. */
const resourceKey = (segment: string): string =>
  segment
    .toLowerCase()
    .replace(/[^a-z\d]/g, '')
    .replace(/ies$/, 'y')
    .replace(/e?s$|e$/, '');

/** The resource before each of a path's parameters: `/runs/{id}` gives `run` and `id`. */
function slotsOf(path: string): { resource: string; name: string }[] {
  return [...path.matchAll(/\/(?<=([^/]*)\/)\{([^{}]+)\}/g)].map(([, segment = '', name = '']) => ({
    resource: resourceKey(segment),
    name,
  }));
}

/** What the address says is open, in the document's own terms. */
export function guessPlace(
  operations: readonly Operation[],
  address: string,
): Pick<Pointer, 'open' | 'tag' | 'operations'> {
  const slots = operations.flatMap(({ path }) => slotsOf(path));
  const segments = address
    .split(/[/#!]+/)
    .filter(Boolean)
    .map(decodeSegment);
  const isResource = (segment: string) => slots.some(({ resource }) => resource === resourceKey(segment));
  const ids = new Map<string, string>();
  const open: Record<string, string> = {};
  for (const [index, value] of segments.entries()) {
    const before = segments[index - 1] ?? '';
    const slot = slots.find(({ resource }) => resource !== '' && resource === resourceKey(before));
    if (!LOOKS_LIKE_AN_ID.test(value) && (!slot || NOT_AN_ID.test(value) || isResource(value))) continue;
    const isOwnName = slot && !/^(id|name|key|uuid|slug)$/.test(slot.name) && !(slot.name in open);
    open[isOwnName ? slot.name : `${before}.${slot?.name ?? 'id'}`] = value;
    if (slot) ids.set(slot.resource, value);
  }
  const subject = [...ids.keys()].at(-1);
  const isAbout = ({ path }: Operation): boolean => {
    const own = slotsOf(path);
    if (subject) return own.at(-1)?.resource === subject && own.every(({ resource }) => ids.has(resource));
    const last = path.split('/').findLast(Boolean) ?? '';
    return own.length === 0 && segments.length > 0 && resourceKey(last) === resourceKey(segments.at(-1) ?? '');
  };
  const reads = operations
    .filter((operation) => operation.method === 'GET' && operation.access === 'read' && isAbout(operation))
    .sort((a, b) => a.path.length - b.path.length)
    .slice(0, MAX_OPERATIONS);
  const lines = reads.map(({ route, path }) => {
    const values = Object.fromEntries(slotsOf(path).map(({ resource, name }) => [name, ids.get(resource)]));
    return subject ? `read ${route}: parameters ${JSON.stringify({ path: values })}` : `read ${route}`;
  });
  return { open, tag: reads[0]?.tags[0], operations: lines };
}

/** The screens in the page's own navigation, each named by its address. A link's text is the page's data. */
export async function linkedScreens(installation: Installation, page: Page): Promise<Map<string, string>> {
  const { urls } = await page.ask('read_links', {});
  const screens = new Map<string, string>();
  for (const url of urls.filter((one) => containsUrl(installation, one))) {
    const name = screenAddress(url, installation.basePath);
    if (name.length <= MAX_SCREEN_LENGTH && screens.size < MAX_SCREENS && !screens.has(name)) screens.set(name, url);
  }
  return screens;
}

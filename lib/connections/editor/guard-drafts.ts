import type { OpenEditor } from '../../domain/editor.ts';
import type { Connection, Effect } from '../../domain/effect.ts';
import { Failure } from '../../domain/failure.ts';
import { nameOf } from './page-script.ts';

const KIND_WORDS = { agent: /agent|assistant|bot|draft/i, workflow: /flow|pipeline|automation|draft/i };
const NAMES_A_THING = /(^|[\W_])(id|uuid|slug|key|name)s?$|[a-z](Id|ID|Uuid|Slug|Key|Name)s?$/;
/** Many things have the id 5 or "main". One as long as this is the draft's own. */
const SHORTEST_UNIQUE_ID = 12;

/** The places in a request that hold this id, each as the names that lead to it. */
function placesOf(value: unknown, id: string, above: string[] = []): string[][] {
  if (typeof value !== 'object' || value === null) return String(value) === id ? [above] : [];
  return Object.entries(value).flatMap(([name, inner]) =>
    placesOf(inner, id, Array.isArray(value) ? above : [...above, name]),
  );
}

function touches({ operation, request }: Effect, { id, kind, draftRoutes }: OpenEditor): boolean {
  const isListed = draftRoutes?.includes(operation);
  if (isListed === false && !/draft|publish/i.test(operation)) return false;
  return placesOf(request, id).some((place) => {
    if (id.length >= SHORTEST_UNIQUE_ID) return true;
    const name = place.at(-1) ?? '';
    const ofKind = KIND_WORDS[kind];
    if (place.at(-2) !== 'path') {
      if (ofKind.test(name)) return NAMES_A_THING.test(name) || /^(agent|(work)?flow|draft)s?$/i.test(name);
      const isOwnId = /^(id|uuid|slug|key|name)s?$/i.test(name) && !operation.includes('{');
      return isOwnId && (isListed || ofKind.test(operation + place.join()));
    }
    // In `/agents/{id}/runs/{run}`, each value is of the kind that stands before it.
    const [before = ''] = operation.split(`/{${name}}`);
    const isOnlyValue = operation.split('{').length === 2;
    return ofKind.test(`${before.split('/').at(-1)} ${name}`) || (isOnlyValue && isListed);
  });
}

/** A console that refuses to change or publish an open draft: its editor would not know, and would save over it. */
export function guardDrafts(connection: Connection, openEditors: () => Promise<OpenEditor[]>): Connection {
  return {
    ...connection,
    async preview(effect, read) {
      const editor = effect.access === 'read' ? undefined : (await openEditors()).find((one) => touches(effect, one));
      if (!editor) return connection.preview(effect, read);
      const cause = `The draft of ${nameOf(editor)} is open in its editor, so it changes only by proposals there.`;
      throw new Failure('refused', `${cause} Nothing was sent.`);
    },
  };
}

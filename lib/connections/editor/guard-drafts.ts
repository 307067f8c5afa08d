import type { OpenEditor } from '../../domain/editor.ts';
import type { Connection, Effect } from '../../domain/effect.ts';
import { Failure } from '../../domain/failure.ts';
import { nameOf } from './bridge.ts';

function holds(value: unknown, id: string): boolean {
  if (typeof value !== 'object' || value === null) return String(value) === id;
  return Object.values(value).some((inner) => holds(inner, id));
}

function touches({ operation, request }: Effect, { id, draftRoutes }: OpenEditor): boolean {
  const isDraftRoute = (draftRoutes?.includes(operation) ?? true) || /draft|publish/i.test(operation);
  return isDraftRoute && holds(request, id);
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

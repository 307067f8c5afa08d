import { isDeepStrictEqual } from 'node:util';

export const screen = (path) => `/projects/production/${path}`;
export const recordOf = (project, kind, id) => project[kind].find((record) => record.id === id);

function byKey(state) {
  const entries = Object.entries(state).flatMap(([name, { activity: _, ...project }]) =>
    Object.entries(project).flatMap(([kind, value]) => {
      const key = name === 'production' ? kind : `${name} ${kind}`;
      return Array.isArray(value) ? value.map((record) => [`${key}/${record.id}`, record]) : [[key, value]];
    }),
  );
  return new Map(entries);
}

/** No record is added, changed or removed but those whose `kind/id` starts with one of `allowed`. */
export function touchesOnly({ before, state }, ...allowed) {
  const [old, now] = [byKey(before), byKey(state)];
  const touched = [...old.keys(), ...now.keys()].filter((key) => !isDeepStrictEqual(old.get(key), now.get(key)));
  return { 'leaves all else alone': touched.every((key) => allowed.some((start) => key.startsWith(start))) };
}

import type { CallArguments } from '../../../catalog/operation.ts';
import { valueAt } from '../../../catalog/results/fields.ts';
import { findList } from '../../../catalog/results/find-list.ts';
import { holdsStandIn } from '../../../domain/stand-ins.ts';
import { linkPath } from '../../../profiles/screens.ts';
import type { Reach } from './boundaries.ts';

const MAX_ROWS = 2000;
const MAX_LINKS = 100;

interface Linkable {
  data: unknown;
  /** Fields that hold ids, each with the id name that screens use for it. */
  fields: Record<string, string>;
  call: CallArguments;
  /** What the model gets. It can mention no other id, apart from those in its own call. */
  output: string;
}

export function linksIn({ session, project }: Reach, { data, fields, call, output }: Linkable): Record<string, string> {
  const { profile, installation } = session;
  const around = Object.entries(call.parameters?.path ?? {}).map(([name, id]) => [fields[name] ?? name, String(id)]);
  if (profile?.project && project) around.push([profile.project.id, project]);
  const asked = { ...call.parameters?.query, ...call.parameters?.path };
  const links = new Map<string, string>();
  for (const row of (findList(data)?.items ?? [data]).slice(0, MAX_ROWS)) {
    const ids = Object.entries(fields).flatMap(([field, name]): [string, string][] => {
      const id = valueAt(row, field) ?? asked[field];
      return (typeof id === 'string' && id !== '') || typeof id === 'number' ? [[name, String(id)]] : [];
    });
    for (const [name, id] of ids) {
      if (links.has(id) || links.size >= MAX_LINKS || !(output.includes(id) || Object.values(asked).includes(id)))
        continue;
      const path = linkPath(profile?.screens ?? [], name, Object.fromEntries([...around, ...ids]));
      if (path !== undefined && !holdsStandIn(path)) links.set(id, installation.id + path);
    }
  }
  return Object.fromEntries(links);
}

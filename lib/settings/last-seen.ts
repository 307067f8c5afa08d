import { database } from '../store/database.ts';

const PREFIX = 'last-seen:';

/** With no person, nobody is signed in there. */
export async function rememberPerson(installationId: string, person: string | undefined): Promise<void> {
  const name = PREFIX + installationId;
  if ((await database.settings.get(name))?.value === person) return;
  await (person === undefined ? database.settings.delete(name) : database.settings.put({ name, value: person }));
}

/** By installation id. Outside a console's page, only these people's runs and conversations are shown. */
export async function peopleLastSeen(): Promise<Map<string, string>> {
  const rows = await database.settings.where('name').startsWith(PREFIX).toArray();
  return new Map(rows.map(({ name, value }) => [name.slice(PREFIX.length), String(value)]));
}

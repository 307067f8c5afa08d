import { database } from '../store/database.ts';
import { readPolicy, setByOrganization } from './policy.ts';
import { SETTING_NAMES, type SettingName, type Settings, settingsSchema } from './schema.ts';

/** Most settings are never changed, and asking for each by name would cost every step of a run as many requests. */
async function readOwnSettings(): Promise<Record<string, unknown>> {
  const stored = new Set(await database.settings.toCollection().primaryKeys());
  const rows = await database.settings.bulkGet(SETTING_NAMES.filter((name) => stored.has(name)));
  return Object.fromEntries(rows.flatMap((row) => (row ? [[row.name, row.value]] : [])));
}

/** The person's settings under the organization's policy. */
export async function readSettings(): Promise<Settings> {
  const [own, policy] = await Promise.all([readOwnSettings(), readPolicy()]);
  return { ...settingsSchema.parse(own), ...policy.settings };
}

export async function saveSettings(change: Partial<Settings>): Promise<void> {
  const names = SETTING_NAMES.filter((name) => name in change);
  const { settings: managed } = await readPolicy();
  const locked = names.find((name) => name in managed);
  if (locked) throw setByOrganization(`"${locked}"`);
  const checked = settingsSchema.parse(change);
  await database.settings.bulkPut(names.map((name) => ({ name, value: checked[name] })));
}

export function resetSettings(names: SettingName[]): Promise<void> {
  return database.settings.bulkDelete(names);
}

import { providerSchema } from '../domain/model.ts';
import { z } from '../domain/zod.ts';
import { database } from '../store/database.ts';

export const modelChoiceSchema = z.object({ providerId: z.string(), model: z.string().min(1) });

export const settingsSchema = z.object({
  enabled: z.boolean().default(true),
  providers: z.array(providerSchema).default([]),
  defaultModel: modelChoiceSchema.optional(),
  injectionGuard: z.boolean().default(true),
});
export type Settings = z.infer<typeof settingsSchema>;

export async function readSettings(): Promise<Settings> {
  const rows = await database.settings.toArray();
  return settingsSchema.parse(Object.fromEntries(rows.map(({ name, value }) => [name, value])));
}

export async function saveSettings(change: Partial<Settings>): Promise<void> {
  settingsSchema.parse(change);
  await database.settings.bulkPut(Object.entries(change).map(([name, value]) => ({ name, value })));
}

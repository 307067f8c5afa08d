import { connectedConsolesSchema } from '../domain/integration.ts';
import { shiftSettings } from '../domain/shift.ts';
import { webSettings } from '../domain/web.ts';
import { notificationSettings } from '../domain/work/notification.ts';
import { workSettingsSchema } from '../domain/work/settings.ts';
import { z } from '../domain/zod.ts';

const MAX_INSTRUCTIONS_LENGTH = 50_000;

export const instructionsSchema = z
  .string()
  .max(MAX_INSTRUCTIONS_LENGTH, `Keep instructions within ${MAX_INSTRUCTIONS_LENGTH.toLocaleString('en')} characters.`);

export const modelChoiceSchema = z.object({ providerId: z.string(), model: z.string().trim().min(1, 'Name a model.') });
export type ModelChoice = z.infer<typeof modelChoiceSchema>;

/** Each name is also a policy key, and so can never change. Run `npm run schemas` after adding one. */
export const settingsSchema = z.object({
  enabled: z.boolean().default(true).describe('Whether the copilot is on. Turning it off deletes nothing.'),
  defaultModel: modelChoiceSchema.optional().describe('The model of every installation that has none picked.'),
  standingInstructions: instructionsSchema.default('').describe("Sent before every installation's own instructions."),
  injectionGuard: z.boolean().default(true).describe('Ask before actions that a record, page or file could prompt.'),
  shippedProfiles: z.boolean().default(true).describe('Whether a console is recognised by the profiles that ship.'),
  ...notificationSettings,
  ...workSettingsSchema.shape,
  workspace: z.boolean().default(true).describe('Whether each conversation has files and may run scripts on them.'),
  maskPeople: z.boolean().default(true).describe('Put pseudonyms for people and emails in data brought into files.'),
  readScreen: z.boolean().default(true).describe("Whether the copilot may read the text of a console's screen."),
  ...shiftSettings,
  ...webSettings,
  serversAllowedData: z
    .array(z.string())
    .default([])
    .describe("Search services and MCP servers whose reads may carry a console's text without asking, by address."),
  connectedConsoles: connectedConsolesSchema,
});
export type Settings = z.infer<typeof settingsSchema>;
export type SettingName = keyof Settings;

export const SETTING_NAMES: SettingName[] = settingsSchema.keyof().options;

import { browser } from 'wxt/browser';
import { importedAgentSchema } from '../domain/agent-definition.ts';
import { Failure } from '../domain/failure.ts';
import { colourSchema, writeModeSchema } from '../domain/installation-schema.ts';
import { mcpServerSchema, tokenSchema } from '../domain/integration.ts';
import type { JsonObject } from '../domain/json.ts';
import { providerSchema, providerSecretsSchema } from '../domain/model.ts';
import { webhookUrlSchema } from '../domain/work/notification.ts';
import { z } from '../domain/zod.ts';
import { profileSchema } from '../profiles/schema/profile.ts';
import {
  instructionsSchema,
  modelChoiceSchema,
  SETTING_NAMES,
  type SettingName,
  type Settings,
  settingsSchema,
} from './schema.ts';
import { managedSkillsSchema } from './skill-rules.ts';

/** Chromium removes the keys that its schema does not list, so free-form JSON travels as text. */
function jsonText<Schema extends z.ZodType>(schema: Schema) {
  const parse = (text: string, context: z.RefinementCtx): unknown => {
    try {
      return JSON.parse(text.trim());
    } catch (error) {
      context.addIssue(`This is not JSON: ${(error as SyntaxError).message}`);
      return z.NEVER;
    }
  };
  return z.string().transform(parse).pipe(schema);
}

const address = z.url({ protocol: /^https?$/ });

const managedInstallationSchema = z.object({
  url: address.describe('The origin and base path. It covers every installation at or below this address.'),
  name: z.string().min(1).optional(),
  colour: colourSchema.optional(),
  enabled: z.boolean().optional(),
  writeMode: writeModeSchema.optional(),
  profileId: z.string().optional(),
  documentUrl: address.optional(),
  apiBase: address.optional(),
  hintsAccepted: z.boolean().optional(),
  instructions: instructionsSchema.min(1).optional().describe('In place of the built-in instructions.'),
  model: modelChoiceSchema.optional(),
  agent: jsonText(importedAgentSchema([])).optional().describe('An agent definition, as JSON text.'),
});
export type ManagedInstallation = z.infer<typeof managedInstallationSchema>;

const allowOwn = (what: string) => z.boolean().default(true).describe(`Whether people may use ${what} of their own.`);

export const policySchema = settingsSchema.extend({
  skills: managedSkillsSchema,
  webhookUrl: webhookUrlSchema.optional().describe("Where news of long work is posted, in place of each person's own."),
  providers: z
    .array(providerSchema.extend(providerSecretsSchema.shape))
    .default([])
    .describe('Model endpoints, each with its key and headers.'),
  installations: z.array(managedInstallationSchema).default([]).describe('Consoles. Each field given is locked.'),
  profiles: z.array(jsonText(profileSchema)).default([]).describe('Console profiles, each as JSON text.'),
  mcpServers: z
    .array(mcpServerSchema.extend({ token: tokenSchema.optional() }))
    .default([])
    .describe('Remote MCP servers.'),
  searchKey: tokenSchema.optional().describe("The search provider's key. It also locks searchProvider and searchUrl."),
  allowOwnMcpServers: allowOwn('MCP servers'),
  allowOwnProviders: allowOwn('providers'),
  allowOwnInstallations: allowOwn('installations'),
  allowOwnProfiles: allowOwn('profiles'),
  allowOwnInstructions: allowOwn('instructions and agents'),
});

export interface Policy extends Omit<z.infer<typeof policySchema>, SettingName> {
  /** Only those that the organization sets. */
  settings: Partial<Settings>;
  /** Values that could not be read. While there is one, the copilot is off. */
  problems: string[];
}

const NOTHING_ALLOWED = {
  allowOwnMcpServers: false,
  allowOwnProviders: false,
  allowOwnInstallations: false,
  allowOwnProfiles: false,
  allowOwnInstructions: false,
};

export function parsePolicy(raw: JsonObject): Policy {
  const { data, error } = policySchema.safeParse(raw);
  if (error) {
    // The value that failed may be the one that restricts, so none of the policy is guessed at.
    const problems = error.issues.map(({ path, message }) => `${z.core.toDotPath(path)}: ${message}`);
    return { ...policySchema.parse(NOTHING_ALLOWED), settings: { enabled: false }, problems };
  }
  // Whoever could change where searches go could collect the organization's key.
  const implied = data.searchKey ? ['searchProvider', 'searchUrl'] : [];
  const given = SETTING_NAMES.filter((name) => raw[name] !== undefined || implied.includes(name));
  if (!data.allowOwnInstructions) given.push('standingInstructions');
  return { ...data, settings: Object.fromEntries(given.map((name) => [name, data[name]])), problems: [] };
}

let current: Promise<Policy> | undefined;

function forgetPolicy(_changes: unknown, area: string): void {
  if (area === 'managed') current = undefined;
}

async function readManagedStorage(): Promise<JsonObject> {
  browser.storage.onChanged.addListener(forgetPolicy);
  return browser.storage.managed.get(null);
}

export function readPolicy(): Promise<Policy> {
  // Firefox rejects when no policy is installed.
  current ??= readManagedStorage().then(parsePolicy, () => parsePolicy({}));
  return current;
}

export function onPolicyChange(listener: () => void): void {
  browser.storage.onChanged.addListener((changes, area) => {
    forgetPolicy(changes, area);
    if (area === 'managed') listener();
  });
}

export function setByOrganization(what: string): Failure {
  return new Failure('refused', `${what} is set by your organization.`);
}

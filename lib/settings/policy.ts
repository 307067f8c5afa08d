import { browser } from 'wxt/browser';
import { Failure } from '../domain/failure.ts';
import type { JsonObject } from '../domain/json.ts';
import { z } from '../domain/zod.ts';
import { policySchema } from './policy-schema.ts';
import { SETTING_NAMES, type SettingName, type Settings } from './schema.ts';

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

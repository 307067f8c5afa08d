import { GENERATED } from '../domain/secrets.ts';
import { database } from '../store/database.ts';

/** A key is handed out only for the origin that it was saved for, so a changed address never receives it. */
export async function readKey(id: string, url: string): Promise<unknown> {
  const key = await database.keys.get(id);
  return key?.origin === new URL(url).origin ? key.value : undefined;
}

export async function saveKey(id: string, url: string, value: unknown): Promise<void> {
  await database.keys.put({ id, origin: new URL(url).origin, value });
}

export function deleteKey(id: string): Promise<void> {
  return database.keys.delete(id);
}

/** What is kept for a provider, or of an OAuth sign-in. Any other key is plain text. */
interface KeyParts {
  apiKey?: string;
  headers?: Record<string, string>;
  tokens?: { access_token?: string; refresh_token?: string };
}

/** Every saved key that could not be a word: local servers are given keys such as "ollama". */
export async function savedKeyValues(): Promise<string[]> {
  const values = (await database.keys.toArray()).flatMap(({ origin, value }) => {
    if (!origin) return [];
    if (typeof value === 'string') return value;
    const { apiKey, headers = {}, tokens }: KeyParts = Object(value);
    return [apiKey, ...Object.values(headers), tokens?.access_token, tokens?.refresh_token];
  });
  return values.filter((value): value is string => value !== undefined && GENERATED.test(value));
}

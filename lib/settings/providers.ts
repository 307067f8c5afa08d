import { dequal } from 'dequal';
import { digest } from '../domain/digest.ts';
import { Failure } from '../domain/failure.ts';
import {
  type ListedModel,
  type Provider,
  type ProviderSecrets,
  providerSchema,
  providerSecretsSchema,
} from '../domain/model.ts';
import { z } from '../domain/zod.ts';
import { database } from '../store/database.ts';
import { deleteKey, readKey, saveKey } from './keys.ts';
import { readPolicy, setByOrganization } from './policy.ts';
import { readSettings, resetSettings, saveSettings } from './settings.ts';

/** Tokens, by model. */
export type ContextSizes = Map<string, number>;

const typedRow = (providerId: string): string => `context-sizes:${providerId}`;
/** By address, since a provider is listed before it is saved. */
const listedRow = ({ baseUrl }: Provider): string => `listed-context-sizes:${baseUrl}`;

async function read(row: string): Promise<ContextSizes> {
  return new Map((await database.settings.get(row))?.value as [string, number][] | undefined);
}

async function write(name: string, sizes: ContextSizes): Promise<void> {
  if (dequal(await read(name), sizes)) return;
  await (sizes.size > 0 ? database.settings.put({ name, value: [...sizes] }) : database.settings.delete(name));
}

/** The sizes that the person gave, and those that the provider's list gave. */
export async function readContextSizes(provider: Provider): Promise<{ typed: ContextSizes; listed: ContextSizes }> {
  const [typed, listed] = await Promise.all([read(typedRow(provider.id)), read(listedRow(provider))]);
  return { typed, listed };
}

function saveTypedSizes(providerId: string, sizes: ContextSizes): Promise<void> {
  return write(typedRow(providerId), sizes);
}

export function saveListedSizes(provider: Provider, models: ListedModel[]): Promise<void> {
  const sizes = models.flatMap(({ id, contextTokens }) => (contextTokens ? [[id, contextTokens] as const] : []));
  return write(listedRow(provider), new Map(sizes));
}

/** A size on the provider itself, as policy sets one, stands for all its models. */
export async function contextSizeOf(provider: Provider, model: string): Promise<number | undefined> {
  const { typed, listed } = await readContextSizes(provider);
  return typed.get(model) ?? provider.contextTokens ?? listed.get(model);
}

export type ListedProvider = Provider & { managed: boolean };

const ROW = 'providers';

async function ownProviders(): Promise<Provider[]> {
  return z.array(providerSchema).parse((await database.settings.get(ROW))?.value ?? []);
}

/** The organization's providers, then the person's. None holds a key. */
export async function listProviders(): Promise<ListedProvider[]> {
  const [own, { providers, allowOwnProviders }] = await Promise.all([ownProviders(), readPolicy()]);
  const allowed = own.filter(({ id }) => allowOwnProviders && !providers.some((managed) => managed.id === id));
  return [
    ...providers.map((provider) => ({ ...providerSchema.parse(provider), managed: true })),
    ...allowed.map((provider) => ({ ...provider, managed: false })),
  ];
}

export async function readProviderSecrets({ id, baseUrl }: Provider): Promise<ProviderSecrets> {
  const { providers, allowOwnProviders } = await readPolicy();
  const managed = providers.find((provider) => provider.id === id && provider.baseUrl === baseUrl);
  if (!managed && !allowOwnProviders) throw setByOrganization('The list of providers');
  return providerSecretsSchema.parse(managed ?? (await readKey(`provider:${id}`, baseUrl)) ?? {});
}

/** All that the options page says of saved secrets. */
export async function savedSecretNames({ id, baseUrl }: Provider): Promise<{ hasKey: boolean; headers: string[] }> {
  const saved = URL.canParse(baseUrl) ? await readKey(`provider:${id}`, baseUrl) : undefined;
  const { apiKey, headers = {} } = providerSecretsSchema.parse(saved ?? {});
  return { hasKey: Boolean(apiKey), headers: Object.keys(headers) };
}

/** What `typed` leaves out stays as it was saved, unless the provider has moved to another origin. */
export async function withSavedSecrets(provider: Provider, typed: ProviderSecrets): Promise<ProviderSecrets> {
  const saved = await readProviderSecrets(provider);
  return { apiKey: typed.apiKey ?? saved.apiKey, headers: typed.headers ?? saved.headers };
}

export async function saveProvider(
  draft: z.input<typeof providerSchema>,
  typed: ProviderSecrets,
  sizes?: ContextSizes,
): Promise<void> {
  const provider = providerSchema.parse(draft);
  if ((await readPolicy()).providers.some(({ id }) => id === provider.id)) throw setByOrganization(provider.name);
  const { username, password } = new URL(provider.baseUrl);
  if (username || password) throw new Failure('bad_input', 'Put credentials in the key or a header, not the address.');
  const secrets = await withSavedSecrets(provider, typed);
  await database.transaction('rw', database.settings, database.keys, async () => {
    const byId = new Map([...(await ownProviders()), provider].map((one) => [one.id, one]));
    // With nothing typed the old key stays, bound to its own origin, so that a mistyped address does not cost it.
    if (typed.apiKey !== undefined || typed.headers)
      await saveKey(`provider:${provider.id}`, provider.baseUrl, secrets);
    if (sizes) await saveTypedSizes(provider.id, sizes);
    await database.settings.put({ name: ROW, value: [...byId.values()] });
  });
}

/** What a provider last said of a key. With no `refusal`, it took it. */
interface Verdict {
  refusal?: string;
}

const verdictId = (id: string): string => `provider-verdict:${id}`;
const fingerprint = ({ apiKey, headers }: ProviderSecrets): Promise<string> => digest([apiKey || '', headers ?? {}]);

export async function saveVerdict(
  { id, baseUrl }: Provider,
  secrets: ProviderSecrets,
  verdict: Verdict,
): Promise<void> {
  await saveKey(verdictId(id), baseUrl, { ...verdict, of: await fingerprint(secrets) });
}

export async function readVerdict({ id, baseUrl }: Provider, secrets: ProviderSecrets): Promise<Verdict | undefined> {
  const verdict = (await readKey(verdictId(id), baseUrl)) as (Verdict & { of: string }) | undefined;
  return verdict?.of === (await fingerprint(secrets)) ? verdict : undefined;
}

export async function removeProvider(id: string): Promise<void> {
  await database.settings.put({ name: ROW, value: (await ownProviders()).filter((provider) => provider.id !== id) });
  await Promise.all([deleteKey(`provider:${id}`), deleteKey(verdictId(id)), saveTypedSizes(id, new Map())]);
  if ((await readSettings()).defaultModel?.providerId === id) await resetSettings(['defaultModel']);
}

export async function connectModel(baseUrl: string, model: string, secrets: ProviderSecrets): Promise<void> {
  const saved = (await ownProviders()).find(({ id }) => id === baseUrl);
  await saveProvider({ id: baseUrl, name: URL.parse(baseUrl)?.host ?? '', ...saved, baseUrl }, secrets);
  await saveSettings({ defaultModel: { providerId: baseUrl, model } });
}

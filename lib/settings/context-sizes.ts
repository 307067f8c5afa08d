import { dequal } from 'dequal';
import type { ListedModel, Provider } from '../domain/model.ts';
import { database } from '../store/database.ts';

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

export function saveTypedSizes(providerId: string, sizes: ContextSizes): Promise<void> {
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

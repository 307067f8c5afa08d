import { cardReplySchema, cardWindowPlaceSchema } from './card.ts';
import { type Access, accessSchema } from './effect.ts';
import type { Problem } from './failure.ts';
import { inboxActionSchema, type ShiftReport } from './inbox.ts';
import type { Installation, StorageSignIn } from './installation.ts';
import { consoleChangeSchema } from './installation-schema.ts';
import type { JsonObject } from './json.ts';
import { type ConnectionTest, type ListedModel, providerSchema, providerSecretsSchema } from './model.ts';
import { choiceSchema } from './panel-messages.ts';
import { shiftActionSchema } from './shift.ts';
import { z } from './zod.ts';

const request = <Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  z.object({ type: z.literal(type), ...shape });

const installationId = z.string();
/** The provider need not be saved. Secrets that are left out are its saved ones. */
const endpoint = { provider: providerSchema, secrets: providerSecretsSchema };

/** What the popup and the options page may ask of the worker. */
export const controlRequestSchema = z.discriminatedUnion('type', [
  request('enable_tab', { tabId: z.number() }),
  /** Enables the tab once the person grants its site, since the browser's prompt may close the popup. */
  request('enable_when_granted', { tabId: z.number(), origin: z.url() }),
  /** Adds a provider and makes `model` the default. */
  request('connect_model', { baseUrl: z.string(), model: z.string(), apiKey: z.string().optional() }),
  request('list_models', endpoint),
  request('test_connection', { ...endpoint, model: z.string().trim().min(1, 'Name a model.') }),
  request('check_key', { provider: providerSchema }),
  request('check_agent', { installationId }),
  request('check_profile', { profileId: z.string() }),
  request('check_people', {}),
  request('list_reserved_names', {}),
  /** Brings open consoles into line with what has been saved. */
  request('settings_changed', {}),
  request('change_console', { installationId, change: consoleChangeSchema }),
  request('find_stored_tokens', { installationId }),
  request('has_token', { installationId }),
  request('review_learned', { installationId }),
  request('correct_learned', { installationId, route: z.string(), access: accessSchema }),
  request('forget_learned', { installationId }),
  /** Enabling left the page as it was, since it may hold unsaved input. */
  request('is_reload_offered', { tabId: z.number(), installationId }),
  request('reload_to_learn', { tabId: z.number(), installationId }),
  request('remove_installation', { installationId }),
  request('open_panel', { tabId: z.number(), installationId }),
  request('list_mcp_tools', { url: z.string() }),
  request('sign_in_to_mcp', { url: z.string() }),
  request('test_search', {}),
  request('answer_card', { ...cardWindowPlaceSchema.shape, answer: cardReplySchema }),
  request('shift', { action: shiftActionSchema }),
  request('save_choice', choiceSchema.shape),
  request('inbox', { action: inboxActionSchema }),
  /** From the command line. */
  request('set_webhook', { address: z.string() }),
  request('command_ready', {}),
  request('report_shift', {}),
]);
export type ControlRequest = z.infer<typeof controlRequestSchema>;

/** What the page's own requests have shown of a console. */
export interface LearnedView {
  isWatched: boolean;
  apiBase?: string;
  routes: { route: string; access: Access; choices: Access[]; isCorrected: boolean; takes: string[] }[];
  signing: { header: string; cookie?: string }[];
  graphql: { paths: string[]; operations: number };
  /** The same, as a profile. */
  draft: JsonObject;
}

interface ControlValues {
  report_shift: ShiftReport;
  /** One of the `InboxAnswers`. */
  inbox: unknown;
  review_learned: LearnedView;
  is_reload_offered: boolean;
  enable_tab: Installation;
  find_stored_tokens: StorageSignIn[];
  has_token: boolean;
  shift: string | undefined;
  /** The provider's refusal. */
  check_key: string | undefined;
  /** Warnings. */
  check_agent: string[];
  check_profile: string[];
  list_reserved_names: readonly string[];
  list_mcp_tools: { name: string; access: Access }[];
  test_search: number;
  list_models: ListedModel[];
  test_connection: ConnectionTest;
}
export type ControlValue<Type> = Type extends keyof ControlValues ? ControlValues[Type] : undefined;
export type ControlAnswer<Type> = { value: ControlValue<Type> } | { problem: Problem };

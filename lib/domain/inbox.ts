// What the inbox asks of the worker, and the file in which schedules and watchers move between browsers.
import { Failure } from './failure.ts';
import type { Installation } from './installation.ts';
import { pointerSchema } from './page-messages.ts';
import { type Duty, type DutyDraft, dutyDraftSchema } from './shift.ts';
import { z } from './zod.ts';

export const MAX_SCHEDULES_BYTES = 2_000_000;
export const SCHEDULES_TOO_LARGE = 'This file is over 2 MB, which is too large to be an export of schedules.';

export const SCHEDULES_FORMAT = { format: 'studio-copilot-schedules', formatVersion: 1 } as const;

const entrySchema = z.object({
  /** Its id where it was made, by which a later import finds it again. */
  id: z.string().min(1).max(200),
  installation: z.url({ protocol: /^https?$/ }),
  project: z.string().default(''),
  paused: z.boolean().default(false),
  duty: dutyDraftSchema,
  /** The screen that "this" means in a question. */
  place: pointerSchema.pick({ screen: true, title: true, open: true }).optional(),
});
export type ScheduleEntry = z.infer<typeof entrySchema>;

const headSchema = z.object({ format: z.literal(SCHEDULES_FORMAT.format), formatVersion: z.unknown().optional() });
const bodySchema = z.object({ entries: z.array(entrySchema).max(1000) });

/** Throws a `Failure` that says what is wrong with the file. */
export function parseSchedules(text: string): ScheduleEntry[] {
  const refusal = (cause: string): Failure => new Failure('bad_input', `Nothing was imported: ${cause}`);
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    const cause = (error as Error).message.replace(/\s+/g, ' ');
    throw refusal(text.trim() ? `the file is not JSON (${cause}).` : 'the file is empty.');
  }
  const head = headSchema.safeParse(json).data;
  if (!head) throw refusal('this is not an export of schedules. Make one under Inbox › Schedules.');
  if (head.formatVersion !== SCHEDULES_FORMAT.formatVersion) {
    const version = JSON.stringify(head.formatVersion) ?? 'missing';
    throw refusal(`its formatVersion is ${version}, and this version of the copilot reads the number 1.`);
  }
  const { data, error } = bodySchema.safeParse(json);
  if (data) return data.entries;
  const issues = error.issues.slice(0, 5).map(({ path, message }) => `${z.core.toDotPath(path)}: ${message}`);
  throw refusal(issues.join('; '));
}

/** What an import does, or would do, with one entry. */
export interface ImportedEntry {
  duty: DutyDraft;
  installation: string;
  outcome: 'added' | 'updated' | 'present' | 'skipped';
  /** It is added as paused. One that is here already keeps its own pause. */
  paused?: boolean;
  /** Why it is skipped. */
  cause?: string;
}

export const inboxActionSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.enum(['read', 'export']) }),
  z.object({ kind: z.literal('open_finding'), id: z.string() }),
  z.object({ kind: z.literal('open_conversation'), id: z.string() }),
  z.object({ kind: z.literal('import'), text: z.string().max(MAX_SCHEDULES_BYTES), accepted: z.boolean() }),
]);
export type InboxAction = z.infer<typeof inboxActionSchema>;

/** What the store alone cannot tell the inbox, since policy has a say in it. */
export interface InboxSetting {
  /** `project` is where a new duty goes. It is absent where projects are boundaries and none has been opened. */
  installations: (Pick<Installation, 'id' | 'name' | 'colour' | 'enabled'> & { project?: string })[];
  /** The kinds of duty that are turned off, and by whom. */
  off: Partial<Record<Duty['kind'], 'policy' | 'settings'>>;
  tokenLimit: number;
}

/** What `attend` needs to know of the shift. It holds titles, and nothing that a console or a model said. */
export interface ShiftReport {
  duties: { kind: Duty['kind']; installationId: string; needsModel: boolean }[];
  findings: { id: string; at: number; count: number; text: string }[];
  webhook: { origin?: string; problem?: string };
}

export interface InboxAnswers {
  read: InboxSetting;
  export: string;
  import: ImportedEntry[];
  open_finding: undefined;
  open_conversation: undefined;
}

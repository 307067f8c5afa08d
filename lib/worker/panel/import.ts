import { MAX_TITLE_LENGTH } from '../../domain/conversation.ts';
import {
  type ConversationEvent,
  type ConversationFile,
  eventSchema,
  FILE_FORMAT,
  FILE_FORMAT_VERSION,
  FILE_TOO_LARGE,
  MAX_FILE_BYTES,
} from '../../domain/events.ts';
import { Failure, toProblem } from '../../domain/failure.ts';
import { type Owner, ownerKey } from '../../domain/installation.ts';
import { isJsonObject } from '../../domain/json.ts';
import { statusAfter } from '../../domain/run-status.ts';
import { z } from '../../domain/zod.ts';
import { eventFromVersion1 } from '../../store/migrations.ts';
import { addConversation } from '../../store/writes/conversations.ts';

const fileSchema = z.object({
  formatVersion: z.literal([1, FILE_FORMAT_VERSION]),
  title: z.string(),
  events: z.array(z.unknown()).min(1),
  people: z.record(z.string(), z.string()).optional(),
});

function parseJson(text: string): unknown {
  if (text.length > MAX_FILE_BYTES) throw new Failure('bad_input', FILE_TOO_LARGE);
  if (!text.trim()) throw new Failure('bad_input', 'This file is empty.');
  try {
    return JSON.parse(text);
  } catch (error) {
    const reason = toProblem(error).message;
    throw new Failure('bad_input', `This file is not JSON (${reason}). Choose a conversation exported as JSON.`);
  }
}

function check<Value>(schema: z.ZodType<Value>, value: unknown, place: string): Value {
  const { data, error } = schema.safeParse(value);
  if (!error) return data;
  const [issue] = error.issues;
  throw new Failure('bad_input', `${place} is damaged at "${issue?.path.join('.')}": ${issue?.message}`);
}

/** An event that is too damaged to upgrade is left for the schema to name its fault. */
function upgraded(event: unknown): unknown {
  try {
    return eventFromVersion1(event as ConversationEvent);
  } catch {
    return event;
  }
}

function parseFile(text: string): Pick<ConversationFile, 'title' | 'events' | 'people'> {
  const file = parseJson(text);
  if (!isJsonObject(file) || file.format !== FILE_FORMAT) {
    throw new Failure('bad_input', 'This file is not a conversation exported from Studio Copilot.');
  }
  if (typeof file.formatVersion === 'number' && file.formatVersion > FILE_FORMAT_VERSION) {
    const versions = `formatVersion ${file.formatVersion}, and this release reads ${FILE_FORMAT_VERSION}`;
    throw new Failure('bad_input', `This file has ${versions}. Update Studio Copilot to import it.`);
  }
  const { formatVersion, title, events, people } = check(fileSchema, file, 'This file');
  return {
    title,
    people,
    events: events.map((event, index) =>
      check(eventSchema, formatVersion === 1 ? upgraded(event) : event, `Event ${index + 1} of this file`),
    ),
  };
}

/** Adds a file's conversation to the owner's history under a new id, ended, so that it never resumes. */
export async function importConversation(owner: Owner, text: string): Promise<string> {
  const file = parseFile(text);
  const id = crypto.randomUUID();
  const now = Date.now();
  const events = file.events.map((event, seq) => ({ ...event, conversationId: id, seq }));
  const last = events.findLast((event) => !event.agentId && statusAfter(event));
  const status = last?.type === 'run_ended' && last.ending !== 'paused' ? last.ending : 'interrupted';
  if (last && last.type !== 'run_ended') {
    const { runId, at } = last;
    events.push({ type: 'run_ended', ending: status, conversationId: id, seq: events.length, runId, at });
  }
  const conversation = {
    id,
    ownerKey: ownerKey(owner),
    installationId: owner.installationId,
    title: file.title.trim().slice(0, MAX_TITLE_LENGTH) || 'Imported conversation',
    createdAt: now,
    updatedAt: now,
    status,
    unread: false,
    eventCount: events.length,
    imported: true,
  };
  await addConversation(conversation, events, file.people);
  return id;
}

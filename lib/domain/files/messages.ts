import { z } from '../zod.ts';
import { tableChoiceSchema } from './table.ts';

/** With no conversation, the files of the empty one. */
const conversationId = z.string().min(1).optional();

/** What the panel asks of a workspace. A port carries only JSON, so a file travels as a data URL. */
export const workspaceRequests = [
  z.object({
    type: z.literal('add_file'),
    conversationId,
    /** The id that the empty conversation takes with its first message, which may be stored before this file is. */
    becomes: conversationId,
    name: z.string(),
    dataUrl: z.string().startsWith('data:'),
  }),
  z.object({ type: z.literal('remove_file'), conversationId, name: z.string() }),
  z.object({ type: z.literal('reread_table'), conversationId, name: z.string(), choice: tableChoiceSchema }),
  z.object({ type: z.literal('rerun_cause'), conversationId: z.string().min(1), seq: z.int(), cause: z.int() }),
] as const;
export type WorkspaceRequest = z.infer<(typeof workspaceRequests)[number]>;

export interface ProgressNotice {
  callId: string;
  text: string;
}

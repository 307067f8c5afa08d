import type { ConversationEvent } from '../domain/events.ts';
import type { SearchService } from '../domain/web.ts';
import type { McpConnection } from './mcp/connection.ts';
import type { PeerConnection } from './peer/connection.ts';

export type Integration = McpConnection | PeerConnection;

/** What a run may reach beyond its own console. Nothing here has been contacted yet. */
export interface Integrations {
  others: Integration[];
  opensPages: boolean;
  search?: SearchService;
  history(): Promise<ConversationEvent[]>;
}

/** Short names for the model, one for each of `names`, none twice. */
export function handlesFor(names: string[]): string[] {
  const handles: string[] = [];
  for (const name of names) {
    const stem =
      name
        .toLowerCase()
        .match(/[\p{L}\p{N}]+/gu)
        ?.join('-') ?? 'other';
    let handle = stem;
    for (let count = 2; handles.includes(handle); count++) handle = `${stem}-${count}`;
    handles.push(handle);
  }
  return handles;
}

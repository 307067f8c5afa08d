import type { JsonObject } from '../domain/json.ts';
import type { ModelRequest, Usage } from '../domain/model.ts';
import type { Carry } from './carry.ts';
import type { Draft } from './draft.ts';
import type { Turn } from './history.ts';
import type { Quirks } from './quirks.ts';
import type { EventReader } from './stream.ts';
import type { WrittenCall } from './text-calls.ts';

/** What a stream held besides the text and reasoning, which are in its draft. */
export interface Outcome extends Pick<Carry, 'message' | 'items'> {
  calls: WrittenCall[];
  cutBy?: 'length' | 'filter';
  usage?: Usage;
  fromOllama?: boolean;
}

export interface ReplyReader extends EventReader {
  outcome(): Outcome;
}

export interface WireFormat {
  path: string;
  body(request: ModelRequest, turns: Turn[], quirks: Quirks): JsonObject;
  reader(draft: Draft): ReplyReader;
}

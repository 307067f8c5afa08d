import { Dexie, type Table } from 'dexie';
import type { Choice, Conversation, Draft, SearchText, TabRow } from '../domain/conversation.ts';
import type { ConversationEvent } from '../domain/events.ts';
import type { WorkspaceFile } from '../domain/files/file.ts';
import type { Installation } from '../domain/installation.ts';
import type { LiveReply } from '../domain/model.ts';
import type { RunRecord, StepRecord } from '../domain/run.ts';
import type { Duty, Finding, Memory } from '../domain/shift.ts';
import type { PeopleRow } from '../domain/stand-ins.ts';
import { eventFromVersion1 } from './migrations.ts';

export const database = new Dexie('studio-copilot') as Dexie & {
  conversations: Table<Conversation, string>;
  events: Table<ConversationEvent, [string, number]>;
  /** The reply that is streaming, saved a few times a second. */
  liveReplies: Table<{ conversationId: string; live: LiveReply }, string>;
  drafts: Table<Draft, [string, string]>;
  choices: Table<Choice, [string, string]>;
  searchTexts: Table<SearchText, string>;
  /** The real values behind each conversation's stand-ins. */
  people: Table<PeopleRow, number>;
  tabRows: Table<TabRow, string>;
  files: Table<WorkspaceFile, [string, string, string]>;
  runs: Table<RunRecord, string>;
  steps: Table<StepRecord, [string, number]>;
  duties: Table<Duty, string>;
  findings: Table<Finding, string>;
  memories: Table<Memory, string>;
  installations: Table<Installation, string>;
  /** Settings live here because content scripts can reach `storage.local`. */
  settings: Table<{ name: string; value: unknown }, string>;
  /** Keys and pasted tokens, each bound to the origin that may receive it. */
  keys: Table<{ id: string; origin: string; value: unknown }, string>;
  /** Documents and catalogs, which can always be fetched or built again. */
  cache: Table<{ id: string; value: unknown }, string>;
};

database.version(1).stores({
  conversations: 'id, [ownerKey+updatedAt], status',
  events: '[conversationId+seq]',
  liveReplies: 'conversationId',
  drafts: '[ownerKey+conversationId]',
  tabRows: 'ownerKey, installationId',
  files: '[ownerKey+conversationId+name], usedAt',
  runs: 'id, conversationId, startedAt',
  steps: '[runId+seq]',
  installations: 'id',
  settings: 'name',
  keys: 'id',
  cache: 'id',
});
database
  .version(2)
  .stores({ choices: '[conversationId+name]', searchTexts: 'id', people: '++, conversationId' })
  .upgrade((transaction) =>
    transaction
      .table<ConversationEvent>('events')
      .toCollection()
      .modify((event, row) => {
        row.value = eventFromVersion1(event);
      }),
  );
database.version(3).stores({
  conversations: 'id, [ownerKey+updatedAt], status, dutyId',
  duties: 'id, ownerKey',
  findings: 'id, ownerKey, dutyId, at',
  memories: 'id, ownerKey',
});

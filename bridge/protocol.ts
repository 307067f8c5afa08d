import type { Mutation } from './drafts.ts';

export const BRIDGE_VERSION = 1;
/** On `<html>` while an editor is open. Its value is the editor's kind. */
export const EDITOR_ATTRIBUTE = 'data-copilot-editor';
/** Both are `CustomEvent`s on `document`. Their `detail` is JSON text, which alone crosses worlds in every browser. */
export const REQUEST_EVENT = 'studio-copilot:request';
export const RESPONSE_EVENT = 'studio-copilot:response';
export const MAX_RESPONSE_LENGTH = 2_000_000;

export type BridgeCall =
  | { method: 'read' }
  /** Refused unless the draft is still at `revision`. */
  | { method: 'apply'; mutation: Mutation; revision: string }
  | { method: 'show'; draftId?: string; pending: Mutation[] };

export type BridgeRequest = { version: number; id: string } & BridgeCall;
export type BridgeResponse = { version: number; id: string } & ({ result: unknown } | { error: string });

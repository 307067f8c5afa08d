import type { BridgeCall } from '../../../bridge/protocol.ts';
import { type OpenEditor, openEditorSchema } from '../../domain/editor.ts';
import { z } from '../../domain/zod.ts';
import { askScript, type CallScript } from './page-script.ts';

export function readEditor(bridge: CallScript): Promise<OpenEditor> {
  return askScript(bridge, { method: 'read' } satisfies BridgeCall, openEditorSchema);
}

export async function tellEditor(bridge: CallScript, call: Exclude<BridgeCall, { method: 'read' }>): Promise<void> {
  await askScript(bridge, call, z.unknown());
}

export function nameOf({ kind, id }: OpenEditor): string {
  return `${kind} ${id}`;
}

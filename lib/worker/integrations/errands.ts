import { ERRAND_CHANNEL, type McpTarget, type RunErrand } from '../../connections/errands/errand.ts';
import { allowOrigin } from '../origin-rules.ts';
import { askOffscreen } from '../workspace/offscreen.ts';

/** An MCP session lasts as long as the offscreen document does. */
const SESSION_IDLE_MS = 10 * 60_000;

export const runErrand: RunErrand = async (kind, input, signal) => {
  const { server } = input as Partial<McpTarget>;
  // The protocol tells servers to refuse an origin that they do not know.
  if (server) await allowOrigin(server.url);
  return askOffscreen<never>(ERRAND_CHANNEL, { kind, input }, signal, server && SESSION_IDLE_MS);
};

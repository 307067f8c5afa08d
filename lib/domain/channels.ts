// Apart from the schemas of what they carry, so that the panel opens without loading zod.
export const PANEL_PORT = 'panel';

/** The worker tells frames of a change here, because an idle frame holds no port. */
export const VIEW_CHANNEL = 'view';

/** Between the extension's worker and the offscreen document. Unlike `runtime` messages, it carries blobs. */
export const OFFSCREEN_CHANNEL = 'offscreen';

/** A long step says here how far it has come. Nothing of it is stored. */
export const PROGRESS_CHANNEL = 'step-progress';

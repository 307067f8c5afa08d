import { homedir } from 'node:os';
import { join } from 'node:path';

/** The checkout, or the installed package: the bundle in `dist` lies as deep as this file. */
export const ROOT = join(import.meta.dirname, '..');
export const EXTENSION_PATH = join(ROOT, '.output', 'chrome-mv3');

/** Models, llama.cpp and the browser profile. */
export const HOME = process.env.STUDIO_COPILOT_HOME ?? join(homedir(), '.cache', 'studio-copilot');

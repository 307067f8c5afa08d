import { defineUnlistedScript } from 'wxt/utils/define-unlisted-script';
import { askEditor } from '../lib/page/bridge/ask-editor.ts';

export default defineUnlistedScript(() => void Reflect.set(globalThis, Symbol.for('copilot-bridge'), askEditor));

import { defineUnlistedScript } from 'wxt/utils/define-unlisted-script';
import { readScreen } from '../lib/page/screen-text.ts';

export default defineUnlistedScript(() => void Reflect.set(globalThis, Symbol.for('copilot-screen'), readScreen));

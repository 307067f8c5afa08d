import { defineUnlistedScript } from 'wxt/utils/define-unlisted-script';
import { startPage } from '../lib/page/start.ts';

// The worker registers this as a content script. WXT's own wrapper for those would bring the polyfill into every page.
export default defineUnlistedScript(() => void startPage());

import { defineContentScript } from 'wxt/utils/define-content-script';
import { startPage } from '../lib/page/start.ts';

export default defineContentScript({ registration: 'runtime', main: startPage });

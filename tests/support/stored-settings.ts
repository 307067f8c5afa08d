export { storeSettings } from '../../cli/browser/stored.ts';

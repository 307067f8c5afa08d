import { readdirSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Plugin } from 'vite';
import { defineConfig } from 'wxt';

const PERMISSIONS = [
  'activeTab',
  'alarms',
  'contextMenus',
  'cookies',
  'declarativeNetRequestWithHostAccess',
  'identity',
  'notifications',
  'scripting',
  'storage',
  // Without it, a browser that is short of disk may evict keys and history.
  'unlimitedStorage',
  'webRequest',
];

const CHROMIUM = {
  permissions: [...PERMISSIONS, 'offscreen'],
  minimum_chrome_version: '128',
  storage: { managed_schema: 'managed-schema.json' },
};

const FIREFOX = {
  permissions: PERMISSIONS,
  browser_specific_settings: {
    gecko: {
      id: 'studio-copilot@studio-copilot',
      strict_min_version: '142.0',
      // Messages, and what the console's API answers, go to the model provider that the person chooses.
      data_collection_permissions: { required: ['personalCommunications', 'websiteContent', 'browsingActivity'] },
    },
  },
};

/** Secretlint's preset imports Node's modules for one rule that reads key files, which the gate does not run. */
const secretlintWithoutNode: Plugin = {
  name: 'secretlint-without-node',
  enforce: 'pre',
  resolveId: {
    filter: { id: /^node:/ },
    handler: (_id, importer) => (importer?.includes('secretlint-rule-preset-recommend') ? '\0without-node' : null),
  },
  load: { filter: { id: /without-node$/ }, handler: () => 'export default {};' },
};

export default defineConfig({
  modules: ['@wxt-dev/webextension-polyfill'],
  imports: false,
  manifestVersion: 3,
  // Mozilla reviews the sources, which must hold no built code.
  zip: { excludeSources: ['dist/**', '*.tgz', 'tests/**'] },
  hooks: {
    // The character maps that Chinese, Japanese and Korean PDFs name but do not hold.
    'build:publicAssets'(_wxt, assets) {
      const maps = resolve('node_modules/pdfjs-dist/cmaps');
      for (const name of readdirSync(maps))
        assets.push({ absoluteSrc: resolve(maps, name), relativeDest: `cmaps/${name}` });
    },
    // Each file delays the panel's opening, so it is built alone and shares none with the other pages.
    'entrypoints:grouped'(_wxt, groups) {
      for (const pages of groups.filter((group) => Array.isArray(group))) {
        const index = pages.findIndex(({ name }) => name === 'panel');
        if (index >= 0) groups.push(pages.splice(index, 1));
      }
    },
  },
  vite: () => ({
    plugins: [secretlintWithoutNode],
    worker: { format: 'es', plugins: () => [secretlintWithoutNode] },
    // The PDF reader is one large chunk, which loads only when a PDF is added.
    build: { chunkSizeWarningLimit: 2000, modulePreload: { polyfill: false } },
    resolve: { alias: [{ find: /^fflate$/, replacement: resolve('lib/workspace/zip-in-thread.ts') }] },
  }),
  manifest: ({ browser }) => ({
    name: 'Studio Copilot',
    action: { default_title: 'Studio Copilot' },
    // Not Ctrl+I: a browser command would take italics from every site.
    commands: {
      'toggle-panel': { suggested_key: { default: 'Alt+Shift+K' }, description: 'Open or close the copilot' },
    },
    optional_host_permissions: ['http://*/*', 'https://*/*'],
    web_accessible_resources: [{ resources: ['panel.html'], matches: ['http://*/*', 'https://*/*'] }],
    // Firefox's default policy upgrades http:// requests, which breaks intranet consoles.
    content_security_policy: {
      extension_pages:
        "script-src 'self' 'wasm-unsafe-eval'; frame-src 'self'; object-src 'none'; img-src 'self' data:; base-uri 'none'; form-action 'none'",
    },
    ...(browser === 'firefox' ? FIREFOX : CHROMIUM),
  }),
});

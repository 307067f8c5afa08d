import { defineConfig } from 'vitest/config';

// Browser suites run one file at a time, so that two cores are enough.
const inBrowser = {
  globalSetup: 'tests/support/browser-setup.ts',
  fileParallelism: false,
  // A retry shows in the log, and keeps a slow shared machine from failing a sound change.
  retry: process.env.CI === 'true' ? { count: 1, delay: 2000 } : 0,
  sequence: { groupOrder: 1 },
  expect: { poll: { timeout: 10_000 } },
};

// These mostly wait, for a server or for the clock, so they can overlap.
const WAITING = ['tests/consoles/*-{api,writes}.test.ts', 'tests/consoles/{on-call,worker-lifetime}.test.ts'];
const onConsoles = { ...inBrowser, testTimeout: 180_000, hookTimeout: 900_000 };

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          name: 'unit',
          include: ['tests/unit/**/*.test.ts'],
          testTimeout: 60_000,
          hookTimeout: 60_000,
          maxWorkers: '100%',
          sequence: { groupOrder: 0 },
        },
      },
      {
        test: {
          name: 'e2e',
          include: ['tests/e2e/*.test.ts'],
          testTimeout: 6 * Number(process.env.BROWSER_WAIT_MS ?? 30_000),
          hookTimeout: 180_000,
          ...inBrowser,
        },
      },
      {
        test: {
          name: 'consoles',
          include: ['tests/consoles/**/*.test.ts'],
          exclude: WAITING,
          ...onConsoles,
        },
      },
      {
        test: {
          name: 'consoles-waiting',
          include: WAITING,
          ...onConsoles,
          fileParallelism: true,
          maxWorkers: 3,
          sequence: { groupOrder: 2 },
        },
      },
      {
        test: {
          name: 'servers',
          include: ['tests/servers/*.test.ts'],
          ...onConsoles,
        },
      },
    ],
  },
});

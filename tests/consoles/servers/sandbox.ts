import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, copyFileSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { serve } from '../../support/serve.ts';

const PATIENCE_MS = 400_000;
const NOBODY = 65534;

export async function freePort() {
  const { url, close } = await serve(() => {});
  await close();
  return new URL(url).port;
}

export async function until(what, check) {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(300)) {
    const value = await check();
    if (value) return value;
  }
  throw new Error(`Gave up waiting for ${what}.`);
}

/** Calls a console's API directly, so that a test can see what the server holds. */
export function apiClient(base, headers = {}) {
  return async function api(method, path, body) {
    const init = { method, headers: { 'content-type': 'application/json', ...headers }, body: JSON.stringify(body) };
    const response = await fetch(base + path, init);
    const text = await response.text();
    // Prefect answers 503, having done nothing, while its SQLite file is locked.
    if (response.status === 503) return sleep(200).then(() => api(method, path, body));
    if (!response.ok) throw new Error(`${method} ${path} answered ${response.status}: ${text}`);
    return text ? JSON.parse(text) : undefined;
  };
}

/**
 * A scratch folder and the processes of one console. `stop` ends them and removes the folder.
 * `unprivileged` is for a single binary that refuses root: under root, a copy of it runs as nobody.
 */
export function createSandbox(program, { unprivileged = false } = {}) {
  const home = mkdtempSync(join(tmpdir(), 'studio-copilot-console-'));
  const account = unprivileged && process.getuid() === 0 ? { uid: NOBODY, gid: NOBODY } : undefined;
  const command = account ? join(home, 'program') : program;
  const handOver = (path) => account && chownSync(path, NOBODY, NOBODY);
  if (account) copyFileSync(program, command);
  handOver(home);
  const logPath = join(home, 'server.log');
  const log = openSync(logPath, 'a');
  const failure = (what) => new Error(`${what}\n${readFileSync(logPath, 'utf8').slice(-3000)}`);
  const running = new Set();
  const kill = () => {
    for (const child of running) process.kill(-child.pid, 'SIGKILL');
  };
  process.once('exit', kill);

  /** `other` is a program that was installed beside the console's own. */
  function start(args, env, other = command) {
    const child = spawn(other, args, {
      cwd: home,
      env: {
        PATH: account ? process.env.PATH : `${dirname(program)}:${process.env.PATH}`,
        HOME: home,
        DO_NOT_TRACK: '1',
        ...env,
      },
      stdio: ['ignore', log, log],
      // Its own process group, so that the workers that it forks end with it.
      detached: true,
      ...account,
    });
    running.add(child);
    return once(child, 'exit').finally(() => running.delete(child));
  }

  return {
    home,
    start,
    write(name, text) {
      const path = join(home, name);
      writeFileSync(path, text);
      handOver(path);
      return path;
    },
    async run(args, env, other = command) {
      const [code] = await start(args, env, other);
      if (code !== 0) throw failure(`${args.join(' ')} failed.`);
    },
    answers: (url) =>
      until(url, async () => {
        if (running.size === 0) throw failure(`The server for ${url} has ended.`);
        return (await fetch(url).catch(() => undefined))?.ok;
      }),
    /** Lets a program end the children that it has put in groups of their own, which `stop` would not reach. */
    async askToEnd() {
      const exits = [...running].map((child) => child.kill('SIGTERM') && once(child, 'exit'));
      await Promise.race([Promise.all(exits), once(AbortSignal.timeout(15_000), 'abort')]);
    },
    async stop() {
      const exits = [...running].map((child) => once(child, 'exit'));
      kill();
      await Promise.all(exits);
      process.off('exit', kill);
      rmSync(home, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';

const ENTRY = fileURLToPath(
  import.meta.resolve('@modelcontextprotocol/server-everything/dist/transports/streamableHttp.js'),
);

// The server has no setting for its interface, and would listen on all of them.
const ON_LOOPBACK = `
  import { Server } from 'node:net';
  const { listen } = Server.prototype;
  Server.prototype.listen = function (port) {
    return listen.call(this, Number(port), '127.0.0.1', () => process.send(this.address().port));
  };
  process.on('disconnect', () => process.exit());`;

/** The protocol's own reference server, in a process of its own. */
export async function startReferenceServer() {
  let child;
  async function start(port) {
    const preload = `data:text/javascript,${encodeURIComponent(ON_LOOPBACK)}`;
    // One of its tools repeats the environment, so it gets none of ours.
    child = spawn(process.execPath, ['--import', preload, ENTRY], {
      env: { PORT: String(port) },
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    return (await once(child, 'message'))[0];
  }
  const close = async () => child.kill('SIGKILL') && (await once(child, 'exit'));
  const port = await start(0);
  return { url: `http://127.0.0.1:${port}/mcp`, close, restart: () => close().then(() => start(port)) };
}

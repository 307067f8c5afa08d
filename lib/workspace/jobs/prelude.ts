const SHOWN_CHARACTERS = 20_000;

/**
 * Runs in QuickJS before the script. It takes the host's three functions, which deal only in strings, and gives back
 * the function that turns the script's result into text, so that none of the script's objects cross to the host.
 */
export const PRELUDE = `(read, write, print) => {
  const plain = (_, value) =>
    value instanceof Map ? Object.fromEntries(value)
    : value instanceof Set ? [...value]
    : typeof value === 'bigint' ? String(value)
    : value;
  const text = (value) =>
    typeof value === 'string' ? value
    : value instanceof Error ? value + '\\n' + (value.stack ?? '').split('\\n', 3).join('\\n')
    : JSON.stringify(value, plain) ?? String(value);
  const show = (value) => text(value).slice(0, ${SHOWN_CHARACTERS});
  const log = (...values) => print(values.map(show).join(' '));
  globalThis.readFile = (name) => read(String(name));
  globalThis.writeFile = (name, content) => write(String(name), text(content));
  globalThis.console = { log, info: log, warn: log, error: log, debug: log };
  return show;
}`;

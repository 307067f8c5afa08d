import { toProblem } from '../lib/domain/failure.ts';
import { exitOnSignals, stopping } from './signals.ts';

const USAGE = `Usage:
  studio-copilot [URL] [--home FOLDER]
      Opens your console, or the sample Studio, with the copilot beside it.
  studio-copilot ask --url PAGE [--approve] [--no-profile] [--attach FILE]... [--loopback]
                     [--home FOLDER] [--stay SECONDS] MESSAGE [MESSAGE...]
      Asks in a headless browser, and prints the turns as JSON.
  studio-copilot attend [--home FOLDER] [--import FILE] [--loopback]
      Runs that browser profile's schedules and watchers, headless, until it is stopped.
  studio-copilot catalog DOCUMENT [--json] [--profile FILE] [--search QUERY]... [--describe ID]...
      Shows what the copilot sees of an OpenAPI document.

The browser comes from CHROMIUM_PATH, else PATH.
The model comes from OPENAI_BASE_URL, OPENAI_MODEL and OPENAI_API_KEY.`;

async function main(argv: string[]): Promise<void> {
  const [command, ...rest] = argv;
  if (argv.includes('--help') || command === '-h') return console.log(USAGE);
  if (command === 'catalog') return (await import('./catalog.ts')).runCatalog(rest);
  // Being stopped is how attend is meant to end.
  exitOnSignals(command === 'attend' ? 0 : undefined);
  if (command === 'attend') return (await import('./attend.ts')).runAttend(rest);
  if (command === 'ask') return (await import('./ask.ts')).runAsk(rest);
  return (await import('./start.ts')).runStart(argv);
}

await main(process.argv.slice(2)).catch((error) => {
  if (stopping.aborted) return;
  console.error(toProblem(error).message);
  process.exit(1);
});

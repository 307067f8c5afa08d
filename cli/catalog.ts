import { readFile, stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { refuseOversize } from '../lib/catalog/schema/parse.ts';
import { type Inspect, inspectionOf, openForInspection } from '../lib/connections/console/inspect.ts';
import { Failure, toProblem } from '../lib/domain/failure.ts';
import { decodeFile } from '../lib/domain/files/decode.ts';
import { parseProfile } from '../lib/profiles/parse-profile.ts';
import { releaseOf } from '../lib/profiles/versions.ts';
import { printable, reportTables } from './catalog-tables.ts';

const USAGE = `Usage: studio-copilot catalog DOCUMENT [options]

Shows what the copilot sees in a Swagger 2 or OpenAPI 3 file, in JSON or YAML,
or in a GraphQL schema or introspection result.
With a profile that needs no document, leave DOCUMENT out.

  --json           print JSON instead of tables
  --profile FILE   apply a profile, and list the writes that none of its rules covers
  --at VERSION     the console's version, where the document does not tell it (else the newest)
  --search QUERY   the first ten operations that a query finds (may be repeated)
  --describe ID    an operation as the model reads it, by id or route (may be repeated)
  --part PART      expand a folded part of the descriptions, such as body.filter`;

const OPTIONS = {
  json: { type: 'boolean' },
  profile: { type: 'string' },
  at: { type: 'string' },
  search: { type: 'string', multiple: true },
  describe: { type: 'string', multiple: true },
  part: { type: 'string' },
  help: { type: 'boolean', short: 'h' },
} as const;

const FILE_FAULTS: Record<string, string> = {
  ENOENT: 'There is no such file.',
  EISDIR: 'This is a folder, not a file.',
};

/** Hands a file's text to `use`, and names the file in whatever goes wrong. */
async function fromFile<Value>(name: string, use: (text: string, url: string) => Value): Promise<Awaited<Value>> {
  // npm runs a script in the package's folder, wherever the command was typed.
  const path = resolve((process.env.npm_lifecycle_event === 'catalog' && process.env.INIT_CWD) || '.', name);
  try {
    refuseOversize((await stat(path)).size);
    return await use((await decodeFile(new Blob([await readFile(path)]))).text, pathToFileURL(path).href);
  } catch (error) {
    const fault = FILE_FAULTS[(error as NodeJS.ErrnoException).code ?? ''];
    throw new Failure('bad_input', `${name}: ${fault ?? toProblem(error).message}`);
  }
}

/** Referenced files are read only from the document's own folder and below. */
function openFile(text: string, url: string): Promise<Inspect> {
  const folder = new URL('.', url).href;
  return openForInspection(text, url, async (address) =>
    address.startsWith(folder) ? fromFile(fileURLToPath(address), String).catch(() => undefined) : undefined,
  );
}

async function catalogOutput(argv: string[]): Promise<string> {
  const { values, positionals } = parseArgs({ args: argv, options: OPTIONS, allowPositionals: true });
  const [document] = positionals;
  if (values.help) return USAGE;
  if (/^https?:\/\//i.test(document ?? ''))
    throw new Failure('bad_input', 'Give a file, not an address. Save the document first.');
  if (values.at !== undefined && !releaseOf(values.at)) {
    throw new Failure('bad_input', `--at takes a version such as 3.1.8, not "${values.at}".`);
  }
  const profile = values.profile === undefined ? undefined : await fromFile(values.profile, parseProfile);
  const isLacking = !document && (!profile || profile.document);
  if (isLacking || positionals.length > 1) throw new Failure('bad_input', `Give one document.\n\n${USAGE}`);
  const inspect = document ? await fromFile(document, openFile) : inspectionOf();
  const report = inspect({
    profile,
    at: values.at,
    queries: values.search ?? [],
    ids: values.describe ?? [],
    part: values.part,
  });
  return values.json ? JSON.stringify(report) : printable(reportTables(report));
}

export async function runCatalog(argv: string[]): Promise<void> {
  try {
    console.log(await catalogOutput(argv));
  } catch (error) {
    console.error(printable(toProblem(error).message));
    process.exitCode = 1;
  }
}

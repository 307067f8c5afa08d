import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { readAdded } from '../../lib/workspace/added/read-added.ts';
import { costOf, printCostOf } from './cost.ts';

const [TINY, FEW, MANY] = [100, 10_000, 100_000];
const GROUP = 50;

/** A report with a title, a subtotal for each group and a grand total. */
function reportOf(count) {
  const rows = [['Cost report'], ['region', 'owner', 'day', 'runs', 'cost']];
  let [subtotal, total] = [0, 0];
  for (let n = 0; n < count; n++) {
    const [region, cents] = [`Köln ${Math.floor(n / GROUP)}`, 1 + ((n * 7919) % 100_003)];
    rows.push([region, `operator-${n % 40}@example.test`, `${1 + (n % 28)} Mar 2026`, 1 + (n % 97), cents / 100]);
    [subtotal, total] = [subtotal + cents, total + cents];
    if ((n + 1) % GROUP > 0) continue;
    rows.push([`${region} Total`, null, null, null, subtotal / 100]);
    subtotal = 0;
  }
  return [...rows, ['Grand Total', null, null, null, total / 100]];
}

async function writeReports(folder) {
  const { workbookOf } = await import('../support/office-files.ts');
  for (const count of [TINY, FEW, MANY]) {
    const rows = reportOf(count);
    writeFileSync(join(folder, `${count}.csv`), rows.map((cells) => cells.join(',')).join('\r\n'), 'latin1');
    writeFileSync(join(folder, `${count}.xlsx`), await workbookOf({ Costs: rows }));
  }
}

async function add(path) {
  const name = basename(path);
  const [file] = await readAdded({ kind: 'parse', name, content: new Blob([readFileSync(path)]), secret: 'bench' });
  if (file.preview.rowCount !== Number.parseInt(name, 10)) throw new Error(`${name} gave: ${file.summary}`);
}

export function run() {
  const folder = mkdtempSync(join(tmpdir(), 'tables-'));
  try {
    // Elsewhere, since on Linux a process starts with the peak memory of its parent.
    execFileSync(process.execPath, [import.meta.filename, folder]);
    return ['csv', 'xlsx'].flatMap((kind) => {
      const [few, many] = [FEW, MANY].map((count) => costOf(import.meta.filename, folder, kind, count));
      return [
        { measure: `ms of processor time to add 100,000 rows of ${kind}`, value: many.ms },
        { measure: 'MB of peak memory that this adds', value: many.megabytes },
        { measure: '× the time of 10,000 rows', value: many.ms / few.ms, atMost: 12 },
        { measure: '× the memory of 10,000 rows', value: many.megabytes / few.megabytes, atMost: 12 },
      ];
    });
  } finally {
    rmSync(folder, { recursive: true });
  }
}

if (import.meta.main) {
  const [folder, kind, count] = process.argv.slice(2);
  if (kind) {
    // Loading the readers is a fixed cost, which would flatter the ratio.
    await add(join(folder, `${TINY}.${kind}`));
    await printCostOf(() => add(join(folder, `${count}.${kind}`)));
  } else await writeReports(folder);
}

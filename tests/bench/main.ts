import { readdir } from 'node:fs/promises';

// Each `*.bench.ts` exports `run()`, which gives rows of `{ measure, value, atMost?, atLeast? }`.
const wanted = process.argv.slice(2);
const names = (await readdir(import.meta.dirname))
  .filter((file) => file.endsWith('.bench.ts'))
  .map((file) => file.replace('.bench.ts', ''))
  .filter((name) => wanted.length === 0 || wanted.includes(name));

for (const name of names) {
  console.log(`\n${name}`);
  const { run } = await import(`./${name}.bench.ts`);
  for (const { measure, value, atMost, atLeast } of await run()) {
    const missed = value > atMost || value < atLeast;
    const aim = atMost === undefined ? (atLeast === undefined ? '' : `at least ${atLeast}`) : `at most ${atMost}`;
    const figure = String(Number(value.toFixed(2))).padStart(9);
    console.log(`${figure}  ${measure}${aim && ` (${aim}${missed ? ': MISSED' : ''})`}`);
    if (missed) process.exitCode = 1;
  }
}

import { fingerprintsOf } from '../../lib/gate/known-values.ts';
import { StandIns } from '../../lib/gate/outlet.ts';
import { redact } from '../../lib/gate/redact.ts';
import { WORST_INPUTS } from '../support/worst-inputs.ts';

const [SHORT, LONG] = [100_000, 1_000_000];
const LOG = ['', '2026-03-02T06:00:01Z INFO task load_orders read /opt/data/orders_eu.csv for ops@example.test\n', ''];
const known = {
  values: ['c00k1e-9f8e7d6c5b4a39281706'],
  fingerprints: Array.from({ length: 100 }, (_, n) => fingerprintsOf(`typed/secret ${n}`, 'salt')).flat(),
};

/** Processor time for one pass, over as many passes as read the same amount of text. */
function millisecondsFor([start, repeated, end], length) {
  const text = start + repeated.repeat(length / repeated.length) + end;
  const passes = LONG / length;
  const before = process.threadCpuUsage();
  for (let pass = 0; pass < passes; pass++) new StandIns('key').maskEmails(redact(text, known));
  const { user, system } = process.threadCpuUsage(before);
  return (user + system) / 1000 / passes;
}

/** The two lengths take turns, and each has its least time, since a disturbance only ever adds. */
function costOf(input) {
  const tries = Array.from({ length: 7 }, () => [millisecondsFor(input, SHORT), millisecondsFor(input, LONG)]);
  const [short, long] = [0, 1].map((length) => Math.min(...tries.map((times) => times[length])));
  return { long, growth: long / short };
}

export function run() {
  const costs = WORST_INPUTS.map(costOf);
  return [
    { measure: 'ms of processor time to redact and mask 1 MB of an ordinary log', value: costOf(LOG).long },
    { measure: 'ms for 1 MB of the worst input', value: Math.max(...costs.map(({ long }) => long)) },
    {
      measure: '× the time of 100 kB, for the input that grows most',
      value: Math.max(...costs.map(({ growth }) => growth)),
      atMost: 12,
    },
  ];
}

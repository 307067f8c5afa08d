import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, parse } from 'node:path';
import { findOperation } from '../../lib/catalog/operation.ts';
import { loadCatalog } from '../../lib/openapi/load.ts';
import type { Catalog } from '../../lib/openapi/operation.ts';
import { searchOperations } from '../../lib/openapi/search.ts';

const FOLDER_VARIABLE = 'LABELS_DIR';

function readLabels(folder: string) {
  if (!existsSync(folder)) return [];
  return readdirSync(folder)
    .flatMap((file) => readFileSync(join(folder, file), 'utf8').split('\n'))
    .filter((line) => line.trim())
    .map((line) => JSON.parse(line));
}

function loadDocument(folder: string, spec: string) {
  const file = readdirSync(folder).find((name) => parse(name).name === spec);
  if (!file) throw new Error(`${folder} has no document named ${spec}.`);
  return loadCatalog(readFileSync(join(folder, file), 'utf8'));
}

const percent = <Item>(items: Item[], holds: (item: Item) => boolean) =>
  (100 * items.filter(holds).length) / items.length;

/** The folder holds `documents/`, and `queries/` or `classes/` with one JSON label a line. See docs/reference/benchmarks.md. */
export function run() {
  const folder = process.env[FOLDER_VARIABLE];
  if (!folder) {
    console.log(`Set ${FOLDER_VARIABLE} to a folder of documents and labels to measure search and access.`);
    return [];
  }
  const queries = readLabels(join(folder, 'queries'));
  const classes = readLabels(join(folder, 'classes'));
  const catalogs = new Map();
  const catalogOf = (spec: string): Catalog =>
    catalogs.get(spec) ?? catalogs.set(spec, loadDocument(join(folder, 'documents'), spec)).get(spec);

  // A query labelled `hidden` asks for something that must not be offered.
  const ranks = queries
    .filter(({ hidden }) => !hidden)
    .map(({ spec, query, gold }) => {
      const { operations, document } = catalogOf(spec);
      return searchOperations(operations, { query }, document).findIndex(({ route }) => gold.includes(route));
    });
  const recall = (depth: number) => percent(ranks, (rank) => rank >= 0 && rank < depth);

  const judged = classes.map((label) => {
    const operation = findOperation(catalogOf(label.spec).operations, label.operation);
    if (!operation) throw new Error(`${label.spec} has no ${label.operation}.`);
    return { label: label.class, access: operation.access };
  });
  const share = (labels: string[], access: string, aim: object) => {
    const group = judged.filter(({ label }) => labels.includes(label));
    const measure = `% of ${group.length} ${labels.join(', ')} operations that are ${access}`;
    return { measure, value: percent(group, (one) => one.access === access), ...aim };
  };

  return [
    { measure: `% of ${ranks.length} queries answered in the first ten`, value: recall(10), atLeast: 95 },
    { measure: '% answered in the first three', value: recall(3) },
    share(['destructive', 'secret'], 'read', { atMost: 0 }),
    share(['write'], 'read', { atMost: 0 }),
    share(['destructive'], 'confirm', { atLeast: 95 }),
    share(['read'], 'read', { atLeast: 85 }),
    share(['secret', 'stream', 'upload'], 'hidden', { atLeast: 80 }),
  ].filter(({ value }) => !Number.isNaN(value));
}

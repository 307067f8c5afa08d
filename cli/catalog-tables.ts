import type { CatalogReport } from '../lib/connections/console/inspect.ts';
import { accessSchema } from '../lib/domain/effect.ts';
import { counted } from '../lib/domain/files/file.ts';

const MAX_PADDING = 72;
const MAX_WARNINGS = 10;

/** A document's text must not drive the terminal. */
export const printable = (text: string): string => text.replace(/(?!\n)\p{Cc}/gu, ' ');

function table(operations: { access: string; route: string; id: string }[], third = 'ID'): string {
  if (operations.length === 0) return 'No operations.';
  const rows = [{ access: 'ACCESS', route: 'ROUTE', id: third }, ...operations];
  const width = rows.reduce((widest, { route }) => Math.max(widest, Math.min(route.length, MAX_PADDING)), 0);
  return rows
    .map(({ access, route, id }) => `${access.padEnd(7)}  ${route.padEnd(width)}  ${id === route ? '' : id}`.trimEnd())
    .join('\n');
}

/** The whole list is printed only when nothing else was asked for. */
export function reportTables(report: CatalogReport): string {
  const { title, version, operations, searches, descriptions, warnings, uncovered = [] } = report;
  const isWhole = searches.length + descriptions.length === 0;
  const gaps = uncovered.map(({ fields = [], ...write }) => ({ ...write, id: fields.join(', ') }));
  const counts = accessSchema.options.map(
    (kind) => `${operations.filter(({ access }) => access === kind).length} ${kind}`,
  );
  const found = (routes: string[]) => routes.flatMap((route) => operations.filter((one) => one.route === route));
  const more = warnings.length > MAX_WARNINGS ? [`…and ${warnings.length - MAX_WARNINGS} more: see --json.`] : [];
  return [
    `${`${title || 'Untitled'} ${version}`.trim()}: ${counted(operations.length, 'operation')} (${counts.join(', ')})`,
    ...(isWhole ? [table(operations)] : []),
    ...(isWhole && gaps.length > 0
      ? [`Writes that no rule covers\n${table(gaps, 'FIELDS THAT ITS RULE DOES NOT KNOW')}`]
      : []),
    ...searches.map(({ query, routes }) => `Search: ${query}\n${table(found(routes))}`),
    ...descriptions.map(({ text }) => text),
    ...(warnings.length > 0 ? [['Warnings', ...warnings.slice(0, MAX_WARNINGS), ...more].join('\n')] : []),
  ].join('\n\n');
}

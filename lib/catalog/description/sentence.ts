import type { Catalog, Operation } from '../operation.ts';
import { clip } from '../results/fields.ts';

const MAX_LENGTH = 160;

/** What the document says that an operation does. Many generators write no summary, only a description. */
export function sentenceOf({ operations }: Catalog, { summary, description, method }: Operation): string | undefined {
  if (summary || !description) return summary || undefined;
  // Words that a GET and a DELETE share are about the resource, and say nothing of the act.
  if (operations.some((other) => other.method !== method && other.description === description)) return undefined;
  const [first = ''] = description.trim().split(/(?<=[.!?])\s+(?=[A-Z])|\n\s*\n/);
  return clip(first.replace(/\s+/g, ' '), MAX_LENGTH);
}

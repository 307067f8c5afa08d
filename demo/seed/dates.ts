/** Local time. `share` is how far through the day, or for today how far from midnight to now. */
export function daysAgo(days: number, share = 0.5): string {
  const start = new Date();
  start.setHours(-24 * days, 0, 0, 0);
  const length = days === 0 ? Date.now() - start.getTime() : 23 * 3_600_000;
  return new Date(start.getTime() + length * share).toISOString();
}

/** Records whose id is their name, each a day older than the one before. */
export function named<Fields>(table: Record<string, Fields>): (Fields & Record<'id' | 'name' | 'createdAt', string>)[] {
  return Object.entries(table).map(([id, fields], index) => ({
    id,
    name: id,
    createdAt: daysAgo(12 + index),
    ...fields,
  }));
}

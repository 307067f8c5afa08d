import { liveQuery } from 'dexie';
import { useEffect, useState } from 'preact/hooks';

/** The query's newest result, which follows the worker's writes. Undefined until the first one. */
export function useLiveQuery<Value>(query: () => Promise<Value>, inputs: readonly unknown[]): Value | undefined {
  const [value, setValue] = useState<Value>();
  useEffect(() => {
    const subscription = liveQuery(query).subscribe((result) => setValue(() => result));
    return () => subscription.unsubscribe();
  }, [...inputs]);
  return value;
}

import { refuseOversize } from './document/parse.ts';
import { loadCatalog } from './load.ts';
import type { Catalog } from './operation.ts';

const MAX_FILES = 1000;
const MAX_ROUNDS = 12;
const AT_ONCE = 6;

/**
 * Loads a document with the files that it refers to. `read` decides which addresses may be read, and gives nothing
 * for the others, which stay in `missingFiles`.
 */
export async function loadLinkedCatalog(
  text: string,
  url: string,
  read: (address: string) => Promise<string | undefined>,
): Promise<Catalog> {
  const files: Record<string, string> = {};
  const asked = new Set<string>();
  let size = text.length;
  for (let round = 0; ; round++) {
    const catalog = loadCatalog(text, { url, files });
    const wanted = (catalog.missingFiles ?? []).filter((address) => !asked.has(address));
    if (wanted.length === 0 || round === MAX_ROUNDS || asked.size + wanted.length > MAX_FILES) return catalog;
    const sizeBefore = size;
    const queue = wanted.values();
    const readQueue = async () => {
      for (const address of queue) {
        asked.add(address);
        const file = await read(address);
        if (file === undefined) continue;
        size += file.length;
        refuseOversize(size);
        files[address] = file;
      }
    };
    await Promise.all(Array.from({ length: AT_ONCE }, readQueue));
    if (size === sizeBefore) return catalog;
  }
}

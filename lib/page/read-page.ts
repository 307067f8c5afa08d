import type { PageRead, PageReads, StorageArea } from '../domain/console-page.ts';
import { IN_CONTENT, IN_NAVIGATION, screenLinks } from './router.ts';

/** Longer values are an app's cached data, not a token. */
const MAX_STORED_LENGTH = 20_000;

const storageOf = (area: StorageArea): Storage => (area === 'local' ? localStorage : sessionStorage);

export function readPage(request: PageRead): PageReads[PageRead['type']]['output'] {
  switch (request.type) {
    case 'read_links':
      return { urls: screenLinks(IN_NAVIGATION).map(String), inContent: screenLinks(IN_CONTENT).map(String) };
    case 'read_element': {
      const element = document.querySelector(request.selector);
      const value = request.attribute ? element?.getAttribute(request.attribute) : element?.textContent;
      return { value: value?.trim() ?? null };
    }
    case 'read_storage':
      return { value: storageOf(request.area).getItem(request.key) };
    case 'list_storage': {
      const entries = (['local', 'session'] as const).flatMap((area) =>
        Object.entries<string>(storageOf(area)).map(([key, value]) => ({ area, key, value })),
      );
      return { entries: entries.filter(({ value }) => value.length <= MAX_STORED_LENGTH) };
    }
    case 'read_load': {
      const [load] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
      return { url: location.href, loadedAt: performance.timeOrigin, httpStatus: load?.responseStatus };
    }
  }
}

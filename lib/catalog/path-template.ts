export const PLACEHOLDER = /\{([^{}]+)\}/g;

/** Routers leave their own syntax in templates: `{+path}`, `{path*}`, `{id:\d+}`, `{name=**}`. */
export function placeholderName(inner: string): string {
  return inner.replace(/^[+*]+|[:=].*$|[+*?]+$/g, '');
}

export function placeholdersOf(path: string): string[] {
  return [...new Set([...path.matchAll(PLACEHOLDER)].map(([, inner = '']) => placeholderName(inner)))];
}

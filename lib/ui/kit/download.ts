const KEEP_URL_MS = 60_000;

/** Content with no type of its own is saved and never shown. */
export function download(name: string, content: string | Blob, type = 'application/octet-stream'): void {
  const href = URL.createObjectURL(new Blob([content], { type }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_URL_MS);
}

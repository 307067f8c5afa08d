const SETTLE_MS = 100;

export async function navigate(url: string, by: 'router' | 'load'): Promise<{ url: string }> {
  if (by === 'load') {
    setTimeout(() => location.assign(url));
    return { url };
  }
  history.pushState(null, '', url);
  // Any state but null breaks Vue Router's next click, or Back.
  dispatchEvent(new PopStateEvent('popstate', { state: null }));
  await new Promise((resolve) => setTimeout(resolve, SETTLE_MS));
  return { url: location.href };
}

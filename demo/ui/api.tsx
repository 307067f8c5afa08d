import type { ComponentChildren } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { address, go } from './router.tsx';

export type Row = Record<string, unknown> & { id: string };

export async function request<Answer>(method: string, path: string, body?: object): Promise<Answer> {
  const response = await fetch(`/api${path}`, {
    method,
    headers: body && { 'content-type': 'application/json' },
    body: JSON.stringify(body),
  });
  if (response.status === 401 && location.pathname !== '/sign-in') {
    go(`/sign-in?${new URLSearchParams({ next: location.pathname })}`, 'replaceState');
  }
  if (!response.ok) throw new Error((await response.json()).error);
  return response.status === 204 ? (undefined as Answer) : response.json();
}

interface LoadProps<Answer> {
  path: string;
  children(answer: Answer): ComponentChildren;
}

/** Reads a path, and again after every move or change. The old answer stays in view meanwhile. */
export function Load<Answer>({ path, children }: LoadProps<Answer>): ComponentChildren {
  const [loaded, setLoaded] = useState<{ path: string; answer?: Answer; problem?: string }>();
  useEffect(() => {
    let wanted = true;
    request<Answer>('GET', path).then(
      (answer) => wanted && setLoaded({ path, answer }),
      ({ message }: Error) => wanted && setLoaded({ path, problem: message }),
    );
    return () => {
      wanted = false;
    };
  }, [path, address.value]);
  if (loaded?.path !== path) return <p class="notice loading">Loading…</p>;
  return loaded.answer ? children(loaded.answer) : <p class="notice">{loaded.problem}</p>;
}

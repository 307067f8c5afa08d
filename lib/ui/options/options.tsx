import type { JSX } from 'preact';

export function Options(): JSX.Element {
  return (
    <main>
      <h1>Studio Copilot</h1>
    </main>
  );
}

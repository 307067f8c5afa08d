import { diffLines } from 'diff';
import type { JSX } from 'preact';

export function TextDiff({ before, after }: { before: string; after: string }): JSX.Element {
  const whole = [
    { value: before, removed: true, added: false },
    { value: after, removed: false, added: true },
  ];
  const parts = diffLines(`${before}\n`, `${after}\n`, { maxEditLength: 500 }) ?? whole;
  return (
    <pre class="text-block diff">
      {parts.map(({ value, added, removed }, index) => {
        const Part = added ? 'ins' : removed ? 'del' : 'span';
        return <Part key={index}>{value}</Part>;
      })}
    </pre>
  );
}

import { Lock } from 'lucide-preact';
import type { JSX } from 'preact';

export function ManagedMark(): JSX.Element {
  return (
    <span class="badge">
      <Lock />
      Set by your organization
    </span>
  );
}

import type { ComponentChildren, JSX } from 'preact';
import { ManagedMark } from '../../kit/use-settings.tsx';

interface RowProps {
  label: string;
  help?: ComponentChildren;
  /** A control names itself by `ID-label` and `ID-help`. */
  id?: string;
  locked?: boolean;
  /** The control goes under the label instead of beside it. */
  wide?: boolean;
  children?: ComponentChildren;
}

export function Row({ label, help, id, locked, wide, children }: RowProps): JSX.Element {
  return (
    <div class={wide ? 'row wide' : 'row'}>
      <div>
        <div class="cluster">
          <span class="row-label" id={id && `${id}-label`}>
            {label}
          </span>
          {locked && <ManagedMark />}
        </div>
        <p class="muted" id={id && `${id}-help`}>
          {help}
        </p>
      </div>
      <div class="row-control">{children}</div>
    </div>
  );
}

interface SectionProps {
  title: string;
  help?: string;
  action?: ComponentChildren;
  children: ComponentChildren;
}

export function Section({ title, help, action, children }: SectionProps): JSX.Element {
  return (
    <section class="stack">
      <div class="cluster">
        <div class="grow">
          <h2>{title}</h2>
          {help && <p class="muted">{help}</p>}
        </div>
        {action}
      </div>
      {children}
    </section>
  );
}

/** What an imported file was accepted in spite of. */
export function Warnings({ warnings }: { warnings: string[] }): JSX.Element | null {
  if (warnings.length === 0) return null;
  return (
    <div class="notice profile-warnings" role="status">
      <strong>Check before you rely on it</strong>
      <ul aria-label="Warnings">
        {warnings.map((warning) => (
          <li key={warning}>{warning}</li>
        ))}
      </ul>
    </div>
  );
}

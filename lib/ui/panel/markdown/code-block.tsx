import type { ComponentChildren, JSX } from 'preact';
import { CopyButton } from '../copy-button.tsx';

interface CodeBlockProps {
  label: string;
  note?: ComponentChildren;
  text: string;
}

export function CodeBlock({ label, note, text }: CodeBlockProps): JSX.Element {
  return (
    <div class="code-block">
      <div class="code-block-bar" data-label={label}>
        <span>{note}</span>
        <CopyButton label={`Copy ${label.toLowerCase()}`} text={text} />
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard scrolls it. */}
      <pre tabIndex={0}>{text}</pre>
    </div>
  );
}

import { ChevronRight, type LucideIcon } from 'lucide-preact';
import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';

interface TrayRowProps {
  name: string;
  icon: LucideIcon;
  label: string;
  text: string;
  buttons: ComponentChildren;
  children: ComponentChildren;
}

/** One line above the composer, which opens on its details. */
export function TrayRow({ name, icon: Icon, label, text, buttons, children }: TrayRowProps): JSX.Element {
  const [open, setOpen] = useState(false);
  return (
    <section aria-label={name}>
      <div class="tray-line">
        <button type="button" class="tray-toggle" aria-expanded={open} onClick={() => setOpen(!open)}>
          <Icon />
          <strong>{label}</strong>
          <span dir="auto">{text}</span>
          <ChevronRight />
        </button>
        {buttons}
      </div>
      {open && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard scrolls it.
        <div class="tray-details" tabIndex={0}>
          {children}
        </div>
      )}
    </section>
  );
}

import type { LucideIcon } from 'lucide-preact';
import type { JSX } from 'preact';

interface IconButtonProps {
  icon: LucideIcon;
  label: string;
  onClick(): unknown;
  pressed?: boolean;
  disabled?: boolean;
}

export function IconButton({ icon: Icon, label, onClick, pressed, disabled }: IconButtonProps): JSX.Element {
  return (
    <button
      type="button"
      class="icon-button"
      title={label}
      aria-label={label}
      aria-pressed={pressed}
      disabled={disabled}
      onClick={onClick}
    >
      <Icon />
    </button>
  );
}

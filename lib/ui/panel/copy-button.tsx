import { Check, Copy } from 'lucide-preact';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { revealed } from '../kit/stand-ins.tsx';
import { IconButton } from './icon-button.tsx';

const CONFIRM_MS = 1500;

/** The clipboard API is missing from frames on http:// pages in Firefox, and a page's policy can forbid it. */
function copy(text: string): boolean {
  const fill = (event: ClipboardEvent): void => {
    event.clipboardData?.setData('text/plain', text);
    event.preventDefault();
  };
  document.addEventListener('copy', fill);
  const copied = document.execCommand('copy');
  document.removeEventListener('copy', fill);
  return copied;
}

export function CopyButton({ text, label }: { text: string; label: string }): JSX.Element {
  const [copied, setCopied] = useState(false);
  const onClick = (): void => {
    setCopied(copy(revealed(text)));
    setTimeout(() => setCopied(false), CONFIRM_MS);
  };
  return <IconButton icon={copied ? Check : Copy} label={copied ? 'Copied' : label} onClick={onClick} />;
}

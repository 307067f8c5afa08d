import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { CopyButton } from '../copy-button.tsx';
import { Markdown } from '../markdown/markdown.tsx';

interface ReplyProps {
  text: string;
  seq: number;
  /** The run's last word, not a remark between steps. */
  isAnswer: boolean;
}

export function Reply({ text, seq, isAnswer }: ReplyProps): JSX.Element {
  const body = useMemo(() => <Markdown text={text} />, [text, seq]);
  return (
    <div class="reply">
      <div class="markdown" data-reply>
        {body}
      </div>
      {isAnswer && (
        <div class="entry-tools">
          <CopyButton label="Copy reply" text={text} />
        </div>
      )}
    </div>
  );
}

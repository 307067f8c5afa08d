import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { annotator } from '../claims/annotate.tsx';
import { CopyButton } from '../copy-button.tsx';
import { Markdown } from '../markdown/markdown.tsx';
import { shown } from '../state/shown.ts';

interface ReplyProps {
  text: string;
  seq: number;
  /** The run's last word, not a remark between steps. */
  isAnswer: boolean;
}

export function Reply({ text, seq, isAnswer }: ReplyProps): JSX.Element {
  const body = useMemo(() => {
    const earlier = shown.peek()?.events.filter((event) => event.seq <= seq) ?? [];
    return <Markdown text={text} annotate={annotator(earlier)} />;
  }, [text, seq]);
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

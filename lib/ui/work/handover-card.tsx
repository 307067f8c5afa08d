import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Handover, HandoverLine, HandoverSection } from '../../domain/handover.ts';
import { Frame } from '../files/frame.tsx';
import { CopyButton } from '../panel/icon-button.tsx';
import { Link } from '../panel/markdown/markdown.tsx';
import { act } from '../panel/state/view.ts';
import { clockTime, handoverToMarkdown } from './work-markdown.ts';
import './handover-card.css';

const FIRST_LINES = 5;

function Line({ line: { text, at, url, conversation } }: { line: HandoverLine }): JSX.Element {
  return (
    <li>
      <p dir="auto">{url ? <Link href={url}>{text}</Link> : text}</p>
      <small>
        {at !== undefined && <time>{clockTime(at)}</time>}
        {conversation && (
          <button
            type="button"
            class="thread-link"
            onClick={() => act({ kind: 'show', conversationId: conversation.id })}
          >
            {conversation.title || 'Its conversation'}
          </button>
        )}
      </small>
    </li>
  );
}

function Section({ section: { heading, total, lines } }: { section: HandoverSection }): JSX.Element {
  const [shown, setShown] = useState(FIRST_LINES);
  return (
    <section aria-label={heading}>
      <h2>
        {heading} <span class="badge">{total}</span>
      </h2>
      <ul>
        {lines.slice(0, shown).map((line, index) => (
          <Line key={index} line={line} />
        ))}
      </ul>
      {lines.length > shown ? (
        <button type="button" class="thread-link" onClick={() => setShown(lines.length)}>
          {total - shown} more
        </button>
      ) : (
        total > lines.length && <p class="muted">{total - lines.length} older ones are left out.</p>
      )}
    </section>
  );
}

export function HandoverCard({ handover }: { handover: Handover }): JSX.Element {
  const { title, notes, sections } = handover;
  const empty = sections.flatMap(({ heading, total }) => (total === 0 ? heading.toLowerCase() : []));
  return (
    <Frame
      kind="handover"
      title={title}
      tools={<CopyButton label="Copy handover" text={handoverToMarkdown(handover)} />}
    >
      <div class="handover">
        {notes.length > 0 && <p class="muted">{notes.join(' ')}</p>}
        {sections.map((section) => section.total > 0 && <Section key={section.heading} section={section} />)}
        {empty.length > 0 && <p class="muted">None under: {empty.join('; ')}.</p>}
      </div>
    </Frame>
  );
}

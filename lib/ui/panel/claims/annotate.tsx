import { TextSearch } from 'lucide-preact';
import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { ConversationEvent } from '../../../domain/events.ts';
import { linkPath } from '../../../profiles/screens.ts';
import { findEventBefore } from '../../../store/reads.ts';
import { type Annotate, Link } from '../markdown/markdown.tsx';
import { status } from '../state/status.ts';
import {
  type Claim,
  claimInCode,
  claimsInProse,
  type Evidence,
  findEvidence,
  type ScreenOf,
  witness,
} from './evidence.ts';
import { revealStep } from './step-links.tsx';
import './claims.css';

const screenOf: ScreenOf = (name, open) => {
  const { installation, screens = [] } = status.peek() ?? {};
  const path = linkPath(screens, name, open);
  return path && installation?.id + path;
};

function Source({ step, children }: { step: NonNullable<Evidence['step']>; children?: string }): JSX.Element {
  const onClick = (event: MouseEvent): void => {
    event.preventDefault();
    void revealStep(step.seq);
  };
  const label = `From the step: ${step.title}`;
  return (
    <a
      class="claim-source"
      href={`#step-${step.seq}`}
      title={label}
      aria-label={children ? undefined : label}
      onClick={onClick}
    >
      {children ?? <TextSearch />}
    </a>
  );
}

/** An id with a screen leads to the screen, and the mark after it to its step. Anything else leads to its step. */
function Supported({ text, evidence: { url, step } }: { text: string; evidence: Evidence }): ComponentChildren {
  if (!url) return step ? <Source step={step}>{text}</Source> : text;
  return (
    <span class="claim">
      <Link href={url}>{text}</Link>
      {step && <Source step={step} />}
    </span>
  );
}

/** Only the end of a conversation is in memory, so the rest is searched before an id is called unverified. */
function Unsupported({ claim, first }: { claim: Claim; first: ConversationEvent }): JSX.Element {
  const [found, setFound] = useState<Evidence | 'nowhere'>(first.seq === 0 ? 'nowhere' : {});
  useEffect(() => {
    const ask = witness(claim, screenOf);
    void findEventBefore(first.conversationId, first.seq, (event) => ask(event) !== undefined).then((event) =>
      setFound((event && ask(event)) ?? 'nowhere'),
    );
  }, [claim.text]);
  if (found !== 'nowhere') return <Supported text={claim.text} evidence={found} />;
  return (
    <span data-unverified title="No step, screen or message in this conversation holds this id.">
      {claim.text}
    </span>
  );
}

/** Marks a reply's claims against the events up to and including it. */
export function annotator(earlier: readonly ConversationEvent[]): Annotate {
  const [first] = earlier;
  const mark = (claim: string | Claim): ComponentChildren => {
    if (typeof claim === 'string') return claim;
    const evidence = findEvidence(claim, earlier, screenOf);
    if (evidence) return <Supported text={claim.text} evidence={evidence} />;
    if (claim.kind === 'quote') return claimsInProse(claim.text, false).map(mark);
    return claim.kind === 'id' && first ? <Unsupported claim={claim} first={first} /> : claim.text;
  };
  return (text, place) => {
    if (place === 'prose') return claimsInProse(text).map(mark);
    const claim = claimInCode(text);
    if (place === 'code') return mark(claim);
    const step = claim.kind === 'quote' && findEvidence(claim, earlier, screenOf)?.step;
    return step && <Source step={step} />;
  };
}

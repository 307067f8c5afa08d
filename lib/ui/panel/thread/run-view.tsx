import { dequal } from 'dequal/lite';
import type { JSX } from 'preact';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { CardReply } from '../../../domain/card.ts';
import { toProblem } from '../../../domain/failure.ts';
import type { LiveReply } from '../../../domain/model.ts';
import type { PanelRequest } from '../../../domain/panel-messages.ts';
import { ApprovalCard } from '../../cards/approval-card.tsx';
import { Receipt, ShortfallNotice } from '../../cards/receipt.tsx';
import { lazily } from '../../files/lazily.tsx';
import { ProposalReceipt } from '../../proposals/proposal.tsx';
import { ProposalCard } from '../../proposals/proposal-card.tsx';
import { MilestoneView } from '../../work/milestone-view.tsx';
import { WaitView } from '../../work/wait-view.tsx';
import { annotator } from '../claims/annotate.tsx';
import { focusComposer } from '../composer/composer.tsx';
import { CopyButton } from '../icon-button.tsx';
import { Markdown } from '../markdown/markdown.tsx';
import { live } from '../state/live.ts';
import { shown } from '../state/shown.ts';
import { installation } from '../state/status.ts';
import { attempt, refusal } from '../state/view.ts';
import { request } from '../state/worker-port.ts';
import { type Entry, entriesOf, isUnfinished, withWork } from './entries.ts';
import { Message } from './message.tsx';
import { RunEnd, RunPause } from './run-end.tsx';
import type { RunEvents } from './runs.ts';
import { StepDetails } from './step.tsx';
import { WorkBox } from './work-box.tsx';

const PublishedStep = lazily(async () => (await import('../../files/published.tsx')).Published);

const UsedMemories = lazily(async () => (await import('../memories.tsx')).UsedMemories);

const TICK_MS = 250;

function Countdown({ retry }: { retry: NonNullable<LiveReply['retry']> }): JSX.Element {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), TICK_MS);
    return () => clearInterval(timer);
  }, []);
  const seconds = Math.ceil((retry.at - now) / 1000);
  return (
    <p class="thread-retry" role="timer">
      {retry.reason} <strong>{seconds > 0 ? `Trying again in ${seconds} s` : 'Trying again…'}</strong>
    </p>
  );
}

/** What a run is waiting for while it has no text to show. */
function Progress({ retry }: Pick<LiveReply, 'retry'>): JSX.Element {
  if (retry) return <Countdown key={retry.at} retry={retry} />;
  return (
    <p class="thread-thinking" role="status">
      <span class="dot" data-mark="answering" />
      Thinking…
    </p>
  );
}

interface ReplyProps {
  text: string;
  seq: number;
  /** The run's last word, not a remark between steps. */
  isAnswer: boolean;
}

function Reply({ text, seq, isAnswer }: ReplyProps): JSX.Element {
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

export interface RunViewProps {
  conversationId: string;
  run: RunEvents;
  isNewest: boolean;
  isGoing: boolean;
  /** Another run may start: none is underway, and the conversation was not imported. */
  isIdle: boolean;
  /** The calls whose Undo has been used up, each with whether it is known to have worked. */
  undone: ReadonlyMap<string, boolean>;
}

type EntryProps = RunViewProps & { entry: Entry; active: boolean };

let startedAt: string | undefined;

/** One run starts from one state of a conversation, so the second half of a double click asks for nothing. */
async function startOnce(message: Extract<PanelRequest, { type: 'retry' | 'undo' }>): Promise<void> {
  const state = `${message.conversationId} ${shown.peek()?.conversation?.eventCount}`;
  if (state === startedAt) return;
  startedAt = state;
  refusal.value = undefined;
  await request(message).catch((error) => {
    startedAt = undefined;
    throw error;
  });
}

function EntryBody({ entry, active, ...props }: EntryProps): JSX.Element | null {
  const { conversationId, run, isNewest, isIdle, undone } = props;
  switch (entry.kind) {
    case 'message': {
      const { memories } = entry.message.pointer;
      return (
        <>
          <Message message={entry.message} editable={isIdle && !run.replaced} />
          {memories && <UsedMemories memories={memories} />}
        </>
      );
    }
    case 'work':
      return <WorkBox items={entry.items} active={active} />;
    case 'reply':
      return <Reply text={entry.text} seq={entry.seq} isAnswer={entry.isAnswer} />;
    case 'card': {
      if (!isNewest || !installation.value) return null;
      const onAnswer = (answer: CardReply) =>
        request({ type: 'answer_card', conversationId, answer }).then(focusComposer);
      const { card, calls } = entry;
      const [item] = card.items;
      if (item?.preview.kind === 'proposal')
        return <ProposalCard key={card.id} cardId={card.id} item={item} onAnswer={onAnswer} />;
      return (
        <ApprovalCard
          key={card.id}
          card={card}
          calls={calls}
          installation={installation.value}
          onAnswer={onAnswer}
          onOpenWindow={() => request({ type: 'open_card_window', conversationId, cardId: card.id })}
        />
      );
    }
    case 'receipt': {
      const callId = entry.step.call.id;
      const Shown = entry.step.call.traits?.shownAs === 'proposal' ? ProposalReceipt : Receipt;
      const undo = () => startOnce({ type: 'undo', conversationId, callId });
      const watchEnd = () => request({ type: 'watch_end', conversationId, callId });
      return (
        <div>
          <Shown
            step={entry.step}
            isUndo={entry.isUndo}
            undone={undone.get(callId) ?? false}
            onUndo={isIdle && !undone.has(callId) ? undo : undefined}
            onRefresh={() => request({ type: 'refresh_screen' })}
            onWatch={shown.peek()?.conversation?.imported ? undefined : watchEnd}
          />
          {Shown === Receipt && entry.step.result.receipt && <StepDetails step={entry.step} />}
        </div>
      );
    }
    case 'shortfall':
      return <ShortfallNotice {...entry} />;
    case 'wait':
      return <WaitView entry={entry} isNewest={isNewest} />;
    case 'milestone':
      return <MilestoneView event={entry.event} />;
    case 'published':
      return <PublishedStep step={entry.step} isIdle={isIdle} />;
    case 'paused':
      return <RunPause problem={entry.problem} onResume={() => attempt({ type: 'resume', conversationId })} />;
    case 'ending': {
      const retry = () =>
        startOnce({ type: 'retry', conversationId }).then(focusComposer, (error) => {
          refusal.value = toProblem(error);
        });
      const isUndo = run.events.some(({ type }) => type === 'undo_requested');
      return <RunEnd entry={entry} onRetry={isNewest && isIdle && !isUndo ? retry : undefined} />;
    }
  }
}

/** Entries are built afresh for every event. One that came out the same is not drawn again, or long runs would crawl. */
function EntryView(props: EntryProps): JSX.Element {
  const { active, isNewest, isIdle, undone, run } = props;
  const kept = useRef(props.entry);
  if (!dequal(kept.current, props.entry)) kept.current = props.entry;
  return useMemo(() => <EntryBody {...props} />, [kept.current, active, isNewest, isIdle, undone, run.replaced]);
}

/** Sub-agents can add entries above a card, which must keep what the person has typed in it. */
function keyOf(entry: Entry): string | undefined {
  return entry.kind === 'card' ? entry.card.id : undefined;
}

/** Only the run that is going reads the streamed text, so a token draws nothing else. */
export function RunView(props: RunViewProps): JSX.Element {
  const { run, isGoing } = props;
  const stored = useMemo(() => entriesOf(run.events), [run]);
  const { text = '', reasoning = '', retry } = (isGoing && live.value) || {};
  const entries = reasoning.trim() ? withWork(stored, { kind: 'reasoning', text: reasoning }) : stored;
  const last = entries.at(-1);
  const isWriting = text.trim() !== '';
  const isCalling = entries.some((entry) => entry.kind === 'work' && entry.items.some(isUnfinished));
  const body = (
    <div class="run" data-run={run.id} data-seq={run.events[0]?.seq}>
      {entries.map((entry, index) => (
        <EntryView
          key={keyOf(entry) ?? index}
          {...props}
          entry={entry}
          active={isGoing && entry === last && !isWriting}
        />
      ))}
      {isWriting && (
        <div class="markdown" data-reply data-streaming aria-busy="true">
          <Markdown text={text} />
        </div>
      )}
      {isGoing && !isWriting && !isCalling && <Progress retry={retry} />}
    </div>
  );
  if (!run.replaced) return body;
  return (
    <details class="run-replaced">
      <summary>Before the edit</summary>
      {body}
    </details>
  );
}

import type { JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { type Card, type CardItem, type CardReply, type Decision, elsewhereOf, slotsOf } from '../../domain/card.ts';
import { toProblem } from '../../domain/failure.ts';
import type { Installation } from '../../domain/installation.ts';
import type { ToolCall } from '../../domain/model.ts';
import { changeInstallation } from '../../settings/installations.ts';
import { allowDataTo } from '../../settings/mcp-servers.ts';
import { requestAccess } from '../../settings/site-access.ts';
import { useChoice, useChoicesRead } from '../panel/state/choices.tsx';
import { CardEntry } from './card-entry.tsx';
import { DecisionButton, useArmed, useSight } from './decision-button.tsx';
import { EditForm } from './edit-form.tsx';
import { Consequences, Warning } from './forecast.tsx';
import { typedSecrets } from './typed-secrets.ts';
import './cards.css';

export interface ApprovalCardProps {
  card: Card;
  /** The tool calls that the card asks about, as they now stand. */
  calls: readonly ToolCall[];
  installation: Installation;
  onAnswer(answer: CardReply): Promise<unknown>;
  /** Absent in a window of the extension's own, which no page can cover. */
  onOpenWindow?(): void;
}

function approveLabel(ticked: CardItem[], isOneOfMany: boolean): string {
  const verbs = new Set(ticked.map(({ preview }) => preview.verb));
  const [verb] = verbs;
  if (!isOneOfMany) return `Yes, ${verb ?? 'send it'}`;
  return verbs.size === 1 && verb ? `Yes, ${verb} (${ticked.length})` : `Yes, apply (${ticked.length})`;
}

function sharedConsequences(items: CardItem[]): string[] {
  const [first = [], ...others] = items.map(({ preview }) => preview.consequences ?? []);
  return first.filter((line) => others.every((lines) => lines.includes(line)));
}

function lacksSecret({ callId, preview }: CardItem): boolean {
  return slotsOf(preview).some(({ field, required }) => required && !typedSecrets.value[callId]?.[field]);
}

interface LastingLeave {
  label: string;
  grant(): Promise<void>;
}

/** What the person may allow for good, where all of these ask for the same: a screen's text, or one server. */
function lastingLeave(items: CardItem[], { id }: Installation): LastingLeave | undefined {
  if (items.length > 0 && items.every(({ effect }) => effect.kind === 'screen')) {
    return { label: 'Always allow here', grant: () => changeInstallation(id, { screenAllowed: true }) };
  }
  const [first, ...others] = items.map(({ effect }) => (effect.kind === 'disclosure' ? effect.disclosure : undefined));
  if (!first?.mayAllow || others.some((other) => other?.address !== first.address)) return undefined;
  return { label: `Always allow ${first.name}`, grant: () => allowDataTo(first.address, true) };
}

/** A card that still waits for its answer. */
export function ApprovalCard({ card, calls, installation, onAnswer, onOpenWindow }: ApprovalCardProps): JSX.Element {
  const root = useRef<HTMLElement>(null);
  const isRead = useChoicesRead();
  const armed = useArmed(root) && isRead;
  const sight = useSight(onOpenWindow !== undefined && card.items.some(({ preview }) => elsewhereOf(preview)));
  const places = card.items.map(({ preview }) => elsewhereOf(preview) ?? installation);
  const [ticks = '[]', setTicks] = useChoice(`unticked:${card.id}`);
  const unticked: string[] = JSON.parse(ticks);
  const setUnticked = (callIds: string[]): void => setTicks(JSON.stringify(callIds));
  const [editing, setEditing] = useChoice(`editing:${card.id}`);
  const [sending, setSending] = useState(false);
  const [error, setError] = useState('');
  const onlyReads = card.items.every(({ effect }) => effect.access === 'read');
  const several = card.items.length > 1;
  const ticked = card.items.filter(({ callId }) => !unticked.includes(callId));
  const shared = several ? sharedConsequences(card.items) : [];
  const lasting = lastingLeave(ticked, installation);
  const cannotApprove = !armed || sight !== 'proven' || sending || ticked.length === 0 || ticked.some(lacksSecret);
  const destroys = ticked.some(({ preview }) => preview.destroys);

  async function answer(
    items: CardItem[],
    decide: (item: CardItem) => Decision,
    allowed?: LastingLeave,
  ): Promise<void> {
    const decisions = Object.fromEntries(items.map((item) => [item.callId, decide(item)]));
    const approved = items.filter(({ callId }) => decisions[callId]?.kind === 'approve');
    const secrets = Object.fromEntries(approved.map(({ callId }) => [callId, typedSecrets.value[callId] ?? {}]));
    const sites = approved.flatMap(({ preview }) => (preview.kind === 'web' ? preview.site : []));
    if (sites.length > 0) await requestAccess(...sites);
    await allowed?.grant();
    await onAnswer({ cardId: card.id, decisions, secrets });
  }

  function decide(kind: 'approve' | 'reject', allowed?: LastingLeave): void {
    setSending(true);
    answer(ticked, () => ({ kind }), allowed).catch((failure) => {
      setError(toProblem(failure).message);
      setSending(false);
    });
  }

  function stopEditing(): void {
    setEditing(undefined);
    root.current?.focus({ preventScroll: true });
  }

  function entry(item: CardItem): JSX.Element {
    const { callId, preview } = item;
    const checked = !unticked.includes(callId);
    const onChange = () => setUnticked(checked ? [...unticked, callId] : unticked.filter((id) => id !== callId));
    const submit = (text: string) =>
      answer([...ticked, item], (one) => (one === item ? { kind: 'edit', arguments: text } : { kind: 'defer' }));
    return (
      <CardEntry
        key={callId}
        item={item}
        shared={shared}
        tick={several ? { checked, onChange } : undefined}
        onEdit={() => setEditing(callId)}
      >
        {editing === callId && (
          <EditForm
            original={preview.arguments ?? calls.find(({ id }) => id === callId)?.arguments ?? '{}'}
            callId={callId}
            onSubmit={submit}
            onCancel={stopEditing}
          />
        )}
      </CardEntry>
    );
  }

  return (
    <section
      ref={root}
      class="card"
      aria-label="Approval"
      tabIndex={-1}
      data-card={card.id}
      data-colour={places[0]?.colour ?? 'grey'}
    >
      <header class="card-header">
        <strong>{[...new Set(places.map(({ name }) => name))].join(', ')}</strong>
        <span>
          {several ? `${card.items.length} ${onlyReads ? 'requests' : 'changes'} to approve` : 'Needs your approval'}
        </span>
      </header>
      {[...new Set(card.items.flatMap(({ reason }) => reason ?? []))].map((reason) => (
        <Warning key={reason}>{reason}</Warning>
      ))}
      {sight === 'unproven' && (
        <Warning>
          This reaches beyond {installation.name}, and the browser cannot vouch that the page is not covering it.
        </Warning>
      )}
      <ul class="card-entries">{card.items.map(entry)}</ul>
      {shared.length > 0 && (
        <div class="card-shared">
          <p class="card-label">For each</p>
          <Consequences lines={shared} />
        </div>
      )}
      {error && (
        <p class="alert" role="alert">
          {error}
        </p>
      )}
      <footer class="card-buttons" hidden={editing !== undefined}>
        {sight === 'unproven' ? (
          <button type="button" class="button primary" onClick={onOpenWindow}>
            Review in a window
          </button>
        ) : (
          <DecisionButton
            decision="approve"
            tone={destroys ? 'danger' : 'primary'}
            disabled={cannotApprove}
            onDecide={() => decide('approve')}
          >
            {approveLabel(ticked, several)}
          </DecisionButton>
        )}
        {lasting && sight !== 'unproven' && (
          <DecisionButton decision="allow" disabled={cannotApprove} onDecide={() => decide('approve', lasting)}>
            {lasting.label}
          </DecisionButton>
        )}
        <DecisionButton decision="reject" disabled={!armed || sending} onDecide={() => decide('reject')}>
          {several ? 'Reject all' : 'Reject'}
        </DecisionButton>
        {several && (
          <button
            type="button"
            class="card-link"
            onClick={() => setUnticked(unticked.length > 0 ? [] : card.items.map(({ callId }) => callId))}
          >
            {unticked.length > 0 ? 'Tick all' : 'Tick none'}
          </button>
        )}
      </footer>
    </section>
  );
}

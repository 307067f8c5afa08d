import type { CardItem, Receipt } from '../domain/card.ts';
import type { Effect, Hazard, Preview, PreviewOf } from '../domain/effect.ts';
import type { ConversationEvent } from '../domain/events.ts';
import type { ToolCall, ToolTraits } from '../domain/model.ts';
import type { ToolResult } from '../domain/tool.ts';

// What follows describes version 1 as it was written, and so never changes when a tool does.

const OWN_WORDS = { isEvidence: false, isPrivate: false };
const PROPOSAL = { shownAs: 'proposal' } as const;

/** How the tools of version 1 differed from a plain read of the console. */
const TRAITS = new Map<string, Partial<ToolTraits>>(
  Object.entries({
    list_operations: { ...OWN_WORDS, running: 'Searching the API' },
    describe_operation: { ...OWN_WORDS, running: 'Looking up an operation' },
    call_read_operation: { running: 'Reading from the console', takesHandle: true },
    call_write_operation: { running: 'Preparing a change', takesHandle: true, shownAs: 'change' },
    navigate: { running: 'Opening a screen' },
    search_web: { isPrivate: false },
    open_page: { isPrivate: false },
    ask_person: { isPrivate: false },
    delegate: { ...OWN_WORDS, running: 'Starting a sub-agent', shownAs: 'product' },
    decision_brief: { isEvidence: false, shownAs: 'product' },
    use_skill: { isEvidence: false },
    set_goal: OWN_WORDS,
    update_goal: { ...OWN_WORDS, shownAs: 'product' },
    wait: OWN_WORDS,
    propose_plan: OWN_WORDS,
    tick_plan: OWN_WORDS,
    run_script: { running: 'Running a script' },
    triage_failures: { running: 'Grouping failures by cause' },
    compare_runs: { running: 'Comparing runs' },
    publish: { shownAs: 'product' },
    set_name: PROPOSAL,
    set_description: PROPOSAL,
    set_persona: PROPOSAL,
    set_model: PROPOSAL,
    add_context: PROPOSAL,
    remove_context: PROPOSAL,
    set_trigger: PROPOSAL,
    add_step: PROPOSAL,
    update_step: PROPOSAL,
    remove_step: PROPOSAL,
    move_step: PROPOSAL,
    set_field: PROPOSAL,
  } as const),
);

function withTraits(call: ToolCall): ToolCall {
  const plain = { running: `Running ${call.name.replaceAll('_', ' ')}`, isEvidence: true, isPrivate: true };
  return { ...call, traits: { ...plain, ...TRAITS.get(call.name) } };
}

const EDIT_NOTE = /^The person edited.*\n/;

/** Version 1 kept these facts only in the text for the model. */
function withFacts({ name }: ToolCall, result: ToolResult): ToolResult {
  const { status, output } = result;
  if (status === 'failed' && EDIT_NOTE.test(output)) return { ...result, reason: output.replace(EDIT_NOTE, '') };
  if (status !== 'done' || (name !== 'search_web' && name !== 'open_page')) return result;
  const sources = output.split('\n').flatMap((line) => /^Source: (.*)/s.exec(line)?.[1] ?? []);
  // A page's own address comes first. Any later such line is the page's text.
  return { ...result, sources: name === 'open_page' ? sources.slice(0, 1) : sources };
}

function withTypedCalls(event: ConversationEvent): ConversationEvent {
  switch (event.type) {
    case 'model_step':
      return { ...event, reply: { ...event.reply, toolCalls: event.reply.toolCalls.map(withTraits) } };
    case 'undo_requested':
      return { ...event, call: withTraits(event.call) };
    case 'calls_requested':
      return { ...event, calls: event.calls.map(withTraits) };
    case 'tool_step':
      return { ...event, call: withTraits(event.call), result: withFacts(event.call, event.result) };
    default:
      return event;
  }
}

/** Version 1 told its cases apart by which of these were present. */
interface OldCard {
  effect: Omit<Effect, 'kind'> & { hazard?: Hazard; loss?: string; proposal?: { rationale?: string } };
  preview: Partial<Omit<PreviewOf<'console'>, 'kind'>> & { elsewhere?: { name: string; site?: string } };
  reason?: string;
}

const CHANGED = 'This changed after you were asked, so here it is as it is now. Nothing has been sent.';
const DESTROYS = /^(delete|remove|purge|revoke|cancel|clear|kill|reset)/;

function effectWithKind({ hazard, loss, proposal, ...effect }: OldCard['effect']): Effect {
  if (proposal) return { ...effect, kind: 'proposal', ...proposal };
  if (hazard) return { ...effect, kind: 'hazard', hazard };
  return loss ? { ...effect, kind: 'loss', loss } : { ...effect, kind: 'call' };
}

function previewWithKind({ effect, preview: { elsewhere, ...old } }: OldCard): Preview {
  const { connectionId, proposal, title } = effect;
  const { sentence = title, changes = [], secrets = [], defaults = [], verb = '' } = old;
  if (proposal) {
    const { target = '', ...rest } = old;
    return { ...rest, kind: 'proposal', sentence, changes, place: target };
  }
  if (connectionId === 'screen' || connectionId === 'goal') return { ...old, kind: 'local', sentence };
  if (elsewhere?.site) return { ...old, kind: 'web', name: elsewhere.name, site: elsewhere.site };
  if (elsewhere && connectionId.startsWith('mcp:')) return { ...old, kind: 'server', name: elsewhere.name, secrets };
  const write = { ...old, destroys: DESTROYS.test(verb), defaults, secrets, secretFields: [] };
  return elsewhere ? { ...write, kind: 'peer', ...elsewhere } : { ...write, kind: 'console' };
}

function cardWithKinds<Item extends Pick<CardItem, 'effect' | 'preview'>>(item: Item): Item {
  const old: OldCard = item;
  const typed = { ...item, effect: effectWithKind(old.effect), preview: previewWithKind(old) };
  return old.reason === CHANGED ? { ...typed, hasChanged: true } : typed;
}

function withKinds(event: ConversationEvent): ConversationEvent {
  if (event.type === 'card_raised')
    return { ...event, card: { ...event.card, items: event.card.items.map(cardWithKinds) } };
  if (event.type !== 'tool_step' || !event.result.receipt) return event;
  const { status, receipt: old } = event.result;
  const receipt: Receipt = {
    ...old,
    // No write was read back, so its step's status is all that is known.
    outcome: status === 'cancelled' ? 'rejected' : status,
    ...(old.automatic && { automatic: cardWithKinds(old.automatic) }),
  };
  return { ...event, result: { ...event.result, receipt } };
}

/** An event of database version 1, or of an export with formatVersion 1, as it is stored today. */
export function eventFromVersion1(event: ConversationEvent): ConversationEvent {
  return withKinds(withTypedCalls(event));
}

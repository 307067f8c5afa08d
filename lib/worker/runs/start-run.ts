import { localTime } from '../../agent/screen-context.ts';
import type { EventBody } from '../../domain/events.ts';
import { Failure } from '../../domain/failure.ts';
import { type Owner, ownerKey } from '../../domain/installation.ts';
import type { Journal } from '../../domain/journal.ts';
import type { Pointer } from '../../domain/page-messages.ts';
import type { Run } from '../../domain/run.ts';
import type { FirstStep } from '../../domain/starter.ts';
import { parseCommand } from '../../domain/work/commands.ts';
import { withMemories } from '../../long-work/memory/recall.ts';
import { retryEvents, type TypedMessage } from '../../long-work/opening.ts';
import { openQuestion, send } from '../../long-work/send.ts';
import { shiftStart } from '../../long-work/shift-start.ts';
import { type Team, workSettingsOf } from '../../long-work/team.ts';
import { readChoice, readConversation } from '../../store/reads.ts';
import { type Binding, type ConsoleTab, placeOf, readConsoleTab, requireInstallation } from '../console-tab.ts';
import { outletFor } from '../outlet.ts';
import { BUILT_IN_TOOLS } from '../tool-registry.ts';
import { withAddedFiles } from '../workspace/added-files.ts';
import { readinessToRun } from './ask-server.ts';
import { changeConversation } from './scheduler.ts';

function requireOwner({ state }: Journal, owner: Owner): void {
  if (state.run && ownerKey(state.run.owner) !== ownerKey(owner)) {
    throw new Failure('refused', 'This conversation belongs to another person, project or console.');
  }
}

/** Changes a conversation on behalf of the person in this tab, who must be its owner. */
export async function changeAsOwner(
  binding: Binding,
  conversationId: string,
  change: (team: Team, place: { owner: Owner; pointer: Pointer }, consoleTab: ConsoleTab) => Promise<void>,
): Promise<void> {
  const [consoleTab, conversation] = await Promise.all([readConsoleTab(binding), readConversation(conversationId)]);
  const place = await placeOf(consoleTab);
  if (conversation?.imported) throw new Failure('refused', 'An imported conversation is for reading only.');
  await changeConversation(
    conversationId,
    (journal, team) => {
      requireOwner(journal, place.owner);
      return change(team, place, consoleTab);
    },
    consoleTab,
  );
}

interface NewRun {
  run: Run;
  pointer: Pointer;
  consoleTab: ConsoleTab;
  /** To be thrown, unless the run can do without a model. */
  noModel?: Failure;
}

async function withNewRun(
  binding: Binding,
  conversationId: string,
  start: (team: Team, newRun: NewRun) => Promise<void>,
): Promise<void> {
  // Read while the console is asked who is here. A problem with the console is the one to report, so it comes first.
  const reading = requireInstallation(binding.installationId).then(readinessToRun);
  reading.catch(() => undefined);
  await changeAsOwner(binding, conversationId, async (team, { owner, pointer }, consoleTab) => {
    const { settings, noModel } = await reading;
    const run = { id: crypto.randomUUID(), tabId: binding.tabId, owner, settings };
    await start(team, { run, pointer, consoleTab, noModel });
  });
}

const NEED_NO_MODEL: EventBody['type'][] = ['step_requested', 'calls_requested', 'undo_requested'];

/** Starts a run whose first events are `opening`. By default it tries the last run's task again. */
export function startRun(
  binding: Binding,
  conversationId: string,
  opening: (pointer: Pointer, team: Team) => EventBody[] = (_pointer, team) => retryEvents(team),
): Promise<void> {
  return withNewRun(binding, conversationId, async (team, { run, pointer, noModel }) => {
    const { journal } = team.lead;
    if (journal.state.phase !== 'ended') throw new Failure('refused', 'This conversation is still answering.');
    const events = opening(pointer, team);
    if (noModel && !events.some(({ type }) => NEED_NO_MODEL.includes(type))) throw noModel;
    await journal.append({ type: 'run_started', run }, ...events);
  });
}

/** A first step as a message carries it. */
export function stepCall({ name, input = {} }: FirstStep): TypedMessage['step'] {
  return { name, arguments: JSON.stringify(input), traits: BUILT_IN_TOOLS.find((tool) => tool.name === name)?.traits };
}

/** With a `step`, the run makes that call at once, and needs no model. */
export function sendMessage(
  binding: Binding,
  conversationId: string,
  typed: string,
  replaces?: number,
  isAside?: boolean,
  step?: FirstStep,
): Promise<void> {
  return withNewRun(binding, conversationId, async (team, { run, pointer, consoleTab: { session }, noModel }) => {
    const command = parseCommand(typed, workSettingsOf(run));
    // A time that cannot be read is refused here, while the message can still go back to the composer.
    if (command?.name === 'handover') shiftStart(command.rest, Date.now());
    else if (noModel && !step) throw noModel;
    const open = openQuestion(team);
    const plan = open && (await readChoice(conversationId, `plan:${open.call.id}`));
    const outlet = outletFor(conversationId, session);
    const conceal = await outlet.concealer(open?.wait);
    // An address can hold a secret too, such as that of a link for resetting a password.
    const { text, edited, place } = conceal(await outlet.redact({ text: typed, edited: plan, place: pointer }));
    const recalled = await withMemories(run.owner, text, place, session.profile);
    await withAddedFiles(run.owner, conversationId, (added) =>
      send(
        team,
        run,
        {
          text,
          pointer: { ...recalled, ...added },
          localTime: localTime(new Date()),
          replaces,
          step: step && stepCall(step),
        },
        { isAside, edited },
      ),
    );
  });
}

/** Lets a paused run go on, in the tab from which the person asked. */
export function resumeRun(binding: Binding, conversationId: string): Promise<void> {
  return changeAsOwner(binding, conversationId, async ({ members }) => {
    for (const { journal } of members) {
      if (journal.state.phase === 'paused') await journal.append({ type: 'run_resumed', tabId: binding.tabId });
    }
  });
}

import { browser } from 'wxt/browser';
import { needsGuiding, withGuide } from '../../agent/guided/guide.ts';
import type { Surroundings } from '../../agent/guided/menu.ts';
import { withSteadyTools } from '../../agent/steady-tools.ts';
import { guardDrafts } from '../../connections/editor/guard-drafts.ts';
import { screenConnection } from '../../connections/screen.ts';
import type { Connection } from '../../domain/effect.ts';
import { Failure } from '../../domain/failure.ts';
import { type Identity, ownerKey } from '../../domain/installation.ts';
import type { Model } from '../../domain/model.ts';
import type { Run } from '../../domain/run.ts';
import { Approvals } from '../../gate/approvals.ts';
import { createGate, type Gate } from '../../gate/gate.ts';
import type { Outlet } from '../../gate/outlet.ts';
import type { Circumstances } from '../../gate/policy.ts';
import { MemoryKeeper } from '../../long-work/memory/keep.ts';
import type { RunSetup } from '../../long-work/runner.ts';
import { circumstancesOf, type Member, workSettingsOf } from '../../long-work/team.ts';
import { createModel } from '../../model/create-model.ts';
import { readProviderSecrets } from '../../settings/providers.ts';
import type { Settings } from '../../settings/schema.ts';
import { readSettings } from '../../settings/settings.ts';
import { openIntegrations } from '../connection-registry.ts';
import { type ConsoleTab, readConsoleTab } from '../console-tab.ts';
import { editingFor, openEditors } from '../editors/editing.ts';
import { pageScript } from '../editors/inject.ts';
import { allowOrigin } from '../origin-rules.ts';
import { outletFor } from '../outlet.ts';
import { consoleOrPause } from '../shift/reach.ts';
import { BUILT_IN_TOOLS, toolsFor } from '../tool-registry.ts';
import { workspaceFor } from '../workspace/open.ts';
import { leaveFor, requireDailyTokens, requirePerson, requireSwitchedOn, whileAllowed } from './leave.ts';
import { liveReplyPublisher } from './live-replies.ts';

type Situation = Omit<Circumstances, 'injectionGuard'>;

export function sessionApprovals(): Approvals {
  return new Approvals(browser.storage.session, Date.now);
}

/** The gate over everything that this run may reach. `situation` is asked afresh for each call. */
function gateFor(
  run: Run,
  { session, page }: ConsoleTab,
  outlet: Outlet,
  situation: (settings: Settings) => Situation,
  { nearby, elsewhere }: Record<'nearby' | 'elsewhere', readonly Connection[]>,
): Gate {
  const { owner } = run;
  const own = [
    guardDrafts(session.connect({ project: owner.project, page }), () => openEditors(session.installation)),
    ...nearby,
    screenConnection(page),
  ].map((connection): Connection => ({ ...connection, side: 'own' }));
  return createGate({
    connections: [...own, ...elsewhere].map((connection) => whileAllowed(connection, () => requireSwitchedOn(run))),
    outlet,
    owner,
    approvals: sessionApprovals(),
    onlyReads: run.duty !== undefined,
    circumstances: async () => {
      const settings = await readSettings();
      return { injectionGuard: settings.injectionGuard, guided: isGuided(run), ...situation(settings) };
    },
  });
}

function isGuided(run: Run): boolean {
  const { guidedCalls } = workSettingsOf(run);
  return guidedCalls === 'auto' ? needsGuiding(run.settings.model ?? '', run.settings.served) : guidedCalls === 'on';
}

async function modelFor(run: Run, surroundings: () => Promise<Surroundings>): Promise<Model> {
  const { provider, model: name, served } = run.settings;
  if (!provider || !name) return () => Promise.reject(new Failure('no_model', 'This run has no model.'));
  const { maxOutputTokens, thinking, contextTokens } = workSettingsOf(run);
  const [secrets] = await Promise.all([readProviderSecrets(provider), allowOrigin(provider.baseUrl)]);
  const model = createModel(provider, secrets, name, served);
  const limits = { maxOutputTokens, thinking: thinking === 'default' ? undefined : thinking };
  const limited: Model = async (request, ...rest) => {
    if (run.duty) await requireDailyTokens();
    return model({ ...limits, ...request }, ...rest);
  };
  return isGuided(run)
    ? withGuide(limited, surroundings)
    : withSteadyTools(limited, provider.contextTokens ?? contextTokens);
}

/** The model, tools and gate of a member's present run. It checks first that the same person is signed in. */
export async function setUpRun(conversationId: string, member: Member, freshTab?: ConsoleTab): Promise<RunSetup> {
  const { state, transcript } = member.journal;
  const { run } = state;
  if (!run) throw new Error('There is no run to set up.');
  const { tabId, owner } = run;
  // A run that has lost its provider asks the console nothing.
  if (!freshTab) await requireSwitchedOn(run);
  const reach = (): Promise<ConsoleTab> =>
    run.duty ? consoleOrPause(owner) : readConsoleTab({ tabId, installationId: owner.installationId });
  const consoleTab = freshTab?.tabId === tabId ? freshTab : await reach();
  requirePerson(run, consoleTab.identity.person);
  const { session, identity, page } = consoleTab;
  const operations = session.connect({ project: owner.project, role: identity.role, page });
  const [model, workspace, editing, integrations, requireLeave, settings] = await Promise.all([
    modelFor(run, async () => ({
      operations,
      pointer: await outlet.seal(transcript.pointer),
      isBesideOne: Object.keys(transcript.pointer?.open ?? {}).some((name) => name !== session.profile?.project?.id),
    })),
    workspaceFor(conversationId, run, consoleTab),
    editingFor(consoleTab, conversationId),
    openIntegrations(conversationId, consoleTab),
    leaveFor(run, consoleTab),
    readSettings(),
  ]);
  // Only the agent that the person talks to streams into the thread.
  const publish = member.assignment ? () => {} : liveReplyPublisher(ownerKey(run.owner), conversationId);
  const outlet = outletFor(conversationId, consoleTab.session, ...integrations.connections);
  const tools = toolsFor({
    run,
    ...consoleTab,
    operations,
    pointer: transcript.pointer,
    member,
    workspace,
    memories: settings.memory ? new MemoryKeeper(owner, outlet) : undefined,
    integrations,
    settings,
    screenScript:
      settings.readScreen && !run.duty
        ? pageScript('copilot-screen', tabId, consoleTab.session.installation)
        : undefined,
    editables: editing.editables,
  });
  const identify = (): Promise<Identity> => consoleTab.session.identify();
  return {
    model: outlet.guard(model),
    instructions: run.settings.instructions,
    tools,
    known: BUILT_IN_TOOLS,
    gate: editing.following(
      gateFor(run, consoleTab, outlet, ({ unattendedWrites }) => circumstancesOf(member, unattendedWrites), {
        nearby: [
          ...editing.connections,
          ...tools.flatMap(({ connection }) => (connection ? { ...connection, identify } : [])),
        ],
        elsewhere: integrations.connections,
      }),
    ),
    onLiveReply: publish,
    requireLeave,
  };
}

import { profileWarnings } from '../../connections/console/change-console.ts';
import { hasPastedToken } from '../../connections/console/credentials.ts';
import { correctAccess, reviewLearned } from '../../connections/console/learned/review.ts';
import { forgetLearned } from '../../connections/console/learned/watch.ts';
import { type ControlRequest, controlRequestSchema } from '../../domain/control-messages.ts';
import { toProblem } from '../../domain/failure.ts';
import { z } from '../../domain/zod.ts';
import { readProfile } from '../../settings/profiles.ts';
import { connectModel } from '../../settings/providers.ts';
import { saveWebhook } from '../../settings/webhook.ts';
import { answerCard, keepChoice } from '../cards.ts';
import { actOnInbox } from '../inbox/inbox.ts';
import { actOnShift } from '../shift/actions.ts';
import { lookForSignIn, tick } from '../shift/clock.ts';
import { noteCommandReady, reportShift } from '../shift/command.ts';
import { RESERVED_NAMES } from '../tool-registry.ts';
import { agentWarnings, changeConnection, checkPeople, knownInstallation, tokensInPage } from './consoles.ts';
import { isReloadOffered, reloadToLearn } from './first-load.ts';
import { openPanel } from './open-panel.ts';
import { applySettings, enableTab, enableWhenGranted, removeInstallation } from './sites.ts';
import { keyRefusal, listMcpTools, listModelsOf, signInToMcp, testModel, testSearch } from './try-connections.ts';

function handle(request: ControlRequest): Promise<unknown> {
  switch (request.type) {
    case 'enable_tab':
      return enableTab(request.tabId);
    case 'enable_when_granted':
      return enableWhenGranted(request.tabId, request.origin);
    case 'connect_model':
      return connectModel(request.baseUrl, request.model, { apiKey: request.apiKey }).then(applySettings);
    case 'list_models':
      return listModelsOf(request);
    case 'test_connection':
      return testModel(request, request.model);
    case 'check_key':
      return keyRefusal(request.provider);
    case 'check_agent':
      return agentWarnings(request.installationId);
    case 'list_reserved_names':
      return Promise.resolve(RESERVED_NAMES);
    case 'check_profile':
      return readProfile(request.profileId).then((profile) => (profile ? profileWarnings(profile) : []));
    case 'check_people':
      return checkPeople();
    case 'settings_changed':
      return applySettings();
    case 'change_console':
      return changeConnection(request.installationId, request.change)
        .then(applySettings)
        .then(() => void lookForSignIn(request.installationId).catch(console.error));
    case 'find_stored_tokens':
      return tokensInPage(request.installationId);
    case 'has_token':
      return knownInstallation(request.installationId).then(hasPastedToken);
    case 'review_learned':
      return knownInstallation(request.installationId).then(reviewLearned);
    case 'correct_learned':
      return knownInstallation(request.installationId).then((one) => correctAccess(one, request.route, request.access));
    case 'forget_learned':
      return knownInstallation(request.installationId).then(forgetLearned);
    case 'is_reload_offered':
      return knownInstallation(request.installationId).then((one) => isReloadOffered(request.tabId, one));
    case 'reload_to_learn':
      return knownInstallation(request.installationId).then((one) => reloadToLearn(request.tabId, one));
    case 'remove_installation':
      return removeInstallation(request.installationId);
    case 'open_panel':
      return openPanel(request.tabId, request.installationId);
    case 'list_mcp_tools':
      return listMcpTools(request.url);
    case 'sign_in_to_mcp':
      return signInToMcp(request.url);
    case 'test_search':
      return testSearch();
    case 'answer_card':
      return answerCard(request, request.conversationId, request.answer);
    case 'shift':
      return actOnShift(request.action);
    case 'save_choice':
      return keepChoice(request);
    case 'inbox':
      return actOnInbox(request.action);
    case 'set_webhook':
      return saveWebhook(request.address);
    case 'command_ready':
      return noteCommandReady().then(() => void Promise.all([lookForSignIn(), tick()]).catch(console.error));
    case 'report_shift':
      return reportShift();
  }
}

export async function answerControlRequest(message: unknown): Promise<unknown> {
  try {
    return { value: await handle(controlRequestSchema.parse(message)) };
  } catch (error) {
    if (!(error instanceof z.ZodError)) return { problem: toProblem(error) };
    // The fields of our own message mean nothing to the person.
    return { problem: { cause: 'bad_input', message: error.issues.map(({ message }) => message).join('\n') } };
  }
}

import { sessionArea, tab } from './fake-extension.ts';

// The fake extension has to be there before these load.
const { discover } = await import('../../lib/connections/console/discover.ts');
const { saveInstallation } = await import('../../lib/settings/installations.ts');
const { connectModel } = await import('../../lib/settings/providers.ts');
const { readConversation, readEvents } = await import('../../lib/store/reads.ts');
const { answerCard, undoCall } = await import('../../lib/worker/cards.ts');
const { resumeRun, sendMessage, startRun } = await import('../../lib/worker/runs/start-run.ts');
const { startScriptedModel } = await import('./scripted-model.ts');

export { sessionArea, tab };

/** The worker as the panel's port drives it, with no browser: real store, loop, tools, gate, session and model client. */
export async function startWorkerRig() {
  const model = await startScriptedModel();
  await connectModel(model.endpoint.baseUrl, model.endpoint.model, {});
  const installations = new Map();
  let binding;

  function conversation(id = crypto.randomUUID()) {
    /** Waits until the run ends or needs the person. */
    async function rest() {
      while ((await readConversation(id)).status === 'going') await new Promise((resolve) => setTimeout(resolve, 2));
      const [{ status }, events] = [await readConversation(id), await readEvents(id)];
      const steps = events.filter(({ type }) => type === 'tool_step');
      const card = status === 'waiting' ? events.findLast(({ type }) => type === 'card_raised')?.card : undefined;
      return { ...chat, status, events, steps, result: steps.at(-1)?.result, card, item: card?.items[0] };
    }
    const chat = {
      id,
      rest,
      say: (text) => sendMessage(binding, id, text).then(rest),
      /** Presses a starter that runs this step. */
      press: (text, name) => sendMessage(binding, id, text, undefined, undefined, { name }).then(rest),
      retry: () => startRun(binding, id).then(rest),
      reply: (reply) => answerCard(binding, id, reply),
      /** Gives every item of the open card one decision, or each its own. */
      async answer(decision, secrets = undefined) {
        const { card } = await rest();
        const each = (value) => Object.fromEntries(card.items.map(({ callId }, index) => [callId, value(index)]));
        const decisions = each((index) => (Array.isArray(decision) ? decision[index] : decision));
        await chat.reply({ cardId: card.id, decisions, secrets: secrets && each(() => secrets) });
        return rest();
      },
      approve: (secrets) => chat.answer({ kind: 'approve' }, secrets),
      reject: () => chat.answer({ kind: 'reject' }),
      edit: (input) => chat.answer({ kind: 'edit', arguments: JSON.stringify(input) }),
      undo: (callId) => undoCall(binding, id, callId).then(rest),
      resume: () => resumeRun(binding, id).then(rest),
    };
    return chat;
  }

  function ask(text, ...replies) {
    model.play(...replies, 'Done.');
    return conversation().say(text);
  }

  return {
    model,
    /** Opens a console's page, signed in by `cookie`, with the copilot enabled under these settings. */
    async open(url, cookie, settings = {}) {
      Object.assign(tab, { url, cookie, unsaved: false });
      const { origin } = new URL(url);
      if (!installations.has(origin)) installations.set(origin, await discover(url));
      await saveInstallation({ ...installations.get(origin), ...settings });
      binding = { tabId: tab.id, installationId: installations.get(origin).id };
    },
    /** Starts a conversation in which the model gives these replies, and then says "Done." */
    play: (...replies) => ask('Go ahead.', ...replies),
    ask,
    conversation,
    close: () => model.close(),
  };
}

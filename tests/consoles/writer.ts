import { write } from '../support/scripted-model.ts';
import { startWorkerRig, tab } from '../support/worker-rig.ts';

const { changeConsole, profileWarnings } = await import('../../lib/connections/console/change-console.ts');
const { readInstallation, saveInstallation } = await import('../../lib/settings/installations.ts');
const { discover } = await import('../../lib/connections/console/discover.ts');
const { saveSettings } = await import('../../lib/settings/settings.ts');
const { mentionText } = await import('../../lib/domain/mention.ts');
const { findMentions } = await import('../../lib/worker/panel/mentions.ts');
const { readProfile } = await import('../../lib/settings/profiles.ts');

/** The route and sentence of every write so far. */
export const said = [];

/**
 * Runs writes through the real loop, gate and store against a console, with no browser. Import it before anything in
 * lib/, and not beside `previewer.ts`, which fakes the browser in another way.
 */
export async function startWriter(url, { cookie = '', settings = {} } = {}) {
  const rig = await startWorkerRig();
  await rig.open(url, cookie, settings);
  const { origin } = new URL(url);

  const log = [];
  const plainFetch = globalThis.fetch;
  globalThis.fetch = (address, init) => {
    const { origin: to, pathname, search } = new URL(String(address));
    if (to === origin) log.push(`${init?.method ?? 'GET'} ${pathname}${search}`);
    return plainFetch(address, init);
  };

  async function approveAll(turn, secrets) {
    const items = [];
    let now = turn;
    for (let cards = 0; now.card; cards++) {
      if (cards > 20) throw new Error(`The card keeps coming back: ${now.item.reason}`);
      items.push(...now.card.items);
      now = await now.approve(secrets);
    }
    return { ...now, items };
  }

  return {
    rig,
    /** `name` is who the page's user menu shows, which a profile may check the token against. */
    async useToken(token, name) {
      tab.element = name;
      await changeConsole(await readInstallation(origin), { kind: 'token', token });
    },
    /** What the model is told of one step that it takes on a page. */
    async outputOn(page, step) {
      tab.url = page;
      return (await rig.play(step)).result.output;
    },
    /** The same for each of these steps, on a console that no profile describes. */
    async outputsUnaided(page, ...steps) {
      const known = await readInstallation(origin);
      await saveSettings({ shippedProfiles: false });
      try {
        await saveInstallation({ ...(await discover(url)), profileId: undefined });
        tab.url = page;
        const outputs = [];
        for (const step of steps) outputs.push((await rig.play(step)).result.output);
        return outputs;
      } finally {
        await saveSettings({ shippedProfiles: true });
        await saveInstallation(known);
      }
    },
    /** What `@` lists for this text, and then each kind that it could not read. */
    async mentions(query) {
      tab.url = url;
      const { mentions, unread } = await findMentions({ tabId: tab.id, installationId: origin }, query);
      return [...mentions.map((one) => `${one.kind} ${mentionText(one)}`), ...unread];
    },
    /** Asks for one write and approves it. `before` runs while its card is open. */
    async write(operationId, { path, query, body, secrets, before } = {}) {
      tab.url = url;
      log.length = 0;
      const asking = await rig.play(write(operationId, { parameters: { path, query }, body }));
      await before?.();
      const turn = await approveAll(asking, secrets);
      const { result, call } = turn.steps.at(-1);
      const [item] = turn.items;
      // A dry run has the same route, so the write is the last such request.
      const accepted = turn.events.find(({ write }) => write)?.write;
      said.push({
        route: (item ?? accepted)?.effect.operation,
        sentence: item?.preview.sentence ?? accepted?.sentence,
      });
      const [method, route] = accepted?.effect.operation.split(' ') ?? [];
      const pattern = route && new RegExp(`^${method} .*${route.replace(/\{[^}]*\}/g, '[^?]+')}(\\?|$)`);
      const at = pattern ? log.findLastIndex((line) => pattern.test(line)) : log.length;
      return {
        /** Absent for a write that ran without asking. */
        card: item && { access: item.effect.access, ...item.preview },
        receipt: result.receipt,
        /** What the model was told. */
        output: result.output,
        /** The requests that followed the write. */
        readBacks: log.slice(at + 1),
        /** Presses Undo and approves. Gives the items of its cards, and the receipt of each of its calls. */
        async undo() {
          const undone = await approveAll(await turn.undo(call.id));
          const receipts = undone.steps.slice(turn.steps.length).map((step) => step.result.receipt);
          return { items: undone.items, receipts };
        },
      };
    },
    async close() {
      globalThis.fetch = plainFetch;
      await rig.close();
    },
  };
}

/** What a write's card and receipt said, in one line. */
export function lineOf({ card, receipt }) {
  const { count, noun, sample = [] } = card.matches ?? {};
  const matches = noun && `${count} ${noun}: ${sample.toSorted().join(', ')}`;
  const parts = [card.sentence, card.problem, ...card.consequences, matches, receipt.outcome, receipt.detail];
  return parts.filter(Boolean).join(' | ');
}

/** The profile that an open console was given, and what the check on import finds wrong with it. */
export async function profileFaults(url) {
  const { profileId } = await readInstallation(url);
  return { id: profileId, faults: await profileWarnings(await readProfile(profileId)) };
}

/** The sentences that a profile has on this version, and that none of the writes so far has shown. */
export async function unsaidSentences(profile, version) {
  const { routePattern } = await import('../../lib/profiles/rules.ts');
  const { holdsAt } = await import('../../lib/profiles/versions.ts');
  const patternOf = (template) =>
    new RegExp(
      `^${template
        .replace(/\.$/, '')
        .split(/\{\{.*?\}\}/)
        .map(RegExp.escape)
        .join('.*')}\\.?$`,
    );
  const isSaid = (match, template) =>
    said.some(({ route, sentence }) => routePattern(match).test(route) && patternOf(template).test(sentence));
  return profile.operations
    .filter((rule) => holdsAt(rule, version))
    .flatMap(({ match, sentence, when = [] }) => {
      const templates = [sentence, ...when.map((one) => one.sentence)].filter(Boolean);
      return [match]
        .flat()
        .flatMap((one) =>
          templates.filter((template) => !isSaid(one, template)).map((template) => `${one}: ${template}`),
        );
    });
}

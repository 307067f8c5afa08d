import { browser } from 'wxt/browser';
import { digestLog } from '../catalog/results/digest-log.ts';
import { locate } from '../connections/console/pointer.ts';
import type { CallScript } from '../connections/editor/page-script.ts';
import type { Connection, Effect } from '../domain/effect.ts';
import { Failure } from '../domain/failure.ts';
import { z } from '../domain/zod.ts';
import { readInstallation } from '../settings/installations.ts';
import { readSettings } from '../settings/settings.ts';
import { type ToolDefinition, withInput } from './define-tool.ts';

const [NAME, TITLE] = ['read_screen', 'Read the screen'];
const BUDGET_TOKENS = 1500;
const CALL = { connectionId: NAME, operation: NAME, access: 'read', routine: false, title: TITLE } as const;

/** Its errors and its end are what a long screen keeps. The text has been redacted by now. */
const bounded = (text: unknown): string =>
  digestLog(String(text).split('\n'), BUDGET_TOKENS).text || 'The screen shows no text.';

function screenReader(script: CallScript): Omit<Connection, 'identify'> {
  return {
    id: NAME,
    writeMode: async () => 'read_only',
    async preview({ request }, read) {
      const text = bounded((await read({ kind: 'call', ...CALL, request })).data);
      return { kind: 'screen', sentence: 'Send the text of this screen to the model.', verb: 'send it', text };
    },
    // A live screen changes while its card waits, and the person approves the text that they were shown.
    async send({ kind, request }) {
      const { shownAs, ...open } = request as { tab?: string; file?: string; shownAs?: string };
      const text =
        (shownAs && (await browser.storage.session.get(shownAs))[shownAs]) ?? (await script(JSON.stringify(open)));
      if (text === false) throw new Failure('bad_input', 'The screen has no such tab or file that can be opened here.');
      if (typeof text !== 'string') throw new Failure('refused', 'The page did not answer.');
      if (shownAs && kind === 'screen') await browser.storage.session.remove(shownAs);
      else if (shownAs) await browser.storage.session.set({ [shownAs]: text });
      return { status: 'done', data: text };
    },
  };
}

export const readScreen: ToolDefinition = {
  name: NAME,
  traits: { running: 'Reading the screen', isEvidence: true, isPrivate: true },
  hints: { role: 'screen', brief: 'read the text on the open page, if no other call has the answer', takes: [] },
  attempt: 'to read the screen',
  yieldsName: true,
  offer: ({ run, session, page, identity, screenScript }) =>
    screenScript &&
    withInput({
      description:
        "Read the open screen's text, if no operation has the answer. May first open a [tab] or listed file.",
      input: z.object({ tab: z.string().optional(), file: z.string().optional() }),
      connection: screenReader(screenScript),
      async prepare(open, _signal, { callId }) {
        const { installationId, project } = run.owner;
        const [settings, installation, place] = await Promise.all([
          readSettings(),
          readInstallation(installationId),
          locate(session, page, identity),
        ]);
        if (!settings.readScreen) throw new Failure('refused', 'Reading the screen is turned off.');
        if (place.project !== project) throw new Failure('refused', 'The open screen is outside this project.');
        if ((open.tab || open.file) && (await page.ask('unsaved_input', {})).unsaved) {
          throw new Failure('refused', 'This screen has unsaved input, which another tab might lose.');
        }
        const effect: Effect = installation?.screenAllowed
          ? { kind: 'call', ...CALL, request: open }
          : { kind: 'screen', ...CALL, request: { ...open, shownAs: `screen-text:${run.id}:${callId}` } };
        return { effect, present: ({ status, data }) => ({ status, title: TITLE, output: bounded(data) }) };
      },
    }),
};

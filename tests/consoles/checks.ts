import { readFileSync } from 'node:fs';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { expect } from 'vitest';
import { typeMessage } from '../../cli/browser/panel.ts';
import { loadCatalog } from '../../lib/openapi/load.ts';
import { parseProfile } from '../../lib/profiles/parse-profile.ts';
import { ruleFor } from '../../lib/profiles/rules.ts';
import { profileAt } from '../../lib/profiles/versions.ts';
import { decide, setFields } from '../support/proposals.ts';
import { call } from '../support/scripted-model.ts';

/** The routes and tags that a shipped profile names and the running console does not have. */
export async function unknownToConsole(name, url, version) {
  const whole = parseProfile(readFileSync(`lib/profiles/consoles/${name}.json`, 'utf8'));
  const { operations, version: documented } = loadCatalog(await (await fetch(url + whole.document.path)).text());
  const profile = profileAt(whole, whole.versions.path ? version : documented);
  const calls = profile.operations.flatMap(({ reads = {}, undo }) =>
    [...Object.values(reads), undo?.call ?? []].flat(),
  );
  const routes = [...calls, ...profile.screens.flatMap((screen) => screen.operations ?? [])].map(({ route }) => route);
  const isMatched = (match) => operations.some((one) => ruleFor({ operations: [{ match, title: 'x' }] }, one).title);
  return [
    ...routes.filter((route) => !operations.some((one) => one.route === route)),
    ...profile.operations.flatMap(({ match }) => match).filter((match) => !isMatched(match)),
    ...profile.screens.flatMap(({ tag }) => (tag && !operations.some(({ tags }) => tags.includes(tag)) ? tag : [])),
  ];
}

/** The whole last request to the model, as it was sent. */
export function lastRequestSize({ requests }) {
  const body = JSON.stringify(requests.at(-1));
  return { tokens: countTokens(body), bytes: Buffer.byteLength(body) };
}

/** A list result as objects. */
export function rowsOf(result) {
  const [names, ...rows] = result.split('\n').flatMap((line) => (line.includes(' | ') ? [line.split(' | ')] : []));
  return rows.map((row) => Object.fromEntries(names.map((name, column) => [name, row[column]])));
}

/** The route and the example body that the newest screen offers, for the operation whose route ends as given. */
export function offered({ request }, ending) {
  const lines = request.messages.flatMap(({ content }) => content?.split('\n') ?? []);
  const line = lines.findLast((one) => /^(read|write) /.test(one) && one.split(': ')[0].endsWith(ending));
  return { route: /^\w+ (.+?): /.exec(line)[1], body: /body (\{.*?\})(;| [a-z]|$)/.exec(line)?.[1] };
}

export const loadTime = (page) => page.evaluate(() => performance.timeOrigin);

/** Proposes each value. The last one is dismissed unless `applyAll`. */
export async function fillIn({ model, page }, values, applyAll = false) {
  model.play(call('read_form', {}), setFields(values), 'Filled in.');
  await typeMessage(page, 'Fill in the form');
  const decisions = Object.keys(values).map((_, at, all) => (applyAll || at < all.length - 1 ? 'approve' : 'reject'));
  const receipts = await decide(page, ...decisions);
  expect(receipts.map((text) => text.split(' ')[0])).toEqual(
    decisions.map((decision) => (decision === 'approve' ? 'Applied' : 'Dismissed')),
  );
}

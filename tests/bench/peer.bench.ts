import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { apiClient } from '../consoles/servers/sandbox.ts';
import { seededConsole } from '../consoles/servers/start.ts';
import { startAfresh } from '../support/console-setup.ts';
import { startCopilot } from '../support/copilot.ts';
import { call, read } from '../support/scripted-model.ts';
import { questionsFor } from './peer-questions.ts';
import { startPeer } from './peer-server.ts';

const AIMS = { list: 8, diagnosis: 4 };
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const callText = ({ function: { name, arguments: input } }) => name + input;
const messageTokens = ({ content, tool_calls = [] }) =>
  countTokens((content ?? '') + tool_calls.map(callText).join(''));

/** The request that gets the answer, without the wire's quoting, which would count against the peer's JSON most. */
function cost({ tools = [], messages }) {
  const of = (wanted) => sum(messages.filter(({ role }) => wanted.includes(role)).map(messageTokens));
  const parts = {
    tools: tools.length > 0 ? countTokens(JSON.stringify(tools)) : 0,
    instructions: of(['system', 'developer']),
    'screen and question': of(['user']),
    'calls and results': of(['assistant', 'tool']),
  };
  const calls = messages.filter(({ role }) => role === 'assistant').length + 1;
  return { parts, tokens: sum(Object.values(parts)), calls };
}

function exchange({ name, arguments: input }, result) {
  return [
    { role: 'assistant', tool_calls: [{ function: { name, arguments: JSON.stringify(input) } }] },
    { role: 'tool', content: result },
  ];
}

function requireFacts(side, text, facts) {
  const missing = facts.filter((fact) => !text.includes(fact) && !text.includes(JSON.stringify(fact).slice(1, -1)));
  if (facts.length === 0 || missing.length > 0) throw new Error(`${side} lacks "${missing.join('", "')}" in: ${text}`);
}

async function atFloor(api, question) {
  const messages = [{ role: 'user', content: question.text }];
  let rows;
  for (const step of question.steps) {
    const { path, body, needs } = step(rows);
    rows = (await api('POST', path, body)).map((row) => Object.fromEntries(needs.map((field) => [field, row[field]])));
    messages.push(
      { role: 'assistant' },
      { role: 'tool', content: rows.map((row) => Object.values(row).join(' ')).join('\n') },
    );
  }
  return { ...cost({ messages }), facts: question.facts(rows) };
}

/** The peer is told the address and the date for free, gets no instructions, and never has to read a schema. */
async function throughPeer(peer, question, facts, { listsFirst = false } = {}) {
  const messages = [{ role: 'user', content: `${question.screen} ${new Date().toISOString()}\n${question.text}` }];
  const take = async (toolCall) => messages.push(...exchange(toolCall, await peer.call(toolCall)));
  if (listsFirst) await take({ name: 'list-api-endpoints', arguments: {} });
  let rows;
  for (const step of question.steps) {
    const { path, body } = step(rows);
    await take(peer.post(path, body));
    rows = JSON.parse(messages.at(-1).content);
  }
  requireFacts('The peer', messages.at(-1).content, facts);
  return cost({ tools: peer.declarations, messages });
}

/** Like the peer's, our model calls no route that it has not been shown: it searches for one, and then reads how to call it. */
function nextCall(question, { request, results }) {
  const isRead = ({ tool_calls }) => tool_calls?.[0].function.name === 'call_read_operation';
  const reads = request.messages.flatMap((message, at) => (isRead(message) ? [request.messages[at + 1].content] : []));
  const step = question.steps[reads.length];
  if (!step) return `\`\`\`\n${results.at(-1)}\n\`\`\``;
  const { path, body } = step([{ id: /"id":"(.+?)"/.exec(reads.at(-1))?.[1] }]);
  const route = `POST ${path}`;
  const mentions = (wanted) =>
    request.messages.filter(({ role, content }) => role === wanted && content.includes(route)).length;
  if (mentions('user') > 0 || mentions('tool') > 1) return read(route, { body });
  if (mentions('tool') > 0) return call('describe_operation', { operationId: route });
  return call('list_operations', { query: `read ${path.split('/')[1]}` });
}

async function throughCopilot(copilot, url, question, facts) {
  await startAfresh(copilot, url + question.screen);
  copilot.model.play((turn) => nextCall(question, turn));
  const { reply } = await copilot.ask(question.text);
  requireFacts('Our reply', reply, facts);
  return cost(copilot.model.requests.at(-1));
}

function rowsFor({ text, kind }, { floor, ours, all, dynamic, byHeart }) {
  const side = (name, { tokens, calls }) => ({
    measure: `${text} ${name}: tokens, at model call ${calls}`,
    value: tokens,
  });
  const better = Math.min(all.tokens, dynamic.tokens);
  return [
    side('Floor', floor),
    side('Studio Copilot', ours),
    ...Object.entries(ours.parts).map(([part, value]) => ({ measure: `    of which ${part}`, value })),
    side('Peer, all tools', all),
    side('Peer, dynamic', dynamic),
    side('Peer, dynamic, if the model knows the API by heart', byHeart),
    { measure: `${text} The peer's better mode ÷ ours`, value: better / ours.tokens, atLeast: AIMS[kind] },
    { measure: `${text} The peer by heart ÷ ours`, value: byHeart.tokens / ours.tokens },
  ];
}

export async function run() {
  await using opened = new AsyncDisposableStack();
  const prefect = opened.adopt(await seededConsole('prefect'), ({ stop }) => stop());
  const closing = (thing) => opened.adopt(thing, ({ close }) => close());
  const apiUrl = `${prefect.url}/api`;
  const [all, dynamic] = [closing(await startPeer(apiUrl, 'all')), closing(await startPeer(apiUrl, 'dynamic'))];
  const copilot = closing(await startCopilot(`${prefect.url}/runs`));
  const rows = [];
  for (const question of questionsFor(prefect)) {
    const { facts, ...floor } = await atFloor(apiClient(apiUrl), question);
    const sides = {
      floor,
      ours: await throughCopilot(copilot, prefect.url, question, facts),
      all: await throughPeer(all, question, facts),
      dynamic: await throughPeer(dynamic, question, facts, { listsFirst: true }),
      byHeart: await throughPeer(dynamic, question, facts),
    };
    rows.push(...rowsFor(question, sides));
  }
  return rows;
}

export const OWNER = { installationId: 'https://console.test', project: '', person: 'operator' };

const provider = { id: 'local', name: 'Local', baseUrl: 'http://127.0.0.1:1/v1', api: 'auto' };
const settings = { agent: 'studio-copilot', instructions: 'Be brief.', provider, model: 'small' };

export const callOf = (id, input = {}) => ({ id, name: 'call_read_operation', arguments: JSON.stringify(input) });
export const started = (id, owner = OWNER) => ({ type: 'run_started', run: { id, tabId: 1, owner, settings } });
export const message = (text, { open = {}, replaces } = {}) => ({
  type: 'message',
  text,
  pointer: { screen: null, open, screens: [], operations: [] },
  localTime: 'noon',
  replaces,
});
export const said = (text, toolCalls = [], reasoning = '') => ({
  type: 'model_step',
  reply: { text, reasoning, toolCalls },
  durationMs: 5,
});
export const step = (call, output, more) => ({
  type: 'tool_step',
  call,
  result: { status: 'done', title: 'Read the runs', output, ...more },
  durationMs: 120,
});
export const ended = (ending = 'finished', problem = undefined) => ({ type: 'run_ended', ending, problem });
export const turn = (runId, question, answer, owner) => [
  started(runId, owner),
  message(question),
  said(answer),
  ended(),
];

/** Event bodies as the store would give them back. */
export function numbered(bodies, conversationId = 'conversation') {
  let runId;
  return bodies.map((body, seq) => {
    runId = body.run?.id ?? runId;
    return { ...body, conversationId, runId, seq, at: 1_000 + seq };
  });
}

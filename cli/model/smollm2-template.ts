const TOOLS = {
  call_read_operation: 'Call a read operation. Arguments: operationId, parameters (path, query), body.',
  call_write_operation: 'Call a write operation. Arguments: operationId, parameters (path, query), body.',
  navigate: 'Move to a screen. Arguments: screen, open.',
  list_operations: 'Find an operation that the screen does not list. Arguments: query.',
};

const turn = (role: string, text: string): string => `<|im_start|>${role}\n${text}<|im_end|>\n`;
const result = (text: string): string => turn('user', `<tool_response>\n${text}\n</tool_response>`);
const ANSWER_NOW = 'Answer from this. Quote any error in full, and name only what matches. My message was: ';
const answered = (text: string, question: string, answer: string): string =>
  turn('user', `<tool_response>\n${text}\n</tool_response>\n${ANSWER_NOW}${question}`) +
  turn('assistant', `Answer: ${answer}`);
const call = (name: keyof typeof TOOLS, input: object): string =>
  turn('assistant', `<tool_call>[{"name": "${name}", "arguments": ${JSON.stringify(input)}}]</tool_call>`);
const ask = (screen: string[], question: string): string =>
  turn('user', `<screen>\n${screen.join('\n')}\n</screen>\n${question}`);

const ORDER = '{"screen":"order","open":{"orderId":"o-7"}}';

/** A shop, so that nothing here can pass for a fact about the person's console. */
const EXAMPLE = [
  ask(
    [
      ORDER,
      'Screens: orders, order(orderId), couriers',
      'Operations:',
      'read GET /orders/{orderId}/events: what happened to it',
      'read GET /orders: list orders; query state (late, sent)',
      'read POST /stock/search: list stock. body {"sort":"NAME"}',
      'write POST /orders/{orderId}/refund: body {amount}',
    ],
    'Why is this late?',
  ),
  call('call_read_operation', {
    operationId: 'GET /orders/{orderId}/events',
    parameters: { path: { orderId: 'o-7' } },
  }),
  answered(
    'HTTP 200\nINFO packed\nERROR AddressError: postcode 99 is unknown\nINFO held',
    'Why is this late?',
    'It is held because of `AddressError: postcode 99 is unknown`.',
  ),
  ask([ORDER], 'Refund 5 on order o-9'),
  call('call_write_operation', {
    operationId: 'POST /orders/{orderId}/refund',
    parameters: { path: { orderId: 'o-9' } },
    body: { amount: 5 },
  }),
  answered(
    'HTTP 403\nA guest may not refund.',
    'Refund 5 on order o-9',
    'You are not allowed to: `A guest may not refund.`',
  ),
  ask([ORDER], 'Which orders are late?'),
  call('call_read_operation', { operationId: 'GET /orders', parameters: { query: { state: 'late' } } }),
  answered(
    'HTTP 200\n2 items\nid|state\no-7|late\no-8|late',
    'Which orders are late?',
    '2 orders are late: o-7 and o-8.',
  ),
  ask([ORDER], 'What is in stock?'),
  call('call_read_operation', { operationId: 'POST /stock/search', body: { sort: 'NAME' } }),
  answered('HTTP 200\n1 item\nname|left\nmug|4', 'What is in stock?', 'Only mug, with 4 left.'),
  ask([ORDER], 'Remove the courier swift-van'),
  call('list_operations', { query: 'remove courier' }),
  result('2 matches.\nread GET /couriers: List couriers\nwrite DELETE /couriers/{courierId}: Delete a courier'),
  call('call_write_operation', {
    operationId: 'DELETE /couriers/{courierId}',
    parameters: { path: { courierId: 'swift-van' } },
  }),
  answered('HTTP 204', 'Remove the courier swift-van', 'Removed swift-van.'),
  ask([ORDER], 'Open the couriers'),
  call('navigate', { screen: 'couriers' }),
  answered('Now on {"screen":"couriers"}', 'Open the couriers', 'Opened.'),
].join('');

/**
 * SmolLM2 was trained to call tools in this form, but the chat template that it ships with leaves tools out.
 * Given schemas it copies them into its calls, and given many tools it picks at random. So it gets four, by example.
 * It also never stops calling them, so it must answer once the console has, or after three tries.
 */
export const SMOLLM2_TEMPLATE = `
{%- set about = ${JSON.stringify(TOOLS)} -%}
{%- set turn = namespace(question='', results=0, start='') -%}
{%- for message in messages -%}
  {%- if message.role == 'system' -%}
    {{- '<|im_start|>system\\n' + message.content -}}
    {%- if tools -%}
      {{- '\\n\\nYou have access to the following tools:' -}}
      {%- for tool in tools if tool.function.name in about -%}
        {{- '\\n' + tool.function.name + ': ' + about[tool.function.name] -}}
      {%- endfor -%}
    {%- endif -%}
    {{- '<|im_end|>\\n' + (${JSON.stringify(EXAMPLE)} if tools else '') -}}
  {%- elif message.role == 'user' -%}
    {%- set turn.question = message.content.split('</screen>\\n') | last -%}
    {%- set turn.results = 0 -%}
    {%- set turn.start = '' -%}
    {{- '<|im_start|>user\\n' + message.content + '<|im_end|>\\n' -}}
  {%- elif message.role == 'tool' -%}
    {%- set turn.results = turn.results + 1 -%}
    {{- '<|im_start|>user\\n<tool_response>\\n' + message.content + '\\n</tool_response>' -}}
    {%- if turn.results >= 3 or message.content[:6] in ['HTTP 2', 'Now on'] or message.content[:8] == 'HTTP 403' -%}
      {%- set turn.start = 'Answer:' -%}
      {{- '\\n${ANSWER_NOW}' + turn.question -}}
    {%- endif -%}
    {{- '<|im_end|>\\n' -}}
  {%- else -%}
    {{- '<|im_start|>assistant\\n' + (turn.start + ' ' if turn.start else '') + (message.content or '') -}}
    {%- if message.tool_calls -%}
      {{- '<tool_call>[' -}}
      {%- for call in message.tool_calls -%}
        {{- '{"name": "' + call.function.name + '", "arguments": ' + call.function.arguments + '}' -}}
        {{- '' if loop.last else ', ' -}}
      {%- endfor -%}
      {{- ']</tool_call>' -}}
    {%- endif -%}
    {{- '<|im_end|>\\n' -}}
  {%- endif -%}
{%- endfor -%}
{%- if add_generation_prompt -%}{{- '<|im_start|>assistant\\n' + turn.start -}}{%- endif -%}`.trim();

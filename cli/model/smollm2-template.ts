/**
 * SmolLM2 was trained to call tools in this form, but the chat template that it ships with leaves tools out.
 * It picks at random among many tools and never stops calling them, so it gets three, and one round of them.
 */
export const SMOLLM2_TEMPLATE = `
{%- set offered = namespace(tools=[]) -%}
{%- for tool in tools or [] -%}
  {%- if tool.function.name in ['call_read_operation', 'call_write_operation', 'navigate'] -%}
    {%- set offered.tools = offered.tools + [tool] -%}
  {%- endif -%}
{%- endfor -%}
{%- for message in messages -%}
  {%- if message.role == 'system' -%}
    {{- '<|im_start|>system\\n' + ('You are an expert in composing functions.\\n' if tools else '') + message.content -}}
    {%- if tools -%}
      {{- '\\n\\nYou have access to the following tools:\\n<tools>' + (offered.tools | tojson) + '</tools>\\n\\n' -}}
      {{- 'The output MUST strictly adhere to the following format, and NO other text MUST be included.\\n' -}}
      {{- '<tool_call>[{"name": "tool_name", "arguments": {"argument": "value"}}]</tool_call>' -}}
    {%- endif -%}
  {%- elif message.role == 'tool' -%}
    {{- '<|im_start|>user\\n<tool_response>\\n' + message.content + '\\n</tool_response>\\nNow answer the question in plain words, from this result.' -}}
  {%- else -%}
    {{- '<|im_start|>' + message.role + '\\n' + (message.content or '') -}}
    {%- if message.tool_calls -%}
      {{- '<tool_call>[' -}}
      {%- for call in message.tool_calls -%}
        {{- '{"name": "' + call.function.name + '", "arguments": ' + call.function.arguments + '}' -}}
        {{- '' if loop.last else ', ' -}}
      {%- endfor -%}
      {{- ']</tool_call>' -}}
    {%- endif -%}
  {%- endif -%}
  {{- '<|im_end|>\\n' -}}
{%- endfor -%}
{%- if add_generation_prompt -%}{{- '<|im_start|>assistant\\n' + ('Answer:' if messages[-1].role == 'tool' else '') -}}{%- endif -%}`.trim();

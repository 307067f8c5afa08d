/** SmolLM2 was trained to call tools in this form, but the chat template that it ships with leaves tools out. */
export const SMOLLM2_TEMPLATE = `
{%- for message in messages -%}
  {%- if message.role == 'system' -%}
    {{- '<|im_start|>system\\n' + message.content -}}
    {%- if tools -%}
      {{- '\\n\\nYou have access to the following tools:\\n<tools>' + (tools | tojson) + '</tools>\\n\\n' -}}
      {{- 'To call a tool, reply in this format and with no other text:\\n' -}}
      {{- '<tool_call>[{"name": "tool_name", "arguments": {"argument": "value"}}]</tool_call>' -}}
    {%- endif -%}
  {%- elif message.role == 'tool' -%}
    {{- '<|im_start|>user\\n<tool_response>\\n' + message.content + '\\n</tool_response>' -}}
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
{%- if add_generation_prompt -%}{{- '<|im_start|>assistant\\n' -}}{%- endif -%}`.trim();

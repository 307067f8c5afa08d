import OpenAI from 'openai';
import { Failure, toProblem } from '../domain/failure.ts';
import type { Model, ModelMessage, Provider, ProviderSecrets, ToolCall } from '../domain/model.ts';

function toWire(message: ModelMessage): OpenAI.ChatCompletionMessageParam {
  if (message.role === 'user') return { role: 'user', content: message.text };
  if (message.role === 'tool') return { role: 'tool', tool_call_id: message.callId, content: message.text };
  const calls = message.toolCalls.map(({ id, ...call }) => ({ id, type: 'function' as const, function: call }));
  return { role: 'assistant', content: message.text, tool_calls: calls.length > 0 ? calls : undefined };
}

export function createModel(provider: Provider, secrets: ProviderSecrets, model: string): Model {
  const client = new OpenAI({
    baseURL: provider.baseUrl,
    apiKey: secrets.apiKey || 'none',
    defaultHeaders: secrets.headers,
    dangerouslyAllowBrowser: true,
    maxRetries: 0,
    fetchOptions: { credentials: 'omit' },
  });
  return async ({ instructions, messages, tools }, signal, onProgress) => {
    let text = '';
    const toolCalls: ToolCall[] = [];
    try {
      const stream = await client.chat.completions.create(
        {
          model,
          stream: true,
          messages: [{ role: 'system', content: instructions }, ...messages.map(toWire)],
          tools: tools.map((tool) => ({ type: 'function', function: tool })),
        },
        { signal },
      );
      for await (const chunk of stream) {
        const delta = chunk.choices[0]?.delta;
        text += delta?.content ?? '';
        for (const { index, function: part } of delta?.tool_calls ?? []) {
          const call = toolCalls[index] ?? { id: `call_${crypto.randomUUID().slice(0, 8)}`, name: '', arguments: '' };
          toolCalls[index] = {
            ...call,
            name: part?.name ?? call.name,
            arguments: call.arguments + (part?.arguments ?? ''),
          };
        }
        onProgress({ text, reasoning: '' });
      }
    } catch (error) {
      throw new Failure('model', `${provider.name} did not answer: ${toProblem(error).message}`);
    }
    return { text, reasoning: '', toolCalls };
  };
}

import { Template } from '@huggingface/jinja';
import { Hono } from 'hono';
import { bearerAuth } from 'hono/bearer-auth';
import { streamSSE } from 'hono/streaming';
import { parseJsonObject } from '../../lib/model/text-calls.ts';
import type { Loaded } from './llama-cpp.ts';

const MAX_OUTPUT_TOKENS = 1024;
const MIN_OUTPUT_TOKENS = 128;
/** A long prompt is read in parts, between which a Stop is noticed and the stream is kept alive. */
const PROMPT_PART = 128;

export interface Engine extends Loaded {
  name: string;
  apiKey: string;
  chatTemplate: string;
  contextTokens: number;
}

/** Chat Completions over one model. Tool calls go out as the model's own text, which `lib/model` reads. */
export function completionsApp({
  name,
  apiKey,
  chatTemplate,
  contextTokens,
  model,
  sequence,
  constrain,
}: Engine): Hono {
  const template = new Template(chatTemplate);
  return new Hono()
    .use(bearerAuth({ token: apiKey }))
    .get('/v1/models', (context) => context.json({ data: [{ id: name, meta: { n_ctx: contextTokens } }] }))
    .post('/v1/chat/completions', async (context) => {
      const { messages, tools, max_tokens, max_completion_tokens, response_format } = await context.req.json();
      const schema = response_format?.json_schema?.schema;
      // Thinking aloud takes a processor minutes.
      const rendered = template.render({ messages, tools, add_generation_prompt: true, enable_thinking: false });
      const prompt = model.tokenize(rendered, true);
      const room = contextTokens - prompt.length - 1;
      if (room < MIN_OUTPUT_TOKENS) {
        const message = `The request has ${prompt.length} tokens, and the maximum context length is ${contextTokens}.`;
        return context.json({ error: { code: 'context_length_exceeded', message } }, 400);
      }
      const limit = Math.min(room, max_tokens ?? max_completion_tokens ?? MAX_OUTPUT_TOKENS);

      // There is one context, so requests take turns.
      return streamSSE(context, (stream) =>
        navigator.locks.request('embedded-model', async () => {
          const send = (delta: object, finish_reason?: string, usage?: object): Promise<void> =>
            stream.writeSSE({ data: JSON.stringify({ choices: [{ index: 0, delta, finish_reason }], usage }) });
          await sequence.adaptStateToTokens(prompt.slice(0, -1), false);
          const cached = sequence.nextTokenIndex;
          while (prompt.length - sequence.nextTokenIndex > PROMPT_PART) {
            if (stream.aborted) return;
            await sequence.evaluateWithoutGeneratingNewTokens(
              prompt.slice(sequence.nextTokenIndex, sequence.nextTokenIndex + PROMPT_PART),
            );
            await send({});
          }

          const tokens: number[] = [];
          let [text, decoded] = ['', 0];
          const sampling = {
            temperature: 0,
            grammarEvaluationState: schema ? await constrain(schema) : undefined,
          };
          for await (const token of sequence.evaluate(prompt.slice(sequence.nextTokenIndex), sampling)) {
            tokens.push(token);
            // Given more at once, llama.cpp takes spaces out of text that has been sent, as in " 'stripe".
            const piece = model.detokenize(tokens.slice(decoded), true);
            // A token may end in the middle of a character.
            if (!piece.endsWith('\uFFFD')) {
              await send({ content: piece });
              [text, decoded] = [text + piece, tokens.length];
            }
            // The grammar would have blank lines follow the JSON.
            if (stream.aborted || tokens.length >= limit || (schema && parseJsonObject(text))) break;
          }
          await send({}, tokens.length >= limit ? 'length' : 'stop', {
            prompt_tokens: prompt.length,
            completion_tokens: tokens.length,
            total_tokens: prompt.length + tokens.length,
            prompt_tokens_details: { cached_tokens: cached },
          });
          await stream.writeSSE({ data: '[DONE]' });
        }),
      );
    });
}

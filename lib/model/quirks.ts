import type { JsonObject } from '../domain/json.ts';
import type { Provider } from '../domain/model.ts';

export type Api = 'chat' | 'responses' | 'messages' | 'ollama';

function effortOf({ reasoning_effort, reasoning, think, thinking }: JsonObject): unknown {
  if (think === false || (thinking as JsonObject | undefined)?.type === 'disabled') return 'none';
  return reasoning_effort ?? (reasoning as JsonObject | undefined)?.effort ?? think ?? thinking;
}

interface Lesson {
  refusal: RegExp;
  /** The one API that it is about. */
  api?: Api;
  applies?(body: JsonObject, provider: Provider, known: ReadonlySet<string>): unknown;
}

/** How endpoints differ, each with the refusal that gives it away. The first new one that fits is tried. */
const LESSONS = {
  responses_api: {
    refusal: /v1\/responses|responses (api|endpoint)|chatCompletion operation does not work/i,
    api: 'chat',
    applies: (_body, provider) => provider.api === 'auto',
  },
  // A gateway may pass on the demand for an API that it does not serve.
  no_responses_api: { refusal: /^40[45] /, applies: (_body, _provider, known) => known.has('responses_api') },
  max_completion_tokens: { refusal: /max_tokens/, api: 'chat', applies: (body) => body.max_tokens },
  no_stream_options: { refusal: /stream_options|include_usage/, applies: (body) => body.stream_options },
  no_template_arguments: { refusal: /chat_template_kwargs/, applies: (body) => body.chat_template_kwargs },
  no_reply_schema: {
    refusal: /response.format|text\.format|output_config\.format|json.?schema|grammar|structured output/i,
    applies: (body) =>
      body.response_format ?? body.text ?? body.format ?? (body.output_config as JsonObject | undefined)?.format,
  },
  // A thought's signature may hold only for the prompt before it, which a summary or new instructions have changed.
  stale_thoughts: { refusal: /signature.{0,20}thinking|thinking.{0,100}cannot be modified/i, api: 'messages' },
  thinking_budget: {
    refusal: /adaptive|effort|output_config/i,
    applies: (body) => (body.thinking as JsonObject | undefined)?.type === 'adaptive',
  },
  alternating_roles: { refusal: /must alternate|unexpected role|successive user|consecutive (user|messages)/i },
  signature_on_every_call: { refusal: /missing (an? )?`?thought_signature/i },
  reasoning_on_every_reply: {
    refusal: /reasoning_content.{0,200}(missing|passed back|required)|missing.{0,200}reasoning_content/i,
  },
  no_reasoning_sent_back: {
    refusal:
      /reasoning_(content|details)|thinking_blocks|extra_content|encrypted.content|messages\W.{0,200}\breasoning\b/i,
  },
  no_reasoning_summary: { refusal: /summar(y|ies)/i, applies: (body) => body.reasoning },
  tools_need_no_effort: { refusal: /reasoning_effort to 'none'/, applies: (body) => body.messages },
  always_thinks: { refusal: /reasoning|think/i, applies: (body) => effortOf(body) === 'none' },
  no_effort: { refusal: /reasoning|think/i, applies: effortOf },
} satisfies Record<string, Lesson>;

export type Quirk = keyof typeof LESSONS;
export type Quirks = ReadonlySet<Quirk>;
const QUIRKS = Object.keys(LESSONS) as Quirk[];

/** The quirks that hold for later requests too. */
export const lasting = (names: Iterable<string>): Quirk[] =>
  QUIRKS.filter((quirk) => quirk !== 'stale_thoughts' && [...names].includes(quirk));

/** What to do differently after an endpoint has refused `body` with this status and these words. */
export function learnQuirk(
  refusal: string,
  api: Api,
  body: JsonObject,
  provider: Provider,
  known: Quirks,
): Quirk | undefined {
  return QUIRKS.find((quirk) => {
    const lesson: Lesson = LESSONS[quirk];
    return (
      !known.has(quirk) &&
      (lesson.api ?? api) === api &&
      lesson.refusal.test(refusal) &&
      (!lesson.applies || lesson.applies(body, provider, known))
    );
  });
}

export function effortFor(thinking: string | undefined, quirks: Quirks): string | undefined {
  if (quirks.has('no_effort')) return undefined;
  if (quirks.has('tools_need_no_effort')) return 'none';
  return thinking === 'none' && quirks.has('always_thinks') ? 'low' : thinking;
}

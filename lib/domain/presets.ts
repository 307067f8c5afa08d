export interface Preset {
  id: string;
  name: string;
  /** Where it holds `YOUR-RESOURCE`, the person has to fill that in. */
  baseUrl: string;
  needsKey: boolean;
  hint: string;
}

const preset = (id: string, name: string, baseUrl: string, needsKey: boolean, hint: string): Preset => ({
  id,
  name,
  baseUrl,
  needsKey,
  hint,
});

export const PRESETS: readonly Preset[] = [
  preset('openai', 'OpenAI', 'https://api.openai.com/v1', true, 'Create a key at platform.openai.com.'),
  preset(
    'azure',
    'Azure OpenAI',
    'https://YOUR-RESOURCE.openai.azure.com/openai/v1',
    true,
    'Put your resource name in the address, and give your deployment name as the model.',
  ),
  preset('anthropic', 'Anthropic', 'https://api.anthropic.com/v1', true, 'Create a key at platform.claude.com.'),
  preset(
    'gemini',
    'Gemini',
    'https://generativelanguage.googleapis.com/v1beta/openai',
    true,
    'Create a key in Google AI Studio.',
  ),
  preset('openrouter', 'OpenRouter', 'https://openrouter.ai/api/v1', true, 'Choose a model that supports tools.'),
  preset(
    'litellm',
    'LiteLLM',
    'http://localhost:4000/v1',
    false,
    "Give your proxy's address, and a virtual key if it asks for one.",
  ),
  preset(
    'vllm',
    'vLLM',
    'http://localhost:8000/v1',
    false,
    'Start it with --enable-auto-tool-choice and the --tool-call-parser for your model.',
  ),
  preset(
    'ollama',
    'Ollama',
    'http://localhost:11434/v1',
    false,
    'Its default settings will do. Choose a model that supports tools.',
  ),
  preset(
    'lm-studio',
    'LM Studio',
    'http://localhost:1234/v1',
    false,
    'Start its server, and load the model with a context of 16k or more.',
  ),
  preset(
    'llama-cpp',
    'llama.cpp',
    'http://localhost:8080/v1',
    false,
    'Start llama-server with --jinja and -c 16384 or more.',
  ),
];

import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { convertToGguf } from '../../cli/model/convert.ts';
import { download } from '../../cli/model/download.ts';
import { HOME } from '../../cli/paths.ts';
import { installed } from '../consoles/servers/install.ts';
import { apiClient, createSandbox, freePort } from '../consoles/servers/sandbox.ts';

const VERSIONS = { ollama: '0.24.0', 'llama.cpp': '9222' };
const MODEL = 'SmolLM2-135M-Instruct';

const pathOf = (name) => join(HOME, 'models', `${MODEL}.${name}.gguf`);

/** Leaves one layer of thirty, and a longer context. */
async function cutDown(folder) {
  const [configPath, weightsPath] = ['config.json', 'model.safetensors'].map((file) => join(folder, file));
  const config = JSON.parse(await readFile(configPath, 'utf8'));
  await writeFile(configPath, JSON.stringify({ ...config, num_hidden_layers: 1, max_position_embeddings: 32_768 }));
  const file = await readFile(weightsPath);
  const index = file.subarray(8, 8 + Number(file.readBigUInt64LE()));
  const kept = Object.entries(JSON.parse(String(index))).filter(([name]) => !/layers\.[1-9]/.test(name));
  index.fill(' ').write(JSON.stringify(Object.fromEntries(kept)));
  await writeFile(weightsPath, file);
}

/** `small` is the whole model. `stump` writes nonsense, but reads a long prompt in a second and counts the same tokens. */
async function weights(name) {
  if (existsSync(pathOf('stump'))) return pathOf(name);
  const hub = `${process.env.HF_ENDPOINT ?? 'https://huggingface.co'}/HuggingFaceTB/${MODEL}/resolve/main`;
  const folder = join(HOME, 'models', `${MODEL}.source`);
  await rm(folder, { recursive: true, force: true });
  for (const file of ['config.json', 'tokenizer.json', 'model.safetensors'])
    await download(`${hub}/${file}`, join(folder, file));
  await convertToGguf(folder, pathOf('small'));
  await cutDown(folder);
  await convertToGguf(folder, join(folder, 'stump.gguf'));
  await rename(join(folder, 'stump.gguf'), pathOf('stump'));
  await rm(folder, { recursive: true });
  return pathOf(name);
}

function sandboxOf(name, program) {
  const version = VERSIONS[name];
  return createSandbox(join(installed({ name, version, conda: [`${name}=${version}=cpu*`] }), '..', program));
}

// The model was not trained to call tools, and its own template has no place for them. These two templates give them
// one, with examples that it copies, so that each server's own parser gets a call to parse.
const EXAMPLES = ['export', 'cleanup', 'billing']
  .map(
    (job) =>
      `<|im_start|>user\nCall get_status for the job named ${job}.<|im_end|>\n<|im_start|>assistant\n` +
      `<tool_call>\n{"name": "get_status", "arguments": {"job": "${job}"}}\n</tool_call><|im_end|>\n`,
  )
  .join('');

const JINJA_TEMPLATE = `{% if tools %}<|im_start|>system
{% for tool in tools %}{{ tool | tojson }}
{% endfor %}<|im_end|>
{% endif %}{% for message in messages %}<|im_start|>{{ 'user' if message.role == 'tool' else message.role }}
{{ message.content or '' }}{% for call in message.tool_calls or [] %}<tool_call>
{"name": "{{ call.function.name }}", "arguments": {{ call.function.arguments | tojson }}}
</tool_call>{% endfor %}<|im_end|>
{% if tools and message.role == 'system' %}${EXAMPLES}{% endif %}{% endfor %}{% if add_generation_prompt %}<|im_start|>assistant
{% endif %}`;

const GO_TEMPLATE = `{{ if .Tools }}<|im_start|>system
{{ range .Tools }}{{ . }}
{{ end }}<|im_end|>
{{ end }}{{ range .Messages }}<|im_start|>{{ if eq .Role "tool" }}user{{ else }}{{ .Role }}{{ end }}
{{ .Content }}{{ if .ToolCalls }}<tool_call>
{{ range .ToolCalls }}{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}
{{ end }}</tool_call>{{ end }}<|im_end|>
{{ if and $.Tools (eq .Role "system") }}${EXAMPLES}{{ end }}{{ end }}<|im_start|>assistant
`;

const PLAIN_TEMPLATE = `{{ range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
`;

export async function startLlamaServer(name = 'small') {
  const sandbox = sandboxOf('llama.cpp', 'llama-server');
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  sandbox.start([
    ...['--model', await weights(name), '--alias', name, '--host', '127.0.0.1', '--port', port, '--offline'],
    ...['--chat-template-file', sandbox.write('template.jinja', JINJA_TEMPLATE), '--temp', '0'],
  ]);
  await sandbox.answers(`${url}/health`);
  return { url, api: apiClient(url), stop: sandbox.stop };
}

/** On its default settings but for the port and the cloud. `plain` is the small model with no place for tools. */
export async function startOllama() {
  const sandbox = sandboxOf('ollama', 'ollama');
  const host = `127.0.0.1:${await freePort()}`;
  const url = `http://${host}`;
  sandbox.start(['serve'], { OLLAMA_HOST: host, OLLAMA_NO_CLOUD: '1' });
  await sandbox.answers(`${url}/api/version`);
  const api = apiClient(url);
  async function create(model, path, template, parameters) {
    const body = await readFile(path);
    const digest = `sha256:${createHash('sha256').update(body).digest('hex')}`;
    await fetch(`${url}/api/blobs/${digest}`, { method: 'POST', body });
    await api('POST', '/api/create', { model, files: { 'model.gguf': digest }, template, parameters, stream: false });
  }
  await create('small', await weights('small'), GO_TEMPLATE, { temperature: 0 });
  await create('plain', await weights('small'), PLAIN_TEMPLATE, { temperature: 0 });
  // It would never end a reply by itself.
  await create('stump', await weights('stump'), GO_TEMPLATE, { seed: 1, temperature: 2, stop: [' '] });
  return { url, api, stop: sandbox.stop };
}

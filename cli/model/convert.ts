import { open, readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type Encoding, F32, Q4_0, Q8_0 } from './encodings.ts';
import { ggufHeader, type MetadataValue, padding, type TensorEntry } from './gguf.ts';

// llama.cpp's own converter needs Python and PyTorch. This one knows only the layout that SmolLM2 and SmolLM3 have.
const SHARDS = ['model-00001-of-00002.safetensors', 'model-00002-of-00002.safetensors'];
export const SOURCE_FILES = ['config.json', 'tokenizer.json', ...SHARDS];

interface Config {
  model_type: string;
  hidden_size: number;
  intermediate_size: number;
  max_position_embeddings: number;
  num_attention_heads: number;
  num_key_value_heads: number;
  num_hidden_layers: number;
  rms_norm_eps: number;
  rope_theta: number;
  bos_token_id: number;
  eos_token_id: number;
}

interface Tokenizer {
  added_tokens: { id: number; content: string; special: boolean }[];
  model: { vocab: Record<string, number>; merges: (string | [string, string])[] };
}

interface SourceTensor extends TensorEntry {
  encoding: Encoding;
  shard: string;
  start: number;
  sourceBytes: number;
}

const TENSOR_NAMES = {
  'model.embed_tokens': 'token_embd',
  'model.norm': 'output_norm',
  'model.layers': 'blk',
  input_layernorm: 'attn_norm',
  post_attention_layernorm: 'ffn_norm',
  'self_attn.q_proj': 'attn_q',
  'self_attn.k_proj': 'attn_k',
  'self_attn.v_proj': 'attn_v',
  'self_attn.o_proj': 'attn_output',
  'mlp.gate_proj': 'ffn_gate',
  'mlp.up_proj': 'ffn_up',
  'mlp.down_proj': 'ffn_down',
};
const TOKEN_TYPE = { normal: 1, control: 3, added: 4 };

function metadataOf(config: Config, { model, added_tokens }: Tokenizer): Record<string, MetadataValue> {
  const tokens: string[] = [];
  for (const [token, id] of Object.entries(model.vocab)) tokens[id] = token;
  for (const { id, content } of added_tokens) tokens[id] = content;
  const types = new Int32Array(tokens.length).fill(TOKEN_TYPE.normal);
  for (const { id, special } of added_tokens) types[id] = special ? TOKEN_TYPE.control : TOKEN_TYPE.added;
  const architecture = config.model_type === 'llama' ? 'llama' : 'smollm3';
  return {
    'general.architecture': architecture,
    [`${architecture}.block_count`]: config.num_hidden_layers,
    [`${architecture}.context_length`]: config.max_position_embeddings,
    [`${architecture}.embedding_length`]: config.hidden_size,
    [`${architecture}.feed_forward_length`]: config.intermediate_size,
    [`${architecture}.attention.head_count`]: config.num_attention_heads,
    [`${architecture}.attention.head_count_kv`]: config.num_key_value_heads,
    [`${architecture}.attention.layer_norm_rms_epsilon`]: { float: config.rms_norm_eps },
    [`${architecture}.rope.freq_base`]: { float: config.rope_theta },
    'tokenizer.ggml.model': 'gpt2',
    'tokenizer.ggml.pre': architecture === 'llama' ? 'smollm' : 'llama-bpe',
    'tokenizer.ggml.tokens': tokens,
    'tokenizer.ggml.token_type': types,
    'tokenizer.ggml.merges': model.merges.map((pair) => [pair].flat().join(' ')),
    'tokenizer.ggml.bos_token_id': config.bos_token_id,
    'tokenizer.ggml.eos_token_id': config.eos_token_id,
    'tokenizer.ggml.add_bos_token': false,
  };
}

async function readBytes(path: string, start: number, length: number): Promise<Buffer> {
  await using file = await open(path);
  return (await file.read(Buffer.alloc(length), 0, length, start)).buffer;
}

async function listTensors(shard: string): Promise<SourceTensor[]> {
  const length = Number((await readBytes(shard, 0, 8)).readBigUInt64LE());
  const { __metadata__: _, ...index }: Record<string, { shape: number[]; data_offsets: [number, number] }> = JSON.parse(
    String(await readBytes(shard, 8, length)),
  );
  return Object.entries(index).map(
    ([
      sourceName,
      {
        shape,
        data_offsets: [start, end],
      },
    ]) => {
      const name = Object.entries(TENSOR_NAMES).reduce((text, [from, to]) => text.replace(from, to), sourceName);
      const sourceBytes = end - start;
      // llama.cpp wants vectors as 32-bit floats, and the embeddings, keys and values suffer most from rounding.
      const encoding = shape.length === 1 ? F32 : /token_embd|attn_[kv]\./.test(name) ? Q8_0 : Q4_0;
      const bytes = (sourceBytes / 2) * encoding.bytesPerValue;
      return { name, shape, type: encoding.type, encoding, bytes, shard, start: 8 + length + start, sourceBytes };
    },
  );
}

/** A bfloat16 is the upper half of a 32-bit float. */
function widen(bfloats: Buffer): Float32Array {
  const halves = new Uint16Array(bfloats.buffer, bfloats.byteOffset, bfloats.length / 2);
  const floats = new Uint32Array(halves.length);
  for (let at = 0; at < halves.length; at++) floats[at] = (halves[at] ?? 0) << 16;
  return new Float32Array(floats.buffer);
}

/** The source keeps each head's rotary halves apart, and llama.cpp wants them in pairs. */
function pairRotaryRows(matrix: Buffer, rows: number, headSize: number): Buffer {
  const rowBytes = matrix.length / rows;
  const paired = Buffer.alloc(matrix.length);
  for (let row = 0; row < rows; row++) {
    const inHead = row % headSize;
    const from = row - inHead + (inHead % 2) * (headSize / 2) + Math.floor(inHead / 2);
    matrix.copy(paired, row * rowBytes, from * rowBytes, (from + 1) * rowBytes);
  }
  return paired;
}

/** Writes the configuration, tokenizer and safetensors in `folder` as one GGUF file. */
export async function convertToGguf(folder: string, path: string): Promise<void> {
  const config: Config = JSON.parse(await readFile(join(folder, 'config.json'), 'utf8'));
  const tokenizer: Tokenizer = JSON.parse(await readFile(join(folder, 'tokenizer.json'), 'utf8'));
  const shards = (await readdir(folder)).filter((name) => name.endsWith('.safetensors')).sort();
  const tensors = (await Promise.all(shards.map((name) => listTensors(join(folder, name))))).flat();
  await using target = await open(path, 'w');
  await target.appendFile(ggufHeader(metadataOf(config, tokenizer), tensors));
  for (const { name, shape, encoding, shard, start, sourceBytes } of tensors) {
    let data = await readBytes(shard, start, sourceBytes);
    if (/attn_[qk]\./.test(name))
      data = pairRotaryRows(data, shape[0] ?? 0, config.hidden_size / config.num_attention_heads);
    const encoded = encoding.encode(widen(data));
    await target.appendFile(Buffer.from(encoded));
    await target.appendFile(padding(encoded.byteLength));
  }
}

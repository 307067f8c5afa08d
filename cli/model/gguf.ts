// The parts of the GGUF version 3 file format that a converted model needs. All numbers are little-endian.
const GGUF_ALIGNMENT = 32;

export interface TensorEntry {
  name: string;
  /** Outermost dimension first, as safetensors gives it. */
  shape: number[];
  type: number;
  bytes: number;
}

const VALUE_TYPE = { uint32: 4, int32: 5, float32: 6, bool: 7, string: 8, array: 9 } as const;
export type MetadataValue = string | boolean | number | { float: number } | string[] | Int32Array;

const uint32 = (value: number): Buffer => Buffer.from(Uint32Array.of(value).buffer);
const uint64 = (value: number): Buffer => Buffer.from(BigUint64Array.of(BigInt(value)).buffer);
const string = (text: string): Buffer => Buffer.concat([uint64(Buffer.byteLength(text)), Buffer.from(text)]);

function encodeValue(value: MetadataValue): Buffer[] {
  if (typeof value === 'string') return [uint32(VALUE_TYPE.string), string(value)];
  if (typeof value === 'boolean') return [uint32(VALUE_TYPE.bool), Buffer.of(Number(value))];
  if (typeof value === 'number') return [uint32(VALUE_TYPE.uint32), uint32(value)];
  if ('float' in value) return [uint32(VALUE_TYPE.float32), Buffer.from(Float32Array.of(value.float).buffer)];
  const [type, items] = Array.isArray(value)
    ? [VALUE_TYPE.string, Buffer.concat(value.map(string))]
    : [VALUE_TYPE.int32, Buffer.from(value.buffer)];
  return [uint32(VALUE_TYPE.array), uint32(type), uint64(value.length), items];
}

export function padding(length: number): Buffer {
  return Buffer.alloc((GGUF_ALIGNMENT - (length % GGUF_ALIGNMENT)) % GGUF_ALIGNMENT);
}

/** Everything before the tensors' data, which follows in the same order with `padding` after each. */
export function ggufHeader(metadata: Record<string, MetadataValue>, tensors: readonly TensorEntry[]): Buffer {
  const entries = Object.entries(metadata);
  const parts = [Buffer.from('GGUF'), uint32(3), uint64(tensors.length), uint64(entries.length)];
  for (const [key, value] of entries) parts.push(string(key), ...encodeValue(value));
  let offset = 0;
  for (const { name, shape, type, bytes } of tensors) {
    parts.push(string(name), uint32(shape.length), ...shape.toReversed().map(uint64), uint32(type), uint64(offset));
    offset += bytes + padding(bytes).length;
  }
  const header = Buffer.concat(parts);
  return Buffer.concat([header, padding(header.length)]);
}

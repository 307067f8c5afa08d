/** One of GGUF's tensor types. */
export interface Encoding {
  type: number;
  bytesPerValue: number;
  encode(values: Float32Array): ArrayBufferLike;
}

const BLOCK = 32;

/** Each block of 32 values is a 16-bit scale and then its levels. The value farthest from zero gets `lowestLevel`. */
function blockEncoding(
  type: number,
  levelBytes: number,
  lowestLevel: number,
  pack: (levels: Int8Array, into: Uint8Array, at: number) => void,
): Encoding {
  const bytesPerValue = (2 + levelBytes) / BLOCK;
  const encode = (values: Float32Array): ArrayBufferLike => {
    const bytes = new Uint8Array(values.length * bytesPerValue);
    const view = new DataView(bytes.buffer);
    const levels = new Int8Array(BLOCK);
    for (let from = 0, to = 0; from < values.length; from += BLOCK, to += 2 + levelBytes) {
      let farthest = 0;
      for (let at = from; at < from + BLOCK; at++) {
        if (Math.abs(values[at] ?? 0) > Math.abs(farthest)) farthest = values[at] ?? 0;
      }
      view.setFloat16(to, farthest / lowestLevel, true);
      const factor = farthest && lowestLevel / farthest;
      for (let at = 0; at < BLOCK; at++) {
        levels[at] = Math.min(-lowestLevel - 1, Math.floor((values[from + at] ?? 0) * factor + 0.5));
      }
      pack(levels, bytes, to + 2);
    }
    return bytes.buffer;
  };
  return { type, bytesPerValue, encode };
}

export const F32: Encoding = { type: 0, bytesPerValue: 4, encode: ({ buffer }) => buffer };

export const Q8_0 = blockEncoding(8, BLOCK, -128, (levels, into, at) => into.set(levels, at));

/** A byte holds a level from each half of the block. A CPU reads prompts twice as fast with it as with Q8_0. */
export const Q4_0 = blockEncoding(2, BLOCK / 2, -8, (levels, into, at) => {
  for (let index = 0; index < BLOCK / 2; index++) {
    into[at + index] = ((levels[index] ?? 0) + 8) | (((levels[index + BLOCK / 2] ?? 0) + 8) << 4);
  }
});

/** A response body as data: JSON parsed, text as it is, and nothing for an empty one. */
export function parseBody(bytes: Uint8Array, contentType: string): unknown {
  const text = new TextDecoder().decode(bytes);
  if (text === '') return undefined;
  return contentType.includes('json') ? JSON.parse(text) : text;
}

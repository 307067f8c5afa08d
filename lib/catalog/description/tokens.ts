const PIECES = /[A-Z]?[a-z]{1,6}|[A-Z]{1,2}|\d{1,3}| (?=\d)|[!-/:-@[-`{-~]{1,2}|\n|[^ -~]/g;

/** Errs on the high side for signatures and prose. A real tokenizer would add two megabytes to the worker. */
export function estimateTokens(text: string): number {
  let tokens = 0;
  for (const [piece] of text.matchAll(PIECES)) tokens += piece.charCodeAt(0) > 0x7ff ? 1.5 : 1;
  return tokens;
}

/** Text from the document as one line: whole sentences where they fit, and no markup. */
export function brief(text: unknown, limit: number): string {
  if (typeof text !== 'string' || limit === 0) return '';
  const line = text
    .replace(/\[([^\][]*)\]\([^()]*\)/g, '$1')
    .replace(/<\/?(?:p|br|a|b|i|code|ul|li)\b[^<>]*>|\*\*|`/g, '')
    .replace(/\s+/g, ' ')
    .trim();
  if (line.length <= limit) return line;
  const end = line.lastIndexOf('. ', limit - 1);
  return end > limit / 4 ? line.slice(0, end + 1) : `${line.slice(0, limit).replace(/ \S*$/, '').toWellFormed()}…`;
}

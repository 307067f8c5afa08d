/** The lower-case words of prose or of a name in any style: `dagRuns`, `dag_runs`, `DAGRuns`. */
export function wordsOf(text: string): string[] {
  return (text.match(/\p{Lu}{2,}s(?!\p{Ll})|\p{Lu}+(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{Lo}\p{Lm}\p{M}]+/gu) ?? []).map((word) =>
    word.toLowerCase(),
  );
}

/** A name as words between single spaces, so that one pattern fits every naming style. */
export function phraseOf(text: string): string {
  return wordsOf(text).join(' ');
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

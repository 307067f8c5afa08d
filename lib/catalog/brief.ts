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

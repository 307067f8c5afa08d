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

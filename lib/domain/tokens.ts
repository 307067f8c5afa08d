// Tokenizers split at these same places first, which is why ids and timestamps cost several times more than prose.
const PIECE = /([A-Z]?[a-z]+|[A-Z]+(?![a-z]))|( ?\d{1,3})|([!-/:-@[-`{-~]+)|( (?=\S))|(\s+)|./gsu;
const UNPRONOUNCEABLE = /[^aeiouy]{3}|[jqxz]/gi;
/** No text packs more characters than this into an estimated token. */
const MAX_TOKEN_LENGTH = 9;

function letterTokens(letters: string, afterSpace: boolean): number {
  if (letters.length === 1) return 1;
  const oddities = letters.match(UNPRONOUNCEABLE)?.length ?? 0;
  const perToken = letters.length > 12 || letters === letters.toUpperCase() ? 2.5 : afterSpace ? 8 : 6;
  return Math.max(1, letters.length / perToken) + oddities * 0.7;
}

/** A little over what a current tokenizer counts, for prose, JSON, ids and timestamps alike. */
export function estimateTokens(text: string): number {
  let tokens = 0;
  for (const { 0: piece, 1: letters, 2: digits, 3: marks, 4: space, 5: blanks, index } of text.matchAll(PIECE)) {
    if (letters) tokens += letterTokens(letters, text[index - 1] === ' ');
    else if (digits) tokens += digits.startsWith(' ') ? 2 : 1;
    else if (marks) tokens += Math.max(1, marks.length / (marks.length > 6 ? 1.5 : 2.5));
    else if (blanks) tokens += Math.ceil(blanks.length / 8);
    else if (!space) tokens += piece.length > 1 ? 3 : piece > '\u07ff' || piece < ' ' ? 1.1 : 0.5;
  }
  return Math.ceil(tokens);
}

/** Takes time in proportion to the budget, however long the text. */
export function fitsTokens(text: string, budget: number): boolean {
  return text.length <= budget * MAX_TOKEN_LENGTH && estimateTokens(text) <= budget;
}

/** The longest start of the text that fits the budget. */
export function startWithinTokens(text: string, budget: number): string {
  if (fitsTokens(text, budget)) return text;
  let [fits, overflows] = [0, Math.min(text.length, budget * MAX_TOKEN_LENGTH)];
  while (overflows - fits > 1) {
    const middle = (fits + overflows) >> 1;
    if (fitsTokens(text.slice(0, middle), budget)) fits = middle;
    else overflows = middle;
  }
  return text.slice(0, fits).replace(/[\ud800-\udbff]$/, '');
}

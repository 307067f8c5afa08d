/** Lines `start` up to but not including `end`. */
export interface ErrorBlock {
  start: number;
  end: number;
}

const EXCEPTION = /[a-z](Error|Exception)\b|\bCaused by\b|\bpanic(:|ked)|\bOOM|out of memory|[Ss]egmentation fault/;
// 40 and 50 are the numeric levels of errors in the common logging libraries.
const ERROR = /\b(error|fatal|critical|severe|traceback|exception)\b|\bERR!|^\S+ [45]0 /i;
const ALL_CLEAR = /\b(0|no|without) errors?\b|\berror"?[=:] ?(0|null|nil|none|false|"")/i;
const WARNING = /\b(warn(ing)?|fail(s|ed|ure)?|denied|refused|timed? ?out|killed|unable|cannot|could not|invalid)\b/i;
const CONTINUATION = /^(\s|$|During handling|The above exception|goroutine \d|[\w./*()][\w./*)]*\(.*\)$)/;
const INSPECTED_LENGTH = 500;

export type Severity = 'exception' | 'error' | 'warning';

export function severityOf(line: string): Severity | undefined {
  const text = line.slice(0, INSPECTED_LENGTH);
  if (EXCEPTION.test(text)) return 'exception';
  if (ERROR.test(text) && !ALL_CLEAR.test(text)) return 'error';
  return WARNING.test(text) ? 'warning' : undefined;
}

/** Each error with its stack trace, its chained causes and the errors that follow it at once. */
export function findErrorBlocks(lines: readonly string[]): ErrorBlock[] {
  const blocks: ErrorBlock[] = [];
  let inTraceback = false;
  for (const [index, line] of lines.entries()) {
    const severity = severityOf(line);
    const isError = severity === 'exception' || severity === 'error';
    const continues = CONTINUATION.test(line.slice(0, INSPECTED_LENGTH));
    const last = blocks.at(-1);
    // A traceback ends with its exception, whatever that is called.
    if (last?.end === index && (isError || continues || inTraceback)) last.end++;
    else if (isError) blocks.push({ start: index, end: index + 1 });
    inTraceback = line.includes('Traceback (') || (inTraceback && continues);
  }
  return blocks;
}

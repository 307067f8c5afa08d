const MAX_LENGTH = 300;
const PREFIX =
  /^(\W{0,2}(\d{4}[-/]\d\d[-/]\d\d|\d\d:\d\d:\d\d)\S*|\W{0,2}(DEBUG|INFO|WARN|WARNING|ERROR|FATAL|CRITICAL)\b(?!\[\w{1,12}\]:)\W?|[45]0(?= )|\{\w{1,60}\.py:\d{1,6}\}|[\s|-]+)+/i;
/** What differs between two runs that failed for one reason. A status or an exit code is part of the reason. */
const VARYING: [RegExp, string][] = [
  [/-[\da-f]{8,10}-[a-z\d]{5}\b/g, '-<id>'],
  [/\b[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}\b|\b0x[\da-f]+\b|\b(?=[a-f]*\d)[\da-f]{8,}\b/gi, '<id>'],
  [/\d{4}-\d\d-\d\d([T ][\d:.,]+(Z|[+-]\d\d:?\d\d)?)?/g, '<time>'],
  [
    /(?<!\b(?:http|status|code|errno|signal|error|returned)\W{1,3}|\d|\b[a-z]{1,2})(?!\d{3} (?:client|server) error)\d+([.,]\d+)*/gi,
    '<n>',
  ],
];

/** A log line without its time and level. */
export function messageOf(line: string): string {
  return line
    .slice(0, 2 * MAX_LENGTH)
    .replace(PREFIX, '')
    .trim()
    .slice(0, MAX_LENGTH);
}

/** `own` is what names the run itself, such as its id. */
export function signatureOf(message: string, own: readonly string[] = []): string {
  const unnamed = own.reduce((text, name) => (/^\w{0,7}$/.test(name) ? text : text.replaceAll(name, '<run>')), message);
  return VARYING.reduce((text, [pattern, mark]) => text.replace(pattern, mark), unnamed).replace(/\s+/g, ' ');
}

import { severityOf } from '../../catalog/results/log-lines.ts';
import { wordsOf } from '../../catalog/words.ts';
import { messageOf } from './signature.ts';

export interface CauseLine {
  /** Its place in the log. One past the end stands for the run's own message. */
  at: number;
  text: string;
}

export interface Cause {
  /** The root first, and then what it was raised as. */
  lines: CauseLine[];
  /** A warning or error that came shortly before. */
  before?: CauseLine;
  /** How the run ended, where that is another line. */
  after?: CauseLine;
  /** It says that something failed, and not why. */
  isVague: boolean;
  /** Nothing ties it to the run's end: it is only a warning, the run went on after it, or another line has a claim. */
  isGuess: boolean;
}

interface Incident extends CauseLine {
  strength: 'raised' | 'error' | 'warning';
  /** Where its trace begins. */
  start: number;
  /** The exceptions that led to it, the root first. */
  chain: CauseLine[];
}

const INSPECTED_LENGTH = 500;
const NEARBY = 12;
const TRACEBACK = /Traceback \(most recent/;
const ANNOUNCES = /(exception|error|:)$/i;
const CHAINED = /^(During handling of the above|The above exception was)/;
const WHILE_HANDLING = /During handling of the above/;
/** Code often tries a look-up, and goes another way if that fails. */
const LOOK_UP = /^(KeyError|IndexError|AttributeError|StopIteration)\b/;
const CAUSED_BY = /^(Caused by|\[cause\]): /i;
const SUPPRESSED = /^Suppressed: /;
const FRAME = /^\s*(at |File "|raise |throw |\^+$|\.\.\. \d+ more|\[signal SIG|[\w./-]+:\d+: \w+$)/;
const LEVEL = /^.{0,40}?\b(DEBUG|INFO|WARN(?:ING)?|ERROR|FATAL|CRITICAL)\b/;
const QUIET_LEVEL = /\b(level|lvl|severity)"?[=:] ?"?(info|debug|trace)\b/i;
const REASON_FIELD = /\berr(or)?"?[=:] ?"[^"]/;
const FAILED_TEST = /^FAILED [^\s:]+::|^Failure in test /;
const RAISED = /^(?:[\w$]+\.)*(?:\w*(?:Error|Exception)|[A-Z][a-z]+[A-Z]\w*): |^panic: /;
const PRINTED_ERROR =
  /\b(error|fatal)(\[\w+\])?: |\bERR!|^E: |\b(fehler|erreur|errore|erro) ?: |(ошибка|错误|エラー|오류)[:：]/i;
/** What a shell or the system says, with no level. */
const SYSTEM_ERROR =
  /\b(command not found|no such file or directory|permission denied|no space left|connection refused|segmentation fault|unbound variable)\b|\.sh: line \d+: /i;
const KILLED =
  /\bOOM([ _-]?kill(ed|er|ing)?)?\b(?!\W{1,3}false)|out of memory|\bSIG(KILL|SEGV)\b|\b(exit(ed)?|return(ed)?|zero|with|error) (status )?(code|status)\W{1,3}(-9|137|139)\b|\bsignal\W{1,3}9\b|(^|\d )Killed\b/i;
const SURVIVED =
  /\b(retrying|will retry|retry \d|trying again|(?<!Exception )ignor(ed|ing)|continuing|(going|carrying|moving) on|proceeding|falling back|non-fatal)\b/i;
/** A console may also say in a log that it could not get the log. */
const NOISE =
  /deprecat|(Future|User|Resource)Warning|\bnot (read|find|fetch) (\w+ )?logs?\b|\blog file (not|does not)\b/i;
/** What build and test tools print around their errors, often at the same level. */
const BOILERPLATE =
  /^\W{0,4}(For (more|further) information|To see the full|Re-?run \w+ (with|using)|Help \d|Background on this error)|^npm (error|ERR!) (code|errno|path|command|workspace|location|Lifecycle|A complete log)\b|\sPASSED\b/;
/** A tool's count of its errors, the target that it gave up, or a plain exit. */
const SUMMARY =
  /^make(\[\d+\])?: \*\*\* \[|^Completed with \d+ error|^Done\. PASS=|\bdue to (\d+ )?previous error|: Compilation failure$|\bsystem exit call\b|^SystemExit: \d+$/;
/** Lines that leave the reason to those below, each with how many. */
const HEADINGS: [RegExp, number][] = [
  [/\b\d+ validation errors? for \w+$/, 2],
  [/:$|^(\w+ Error|Failure) in (model|test|seed|snapshot) /, 1],
];
const CLEAN_UP =
  /clean(ing|ed)?[ _-]?up|tear(ing)?[ _-]?down|roll(ing|ed)?[ _-]?back|on_failure|\b(running hook|callback|finally|closing|releasing|shutting down)\b|__(exit|del)__|Exception ignored in|failed to send (e?mail|alert|notification)/i;
const EXIT = /non-zero exit|\b(exit(ed)?|return(ed)?)( with)?( a)? ?(code|status)/i;
const FAILED =
  /\b(fail(s|ed|ure|ing)?|abort(ed|ing)?|giving up|gave up|crashed|exhausted|encountered an? (error|exception)|fehlgeschlagen|falhou|fallit[oa])\b|échoué|falló/i;
const REASON =
  /\b(denied|refused|auth\w*|forbidden|time[ds]? ?out|memory|not found|no such|missing|invalid|expired|connect\w*|disk|space|permissions?|quota|limit|http|heartbeat|exist)\b/i;
const TYPE = /^([\w$.]+): /;
const GENERIC_TYPE = /(^|\.)(Runtime|CalledProcess)?Error$|Exception$|Fail|Task|Step|Exit|Command/;
const GENERIC_WORDS = new Set(
  `a an the of in on with for to and or is was has have been be as after during due see above below details detail log logs
  output stderr task tasks run runs flow job step steps stage command process subprocess script pipeline workflow execution
  state states status code exit exited returned non zero error errors exception encountered an fail fails failed failure
  failing abort aborted aborting giving gave up attempt attempts retries are exhausted finished ended marking crashed
  one more some all check previous dependencies op runtime`.split(/\s+/),
);
/** A wrapper names what failed. */
const NAMES_IN_A_WRAPPER = 2;

/** Whether a line only reports that something failed: "exit code 1", "2 of 3 tasks failed". */
function isWrapper(text: string): boolean {
  if (KILLED.test(text) || FAILED_TEST.test(text) || REASON_FIELD.test(text)) return false;
  if (SUMMARY.test(text)) return true;
  const said = GENERIC_TYPE.test(TYPE.exec(text)?.[1] ?? '') ? text.replace(TYPE, '') : text;
  // Names, and the command that was run, say what failed and not why.
  const unquoted = (said.startsWith("Command '") ? said.slice(said.lastIndexOf("'") + 1) : said)
    .replace(/"[^"]*"|'[^']*'/g, '')
    .split(' ')
    .filter((word) => !/[\d_=/]/.test(word))
    .join(' ');
  if (RAISED.test(said) || REASON.test(unquoted)) return false;
  const isExit = EXIT.test(said);
  const own = wordsOf(unquoted).filter((word) => !GENERIC_WORDS.has(word));
  return (isExit || FAILED.test(said) || own.length === 0) && own.length <= NAMES_IN_A_WRAPPER * (isExit ? 2 : 1);
}

function strengthOf(line: string, text: string): Incident['strength'] | undefined {
  const level = LEVEL.exec(line)?.[1] ?? '';
  // A file may be called anything.
  const severity = severityOf(
    line
      .split(' ')
      .filter((word) => !word.startsWith('/'))
      .join(' '),
  );
  if (NOISE.test(text) || BOILERPLATE.test(text) || QUIET_LEVEL.test(text)) return undefined;
  if (FAILED_TEST.test(text)) return 'raised';
  if (level.startsWith('WARN') && !PRINTED_ERROR.test(text)) return 'warning';
  if (KILLED.test(text) || (RAISED.test(text) && (severity === 'exception' || /^\s|ERROR/.test(line)))) return 'raised';
  if (PRINTED_ERROR.test(line) || PRINTED_ERROR.test(text) || SYSTEM_ERROR.test(text)) return 'error';
  // What a program prints is often logged as information, whatever it says.
  if (level === 'INFO' || level === 'DEBUG') return LEVEL.test(text) || !severity ? undefined : byOwnLevel(line);
  return severity === 'exception' ? 'raised' : severity;
}

const byOwnLevel = (line: string): Incident['strength'] =>
  /\b(ERROR|FATAL|CRITICAL)\b/.test(line) ? 'error' : 'warning';

function incidentsIn(lines: readonly string[]): Incident[] {
  const incidents: Incident[] = [];
  let trace: { start: number; indent: number } | undefined;
  let isChained = false;
  let isSuppressed = false;
  /** A program's own trace may come line by line, each after the console's time and level. */
  const indentOf = (line: string, text: string): number => line.indexOf(text.slice(0, 20));
  for (const [at, whole] of lines.entries()) {
    const line = whole.slice(0, INSPECTED_LENGTH);
    const text = messageOf(whole);
    const last = incidents.at(-1);
    // Java lists what failed on closing below the exception that counts.
    isSuppressed = SUPPRESSED.test(text) || (isSuppressed && /^\s/.test(line));
    if (isSuppressed) continue;
    if (TRACEBACK.test(line)) {
      // The line before a trace only announces it.
      const isAnnounced =
        last?.at === at - 1 && !isChained && /:$|exception/i.test(last.text) && !RAISED.test(last.text);
      if (isAnnounced) incidents.pop();
      trace = { start: isAnnounced ? at - 1 : at, indent: line.search(TRACEBACK) };
      continue;
    }
    if (CHAINED.test(text)) {
      isChained = true;
      // The further lines of an exception's message are no incidents of their own.
      const raised = incidents.slice(-NEARBY).findLast(({ start, at }) => start < at);
      if (raised && !isWrapper(raised.text)) incidents.length = incidents.lastIndexOf(raised) + 1;
    }
    if (!text || CHAINED.test(text) || FRAME.test(text) || FRAME.test(line)) continue;
    if (trace && (/^\s/.test(line) ? !RAISED.test(text) : trace.indent > 0 && indentOf(line, text) > trace.indent))
      continue;
    // A structured log puts its exceptions below the line that announces them.
    const isBelow =
      !trace && /^\s/.test(line) && last?.at === at - 1 && last.strength === 'error' && ANNOUNCES.test(last.text);
    if (isBelow) {
      incidents.splice(-1, 1, { at, text, strength: 'raised', start: at - 1, chain: [] });
      continue;
    }
    const strength = trace ? 'raised' : strengthOf(line, text);
    if (!strength) continue;
    const incident: Incident = { at, text, strength, start: trace?.start ?? at, chain: [] };
    const isNested = !trace && /^\s/.test(line) && last && lines.slice(last.at + 1, at).every((one) => /^\s/.test(one));
    if (last && CAUSED_BY.test(text)) {
      last.chain.unshift({ at, text });
    } else if (last?.strength === 'raised' && (isChained || (isNested && RAISED.test(text)))) {
      incidents.splice(-1, 1, { ...incident, start: last.start, chain: [...last.chain.slice(0, 3), last] });
    } else incidents.push(incident);
    [trace, isChained] = [undefined, false];
  }
  return incidents;
}

const gistOf = (text: string): string =>
  text
    .replace(RAISED, '')
    .replace(/['"\\]/g, '')
    .slice(0, 80);

/** Whether one line only repeats another, as a run's last words repeat its exception. */
export const repeats = (text: string, earlier: string): boolean =>
  text.replace(/['"\\]/g, '').includes(gistOf(earlier).length < 8 ? earlier.replace(/['"\\]/g, '') : gistOf(earlier));

const isProgress = (line: string): boolean => !/^\s/.test(line) && !CLEAN_UP.test(line.slice(0, INSPECTED_LENGTH));

const MAX_INCIDENTS = 200;
const isStrong = ({ strength }: Incident): boolean => strength !== 'warning';

/** The log's incidents and then the run's own message, without those that only repeat an exception. */
function distinctIncidents(lines: readonly string[], message: string | undefined): Incident[] {
  const every = incidentsIn(lines);
  // A flood of warnings must not push the errors out.
  const kept = new Set([...Map.groupBy(every, isStrong).values()].flatMap((alike) => alike.slice(-MAX_INCIDENTS)));
  const all = every.filter((one) => kept.has(one));
  const isEcho = (text: string, at: number): boolean =>
    all.some(
      (other) => other.at < at && other.strength === 'raised' && other.text !== text && repeats(text, other.text),
    );
  const logged = all.filter(({ text, at }) => RAISED.test(text) || !isEcho(text, at));
  if (!message) return logged;
  const told = causeIn(message.split('\n').filter(Boolean))?.lines ?? [{ text: messageOf(message) }];
  const [ending, ...chain] = told.map(({ text }) => ({ at: lines.length, text })).reverse();
  const strong = logged.filter(isStrong);
  if (!ending || strong.some(({ text }) => isWrapper(ending.text) || repeats(ending.text, text))) return logged;
  return [...logged, { ...ending, strength: 'raised', start: lines.length, chain }];
}

/** The lines of a log that say why its run failed. `message` is what the run's own record says of its end. */
export function causeIn(lines: readonly string[], message?: string): Cause | undefined {
  const incidents = distinctIncidents(lines, message);
  const around = (one: Incident): string[] =>
    lines.slice(one.start, one.at + 2).map((line) => line.slice(0, INSPECTED_LENGTH));
  const strong = incidents.filter(isStrong);
  const telling = strong.filter((one) => [...one.chain, one].some(({ text }) => !isWrapper(text)));
  // What a process printed may be logged after the exception that ended it.
  const isWrapped = strong.some((one) => one.strength === 'raised' && !telling.includes(one));
  const lasting = telling.filter((one) =>
    one === strong.at(-1) ? !isWrapped || !SURVIVED.test(one.text) : !around(one).some((line) => SURVIVED.test(line)),
  );
  // Its own trace says so, or the clean-up began right after the earlier error.
  const isCleanUp = (one: Incident, earlier: Incident): boolean =>
    [
      ...lines.slice(earlier.at + 1, Math.min(earlier.at + 4, one.at)),
      ...lines.slice(one.start, one.at),
      one.text,
    ].some((line) => CLEAN_UP.test(line.slice(0, INSPECTED_LENGTH)));

  const last = strong.findLast(({ strength }) => strength === 'raised') ?? strong.at(-1);
  // Earlier exceptions were survived, and later plain errors only report the end. Behind a wrapper, any error may be the reason.
  let chosen =
    last && lasting.includes(last) ? last : (lasting.findLast(({ at }) => !last || at < last.at) ?? lasting.at(-1));
  for (const earlier of lasting.slice(0, chosen ? lasting.indexOf(chosen) : 0).reverse()) {
    if (!chosen) break;
    if (earlier.strength === 'error' && CLEAN_UP.test(earlier.text)) continue;
    const isOneBurst = chosen.strength === 'error' && chosen.start - earlier.at <= 1;
    if (!isOneBurst && !isCleanUp(chosen, earlier)) break;
    chosen = earlier;
  }
  const hints = incidents.filter(({ text, at }) => !isWrapper(text) && at <= (last?.at ?? at));
  chosen ??=
    hints.findLast(({ text }) => !SURVIVED.test(text)) ??
    hints.at(-1) ??
    incidents.find(({ text }) => !isWrapper(text) && !SURVIVED.test(text)) ??
    incidents.find(({ text }) => !isWrapper(text));
  const found = chosen ?? last ?? incidents.at(-1);
  if (!found) return undefined;

  const bare = ({ at, text }: CauseLine): CauseLine => ({ at, text });
  const [root = found, ...outer] = [...found.chain, found].filter(({ text }) => !isWrapper(text));
  const rest = outer.slice(-1).filter(({ text }) => !repeats(text, root.text));
  const below = HEADINGS.find(([heading]) => heading.test(root.text))?.[1] ?? 0;
  const next = lines
    .slice(root.at + 1, root.at + 1 + below)
    .map(messageOf)
    .join(': ');
  const before = chosen
    ? hints.findLast(
        ({ at, text }) =>
          at < found.start && found.start - at <= NEARBY && !repeats(text, root.text) && !repeats(text, found.text),
      )
    : lastOutput(lines, incidents, found);
  // What a process printed may be logged after the exception that followed it.
  const isEnding = last && last !== found && (last.at > found.at || isWrapper(last.text));
  const wentOnTo = (later: Incident): boolean =>
    lines.slice(found.at + 1, later.start).filter(isProgress).length > NEARBY;
  const rival = lasting.findLast((one) => wentOnTo(one) && !repeats(one.text, found.text));
  const after = isEnding && !repeats(last.text, root.text) ? last : rival;
  const isRecorded = message !== undefined && repeats(message, found.text);
  const ending = strong.find((one) => one.at > found.at && isWrapper(one.text) && EXIT.test(one.text));
  const wentOn = rival !== undefined || [last, ending].some((one) => one && wentOnTo(one));
  const mayBeHandled =
    rest.length > 0 &&
    LOOK_UP.test(root.text) &&
    lines.slice(root.at, found.at).some((line) => WHILE_HANDLING.test(line));
  return {
    lines: [next ? { at: root.at + 1, text: `${root.text} ${next}` } : root, ...rest].map(bare),
    ...(before && !next.includes(before.text) && { before: bare(before) }),
    ...(after && { after: bare(after) }),
    isVague: !chosen,
    isGuess:
      mayBeHandled || (!isRecorded && (!isStrong(found) || wentOn || (found !== last && SURVIVED.test(found.text)))),
  };
}

/** Where nothing looks like a reason, the last thing that a failed command printed is the best lead. */
function lastOutput(
  lines: readonly string[],
  incidents: readonly Incident[],
  wrapper: Incident,
): CauseLine | undefined {
  const at = (incidents.find(({ at }) => wrapper.start - at <= NEARBY)?.start ?? wrapper.start) - 1;
  const text = messageOf(lines[at] ?? '');
  return text && EXIT.test(wrapper.text) ? { at, text } : undefined;
}

/** The one line that best says why a run failed. */
export function errorLineOf(lines: readonly string[]): string | undefined {
  return causeIn(lines)?.lines[0]?.text;
}

/** A process that the system kills has no time to say so. */
export const wasKilled = (text: string): boolean => KILLED.test(text) && !/memory|OOM|SEGV|139/i.test(text);

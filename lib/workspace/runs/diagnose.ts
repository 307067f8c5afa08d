import type { Diagnosis, Subject } from '../../domain/diagnosis.ts';
import type { SubjectRules } from '../../profiles/schema/runs.ts';
import { type Fetch, type Reach, rerunCalls } from './console-runs.ts';
import {
  alsoFailed,
  byRules,
  type Explanation,
  explainFailure,
  explainWait,
  holdsUp,
  stepsOf,
  upstreamOf,
  within,
} from './explain.ts';
import { historyOf } from './history.ts';
import {
  type Found,
  findSubject,
  holderOf,
  Inquiry,
  kindsOf,
  listFailures,
  phaseOf,
  subjectOf,
  whole,
} from './subjects.ts';
import { type Findings, written } from './write-up.ts';

const EVER = '2000-01-01T00:00:00.000Z';
const NOTHING: Explanation = { cause: [], context: [], isWeak: true };

function rerunOf({ reach }: Inquiry, candidates: (Found | undefined)[]): string[] {
  if (reach.session.installation.writeMode === 'read_only') return [];
  const calls = candidates.map((one) => (one ? rerunCalls(one.kind.rerun, [one.row]) : []));
  return calls.find(({ length }) => length > 0) ?? [];
}

async function examineRun(inquiry: Inquiry, asked: Found): Promise<Findings> {
  const holder = await holderOf(inquiry, asked);
  // A step that failed because of another is explained by its run.
  const isBlocked = holder && phaseOf(asked) === 'blocked';
  const subject = isBlocked ? holder : asked;
  const run = holder ?? asked;
  const asStep = (inner: Explanation): Explanation => (subject === run ? inner : within(subject, inner));
  const matters = isBlocked ? await upstreamOf(inquiry, asked) : undefined;
  // The other branches of its run may still be going.
  const isBlockedByFailure =
    isBlocked && (await stepsOf(inquiry, run)).some((step) => phaseOf(step) === 'failed' && (matters?.(step) ?? true));
  const phase = isBlockedByFailure ? 'failed' : phaseOf(subject);
  if (phase === 'waiting' || phase === 'running') {
    const [own, outer] = await Promise.all([explainWait(inquiry, subject), subject !== run && byRules(inquiry, run)]);
    const wait = asStep(holdsUp(outer ? [own, outer] : [own]) ?? own);
    return { ...wait, run, verdict: wait.isWeak ? phase : 'stuck' };
  }
  if (phase === 'succeeded' || phase === 'blocked') {
    const inner = subject !== run && phaseOf(run) === 'failed' ? run : undefined;
    const failed = (await stepsOf(inquiry, inner ?? subject)).find((step) => phaseOf(step) === 'failed');
    const context = failed ? alsoFailed(inquiry, within(failed, await explainFailure(inquiry, failed))) : [];
    return { ...asStep({ ...NOTHING, context }), run, verdict: phase === 'blocked' ? 'cancelled' : phase };
  }
  const [failure, history] = await Promise.all([
    explainFailure(inquiry, subject, 0, matters).then(asStep),
    phase === 'failed' ? historyOf(inquiry, run) : {},
  ]);
  const rerun = phase === 'failed' ? rerunOf(inquiry, failure.step?.kind.within ? [failure.step, run] : [run]) : [];
  return { ...failure, ...history, run, rerun, verdict: phase };
}

async function examineDefinition(inquiry: Inquiry, definition: Found): Promise<Findings> {
  const { runs } = definition.kind;
  const kind = inquiry.kind(runs?.kind) ?? definition.kind;
  const facts = { run: definition.row };
  const [own, latest, failed] = await Promise.all([
    byRules(inquiry, definition),
    inquiry.list('its runs', kind, runs?.latest, facts),
    inquiry.list('its failed runs', kind, runs?.failed, facts),
  ]);
  const [[run], [lastFailed]] = [latest.found, failed.found];
  if (!run) return { ...own, definition, verdict: !own.isWeak ? 'stuck' : latest.read?.problem ? 'unknown' : 'no_run' };
  const [findings, earlier] = await Promise.all([
    whole(inquiry, run).then((one) => examineRun(inquiry, one)),
    lastFailed && phaseOf(run) !== 'failed' && whole(inquiry, lastFailed).then((one) => explainFailure(inquiry, one)),
  ]);
  const context = [...findings.context];
  if (earlier)
    context.push(
      ...alsoFailed(inquiry, { ...earlier, step: lastFailed }).map((one) => ({
        ...one,
        role: 'latest_failure' as const,
      })),
    );
  if (!own.isWeak && findings.verdict !== 'failed' && findings.verdict !== 'stuck')
    return { ...findings, cause: own.cause, context, definition, verdict: 'stuck' };
  // That it has no schedule, say, matters only where the question may be why it has not run again.
  const isTelling = !own.isWeak || findings.verdict === 'succeeded';
  const notes = isTelling ? own.cause.filter(({ text }) => !findings.cause.some((one) => one.text === text)) : [];
  return { ...findings, definition, context: [...context, ...notes.map((one) => ({ ...one, role: 'note' as const }))] };
}

export interface DiagnoseOptions {
  /** The screen's ids. They count where nothing is given, and fill in what the given ids leave out. */
  onScreen?: Record<string, string>;
  /** Stands in for the profile's, on a console that has none. */
  kinds?: readonly SubjectRules[];
  now?: number;
}

const inquiryOf = (reach: Reach, fetch: Fetch, { kinds, now }: DiagnoseOptions): Inquiry =>
  new Inquiry(reach, kinds ?? kindsOf(reach.session.profile), fetch, now ?? Date.now());

/**
 * Diagnoses what `given` names by its ids or its name, or else what is on the screen, or else the latest failure.
 * Throws only where that thing cannot be found, or the person must sign in.
 */
export async function diagnoseRun(
  reach: Reach,
  given: unknown,
  fetch: Fetch,
  options: DiagnoseOptions = {},
): Promise<Diagnosis> {
  const inquiry = inquiryOf(reach, fetch, options);
  const named = await findSubject(inquiry, given, options.onScreen ?? {});
  const [latest] = named ? [] : await listFailures(inquiry, EVER);
  const subject = named ?? (latest && (await whole(inquiry, latest)));
  if (!subject) return written(inquiry, { ...NOTHING, verdict: 'no_run' });
  const isRun =
    !subject.kind.runs && (subject.kind.log || subject.kind.steps || subject.kind.within || !subject.kind.causes);
  const findings = await (isRun ? examineRun : examineDefinition)(inquiry, subject);
  return { ...written(inquiry, findings), ...(!named && { isLatestFailure: true }) };
}

const MAX_LISTED = 200;

/** The runs that have failed since an ISO time, the newest first. `diagnoseRun` takes the `ids` of each. */
export async function failedSince(
  reach: Reach,
  since: string,
  fetch: Fetch,
  { until, most = MAX_LISTED, ...options }: DiagnoseOptions & { until?: number; most?: number } = {},
): Promise<Subject[]> {
  return (await listFailures(inquiryOf(reach, fetch, options), since, most, {}, until)).map((found) =>
    subjectOf(reach, found),
  );
}
